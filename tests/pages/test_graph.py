import zipfile

from playwright.sync_api import expect

from tests.graph.motion import TABLE, Bank
from tests.pages.site import assert_usable

MARKUP = "<img src=x onerror=alert(1)>"
# How far each end of an edge is from the middle of its node's mark.
GAPS = """(path) => [[0, path.dataset.source], [path.getTotalLength(), path.dataset.target]].map(([at, id]) => {
    const end = path.getPointAtLength(at).matrixTransform(path.getScreenCTM());
    const mark = document.querySelector(`[data-id="${id}"] .dot`).getBoundingClientRect();
    return Math.hypot(end.x - mark.x - mark.width / 2, end.y - mark.y - mark.height / 2);
})"""


def test_a_teacher_opens_a_chapter_and_a_point_by_keyboard_and_looks_up_names(site):
    page = site.visit("/graph", "author")
    expect(page.get_by_role("heading", level=2)).to_have_text("No resource has a knowledge point yet")
    site.school.import_curriculum("motion", f"{TABLE}odd,waves,{MARKUP},,,\ntwin,waves,Distance2,Rapidity,,")
    bank = Bank(site.school)
    for points in ["avg newton"] * 5 + ["newton"] * 5 + ["speed dist", "avg echo"]:
        bank.add(points, "How far does it go?")
    bank.add("avg dist", "A hidden question?", course="9b")
    page.reload()
    expect(page.get_by_role("heading", level=2)).to_have_text("motion")
    expect(page.locator(".name", has_text=MARKUP)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Neo4j").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert b"motion:avg,motion,avg,Average speed,6,Point" in archive.read("nodes.csv")

    page.get_by_role("link", name="Mechanics Chapter. Examined in 12 resources.").press("Enter")
    stated, inferred = page.locator("[data-source=speed]"), page.locator("[data-source=avg][data-target=newton]")
    expect(stated).to_have_class("edge depends")
    expect(inferred).to_have_class("edge depends inferred")
    assert float(inferred.get_attribute("stroke-width")) > float(stated.get_attribute("stroke-width"))
    radii = [float(page.locator(f"[data-id={key}] circle").get_attribute("r")) for key in ("dist", "avg", "newton")]
    assert radii == sorted(set(radii))
    page.wait_for_selector(".edges [d][data-source]", state="attached")
    assert max(inferred.evaluate(GAPS)) < 30
    page.get_by_text("relations as a table").press("Enter")
    expect(page.locator("tbody tr")).to_have_text(
        [
            "Speed Depends on stated Distance1",
            "Average speed Depends on inferred Newton's laws5",
            "Average speed Comes up with Echoes1",
        ]
    )
    page.locator("[data-id=avg]").focus()
    expect(page.locator(".node.lit .name")).to_have_text(["Average speed", "Newton's laws", "Echoes"])
    assert_usable(page)

    page.get_by_role("combobox", name="Look up a point").fill("avrage sped")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=2)).to_contain_text("no point called “avrage sped”")
    page.get_by_role("link", name="Average speed").first.click()
    expect(page.locator(".centre")).to_have_text("Average speed")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text(["Moving", "Newton's laws", "Newton's laws", "Echoes"])
    expect(page.locator(".offered .wording")).to_have_text(["How far does it go?"])
    assert_usable(page)
    page.get_by_role("combobox", name="Look up a point").fill("echo")
    page.get_by_role("option", name="Echoes").click()
    expect(page.locator(".centre")).to_have_text("Echoes")
    page.goto("/graph?curriculum=motion&point=Rapidity")
    expect(page.locator(".offers a")).to_have_text(["Speed", "Distance2"])
    statuses = [page.request.get(f"/graph?{query}").status for query in ("course=9b", "curriculum=x", "page=x")]
    assert statuses == [404, 404, 422]
