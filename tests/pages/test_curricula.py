from pathlib import Path

from playwright.sync_api import expect

from lessontag.catalogue.examples import list_examples
from tests.learning.material import TABLE, texts
from tests.lessons import EN
from tests.pages.site import assert_usable

MARKUP = "<img src=x onerror=alert(1)>"
MOTION = f"Chapter,Point,Aliases,Age\nMotion,Average speed,mean speed,12-13\n,Units,,11\nLight,{MARKUP},,14\n"
NAMES = ".wording > span:first-child"


def choose(page, text, name="motion.csv"):
    page.set_input_files("[type=file]", {"name": name, "mimeType": "a/b", "buffer": text.encode()})


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_an_admin_imports_what_was_previewed_then_edits_switches_and_retags(site):
    page = site.visit("/curricula/import")
    choose(page, MOTION.replace("12-13", "twelve").replace("14", "9-3"))
    expect(page.locator(".faults td:first-child")).to_have_text(["2", "4"])
    choose(page, MOTION)
    press(page, "Add this curriculum")
    expect(page.locator(NAMES)).to_have_text(["Motion", "Average speed", "Units", "Light", MARKUP])
    resource = site.school.add(EN.text)
    site.school.admin.correct(resource, confirm={"points": ["motion:p2", "motion:p3"]})

    page.get_by_role("link", name="Update from a file").click()
    page.wait_for_load_state()
    choose(page, f"Chapter,Point,Age\nMotion,Average speed of a body,12\n,{MARKUP},14\nLight,Shadows,9", "new.csv")
    expect(page.locator(".tiles strong")).to_have_text(["1", "1", "1", "1", "0"])
    expect(page.get_by_text("Resources with a point that would be retired: 1.")).to_be_visible()
    assert_usable(page)
    site.school.import_curriculum("motion", f"{MOTION},Lenses,,14")
    press(page, "Apply these changes")
    expect(page.get_by_role("alert")).to_contain_text("Someone has changed the curriculum")
    expect(page.locator(".tiles strong").first).to_have_text("2")
    press(page, "Apply these changes")

    press(page, "Edit: Average speed of a body")
    page.get_by_label("Name of the point").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("There is already a point called")
    page.get_by_label("Name of the point").fill("Pace")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Edit: Pace")).to_be_focused()
    page.get_by_role("switch").click()
    expect(page.get_by_text("This curriculum is switched off")).to_be_visible()
    press(page, "Retag the catalogue now")
    expect(page.get_by_text("Retagged so far: 0 of 1")).to_be_visible()
    site.school.work()
    confirmed = [each["name"] for each in site.school.admin.read(resource)["points"] if each["status"] == "confirmed"]
    assert confirmed == ["Pace", "Units"]


def test_an_author_browses_a_large_tree_by_the_page_and_changes_nothing(site):
    rows = (f"Chapter {n // 250},Point {n},alias{n},{7 + n % 2}" for n in range(500))
    site.school.import_curriculum("large", "\n".join(["Chapter,Point,Aliases,Age", *rows]))
    page = site.visit("/curricula", "author")
    expect(page.get_by_text("Written by a language model.")).to_be_visible()
    expect(page.get_by_role("switch")).to_have_count(0)
    page.get_by_role("link", name="large").click()
    press(page, "Chapter 1")
    press(page, "Show more")
    expect(page.locator(NAMES)).to_have_count(202)
    page.get_by_label("Filter by name or alias").fill("ALIAS49")
    page.get_by_label("Taught at age").fill("7")
    expect(page.locator(NAMES)).to_have_text([f"Point {n}" for n in range(490, 500, 2)])
    expect(page.locator("[data-edit]")).to_have_count(0)
    assert page.url.endswith("?q=ALIAS49&age=7")
    assert_usable(page)
    page.get_by_role("link", name="Chapter 1").first.click()
    expect(page.locator(".shown")).to_contain_text("Point 490")
    press(page, "Show earlier ones")
    expect(page.locator(NAMES)).to_have_count(152)
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert len(Path(download.value.path()).read_bytes().splitlines()) == 503
    assert page.goto("/curricula/import").status == page.goto("/curricula/questions").status == 403
    body = {"headers": {"X-CSRF-Token": page.get_attribute("body", "data-token")}, "form": {"name": "large"}}
    for path in ("import", "questions", "switch", "retag", "tree/large/point", "tree/china-physics/restore"):
        assert page.request.post(f"/curricula/{path}", **body).status == 403


def test_an_admin_maps_unknown_columns_and_trains_on_what_was_previewed(site):
    site.school.import_curriculum("plan", TABLE)
    blocks = {"bread": "Block A", "boats": "Block B", "bees": "Blok C"}
    rows = [f"{text};{block};Crafts;9" for topic, block in blocks.items() for text in texts(topic, 3)]
    page = site.visit("/curricula/questions", courses=["8A"])
    choose(page, "\n".join(["Our bank", "Wording;Filed under;Subject;Age", *rows, "Why?;Block A;Crafts;soon"]))
    expect(page.locator(".tiles strong")).to_have_text(["9", "9", "9", "0"])
    page.get_by_label("Filed under").select_option("Knowledge points")
    expect(page.locator(".tiles strong").last).to_have_text("6")
    page.get_by_label("Blok C").select_option(index=1)
    expect(page.locator(".tiles strong").last).to_have_text("9")
    expect(page.locator(".card", has_text="New subjects")).to_contain_text("crafts 9")
    expect(page.locator(".faults td").first).to_have_text("12")
    assert_usable(page)

    site.school.import_curriculum("plan", TABLE.replace("bread", "loaves"))
    page.get_by_label("Also add the questions").select_option("course:8A")
    page.get_by_label("Go on without these rows").check()
    press(page, "Import and train")
    expect(page.get_by_role("alert")).to_contain_text("Someone has changed the curriculum")
    assert site.school.do(lambda connection: list(list_examples(connection))) == []
    page.get_by_label("Go on without these rows").check()
    press(page, "Import and train")
    expect(page.get_by_text("Questions imported: 9.")).to_be_visible()
    site.school.work()
    expect(page.get_by_role("button", name="Retag the catalogue now")).to_be_visible()
    totals = [site.school.admin.search(course="8A", point=f"plan:{key}")["total"] for key in ("loaves", "bees")]
    assert (totals, site.school.stored_files()) == ([3, 3], [])
