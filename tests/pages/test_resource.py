import re

from playwright.sync_api import expect

from tests import documents, papers
from tests.lessons import EN, MOTION_CSV, RU, ZH
from tests.pages.site import assert_usable

MARKUP = "<script>throw 1</script><img src=x onerror=alert(1)>"


def test_an_author_corrects_undoes_edits_shares_and_deletes(site):
    school = site.school
    school.import_curriculum("motion", MOTION_CSV)
    key = school.add(ZH.text + MARKUP, course="8A", title=MARKUP)
    school.add(ZH.text + MARKUP, title="A copy")
    school.add(ZH.text + MARKUP, title="Hidden", course="9B")
    school.add(ZH.text[:80], title="Its start")
    page = site.visit(f"/resources/{key}", "author", ["8A"], name="Anna")
    subject, history = page.locator("[data-key=subject]"), page.locator("#history")
    expect(page.locator(".passage")).to_contain_text(MARKUP)
    expect(page.locator(".passage mark.point", has_text="参照物")).to_have_count(3)
    expect(page.locator("#copies a")).to_have_text(["A copy"])
    expect(page.locator("#similar li > a")).to_have_text(["Its start"])
    subject.get_by_text("Change").click()
    assert_usable(page)
    subject.get_by_role("button", name="Geography").click()
    expect(history).to_contain_text("Physics → Geography")
    page.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(subject.locator(".name")).to_have_text(re.compile(r"Physics\s+(Very|Fairly) sure"))
    page.locator("[data-key='motion:p3']").get_by_role("button", name="Reject").click()
    expect(page.get_by_text("1 rejected point")).to_be_visible()
    page.get_by_role("combobox", name="Add a point").fill("平均快")
    page.get_by_role("option", name="平均速度").first.click()
    expect(history).to_contain_text("Confirmed: 平均速度")
    assert (
        school.admin.found(point="motion:p1", course="8A", q="车厢"),
        school.admin.read(key)["points"][-1]["id"],
    ) == ([key], "p3")

    page.get_by_role("link", name="Edit details").click()
    school.admin.send("PATCH", f"/{key}", json={"author": "Boris"})
    page.get_by_label("Title").fill("Motion")
    page.get_by_label("Web address").fill("ftp://school")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("starts with http://")
    page.get_by_label("Web address").fill("")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#waiting")).to_be_visible()
    school.work()
    expect(page.locator("#waiting")).to_be_hidden()
    expect(page.locator(".heading")).to_contain_text("Motion Document · Chinese · Boris", use_inner_text=True)
    page.get_by_role("button", name="Share it with all authors").click()
    expect(history).to_contain_text("Shared with all authors")

    other = site.visit(f"/resources/{key}", "author", ["9B"])
    expect(other.locator("#history")).to_contain_text("Someone in another course")
    assert (other.locator("main button").count(), "Anna" in other.content()) == (0, False)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#toast")).to_have_text("Deleted: Motion")


def test_a_book_a_paper_and_a_package_are_found_their_way_around(site):
    school, filler = site.school, "We walked along the road and talked for a while.\n" * 30
    book = school.admin.add_file(documents.pdf(*[filler] * 8, f"{EN.text}\n" * 3), "book.pdf")
    package = school.admin.add_file(documents.zipped({"урок.txt": RU.text, "broken.pdf": b"%PDF-1.4"}), "c.zip")
    paper = school.add(papers.ZH)
    page = site.visit(f"/resources/{book}")
    page.get_by_role("link", name="Read on").click()
    expect(page.locator(".place").first).not_to_have_text("Page 1")
    page.locator(".where").first.click()
    expect(page.locator(".place")).to_have_text(["Page 9"])
    expect(page.locator(".passage mark").first).to_be_visible()

    page.goto(f"/resources/{paper}")
    expect(page.locator(".grid tr", has_text="平面镜成像").locator("td")).to_have_text([*[""] * 4, "●", *[""] * 3])
    assert_usable(page)
    page.goto(f"/resources/{package}")
    page.get_by_role("link", name="broken").click()
    expect(page.locator(".heading")).to_contain_text("Part of c")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#waiting")).to_be_visible()
