from playwright.sync_api import expect

from tests import documents, papers
from tests.lessons import EN, MOTION_CSV, RU, ZH
from tests.pages.site import assert_usable

MARKUP = "<img src=x onerror=alert(1)>"


def find(page, words):
    page.get_by_role("searchbox").fill(words)
    with page.expect_navigation():
        page.get_by_role("searchbox").press("Enter")


def test_a_teacher_browses_filters_and_is_led_out_of_an_empty_result(site):
    school, page = site.school, site.visit(role="author", courses=["8A"])
    titles, filters = page.locator(".result h3"), page.get_by_role("navigation", name="Filters")
    expect(page.get_by_text("There are no resources yet")).to_be_visible()
    school.import_curriculum("motion", MOTION_CSV)
    for course in ("8A", None, "hidden"):
        school.admin.add(ZH.text, title="八年级 运动", course=course, year=2020)
    school.admin.add_file(documents.zipped({"Week 2/chain.txt": EN.text}), "Spring.zip")
    school.admin.add(papers.RU, title=MARKUP)
    page.reload()
    expect(page.locator("[data-waiting]")).to_have_count(3)
    page.get_by_label("Select “Spring”").check()
    school.work()
    expect(page.locator("[data-waiting]")).to_have_count(0)
    expect(page.get_by_label("Select “Spring”")).to_be_checked()
    expect(page.get_by_label("Select “Spring”")).to_be_focused()
    assert titles.all_inner_texts()[:3] == [MARKUP, "Spring", "八年级 运动"]
    expect(page.locator(".setting").last).to_have_text("Spring › Week 2")
    expect(page.get_by_text("Сколько клеток образуется").and_(page.locator("h3 a, .snippet"))).to_have_count(1)
    assert_usable(page)

    page.reload()  # a refresh keeps a curriculum open if it was the only one for a moment
    filters.get_by_text("motion").click()
    for name in ("机械运动", "运动的描述", "2020"):
        filters.get_by_role("link", name=f"{name} 1").click()
    expect(page.get_by_role("heading", name="1 resource")).to_be_visible()
    page.get_by_role("link", name="1 more copy").click()
    expect(titles).to_have_count(2)
    page.get_by_role("link", name="Remove all filters").click()

    find(page, "参照物 8 класс")
    expect(page.get_by_role("searchbox")).to_have_value("参照物")
    page.get_by_role("link", name="Remove the filter “8 класс (Age 14–15)” 1").click()
    find(page, "參照物 八年级")
    expect(page.locator("mark").first).to_have_text("参照物")
    page.locator(".chip", has_text="八年级").click()
    find(page, "tangent volcano")
    expect(page.get_by_text("No resource has “volcano”.")).to_be_visible()
    assert_usable(page)
    page.get_by_role("link", name="Leave out “volcano”").click()
    assert page.url == f"{site.address}/?q=tangent"
    find(page, '"the Chain rule"')
    expect(page.get_by_label("Exact phrase")).to_be_checked()
    expect(titles).to_have_text(["chain"])
    page.get_by_label("Match letter case").check()
    find(page, "the Chain rule")
    expect(page.get_by_role("link", name="Find the words in any form")).to_be_visible()
    page.goto("/?age=soon")
    expect(page.get_by_role("alert")).to_contain_text("'soon' is not an age")


def test_a_selection_spans_pages_and_is_relabelled_shared_and_exported(site):
    school = site.school
    school.import_curriculum("motion", MOTION_CSV)
    own = [school.admin.add(lesson.text, title=lesson.language, course="8A") for lesson in (EN, ZH)]
    school.add(RU.text, title="ru")
    page = site.visit("/?limit=2", "author", ["8A"])
    page.get_by_label("Select “ru”").check()
    expect(page.get_by_role("button", name="Relabel")).to_be_hidden()
    page.get_by_role("link", name="Next page").click()
    page.get_by_label("Select all on this page").check()
    expect(page.get_by_text("Selected: 2")).to_be_visible()
    page.locator("#actions").get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert [line.split(",")[1] for line in download.value.path().read_text().splitlines()] == ["title", "en", "ru"]

    page.get_by_role("button", name="Relabel").click()
    page.get_by_label("Subject").select_option("physics")
    page.get_by_role("combobox", name="Point to add").fill("平均快慢")
    expect(page.get_by_role("option", name="平均速度")).to_be_visible()
    assert_usable(page)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Some resources were not changed")
    expect(page.locator(".card a")).to_have_text(["ru"])
    assert own[0] in school.admin.found(point="motion:p1", subject="physics")

    page.goto("/?course=8A&limit=1")
    page.get_by_label("Select “zh”").check()
    page.get_by_label("All results").check()
    page.on("dialog", lambda question: question.accept())
    page.get_by_text("Sharing").click()
    page.get_by_role("button", name="Share with all authors").click()
    expect(page.locator("#toast")).to_have_text("Resources changed: 2")
    expect(page.locator("#actions")).to_be_hidden()
    assert [school.admin.read(key)["shared"] for key in own] == [True, True]
