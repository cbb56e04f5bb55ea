from playwright.sync_api import expect

from tests.graph.motion import TABLE, Bank
from tests.pages.site import assert_usable


def test_a_teacher_sees_a_course_s_gaps_and_what_fills_them_and_then_an_exam_s(site):
    page = site.visit("/coverage", "author")
    expect(page.get_by_role("heading", level=2)).to_have_text("There is no course or exam yet")
    site.school.import_curriculum("motion", TABLE)
    details = {"title": "Year 9 <b>science</b>", "age": {"min": 13, "max": 14}}
    site.school.admin.send("PUT", "/8a", "/api/v1/courses", json=details)
    bank = Bank(site.school)
    paper = bank.add("speed", kind="exam", title="Spring test", course="8a")
    bank.add("speed", paper=(paper, 7), course="8a")
    bank.add("echo", title="Bats", age="7-9", course="8a")
    bank.add("avg", title="Cyclists")
    bank.add("dist", title="Hidden", course="9b")

    page = site.visit("/coverage", "author", ["8a"])
    expect(page.locator(".choices a")).to_have_text([details["title"], "Spring test"])
    page.get_by_role("link", name="Year 9").click()
    expect(page.get_by_role("heading", name="Points covered")).to_have_text("Points covered: 1 of 3 (33%)")
    expect(page.locator(".points > li")).to_have_text(
        [
            "Distance Nothing in the catalogue fills this gap",
            "Speed In 1 resource",
            "Average speed To fill the gap: Cyclists",
        ]
    )
    expect(page.get_by_role("img", name="Missed")).to_have_count(2)
    expect(page.locator(".choices li")).to_have_text(["BatsAge 7–9", "EchoesAge 12–13"])
    assert_usable(page)
    page.get_by_label("Points taught at").select_option("all")
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".share")).to_have_text(["1 of 4", "1 of 1"])

    page.get_by_role("link", name="Choose another").click()
    page.get_by_role("searchbox").fill("spring")
    page.keyboard.press("Enter")
    expect(page.locator(".choices a")).to_have_text(["Spring test"])
    page.get_by_role("link", name="Spring test").click()
    expect(page.locator(".points > .covered")).to_have_text("Speed Question 7")
    assert "teaches nothing at that age" in page.request.get("/coverage?course=8a&age=30").text()
    assert [page.request.get(f"/coverage?{query}").status for query in ("course=9b", "course=8a&age=x")] == [404, 422]
