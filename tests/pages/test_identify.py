import logging

from playwright.sync_api import expect

from tests import papers
from tests.pages.site import assert_usable

QUESTION = "Use Pythagoras' theorem to find the hypotenuse of a right-angled triangle </textarea><b>zebra</b>?"


def paste(page, text):
    page.get_by_role("textbox").fill(text)
    page.keyboard.press("Control+Enter")


def test_a_question_and_then_a_long_exam_are_identified_and_leave_no_trace(site, caplog):
    caplog.set_level(logging.DEBUG)
    site.school.add(papers.EN)
    page, addresses = site.visit("/identify", "author"), []
    page.on("request", lambda request: addresses.append(request.url))
    paste(page, QUESTION)
    expect(page.get_by_role("heading", name="What it is about")).to_be_focused()
    expect(page.locator("dd .label")).to_contain_text(["Mathematics", "Age", "Pythagoras"])
    expect(page.get_by_text("Tagged in")).to_be_visible()
    expect(page.locator(".offered").first).to_contain_text("shorter sides of 6 cm")

    more = "".join(
        f"{n}. A zebra's pen is a circle of radius {n} m. {'Show all your working. ' * 12}Find its area.\n"
        for n in range(3, 40)
    )
    exam = papers.EN.partition("END OF TEST")[0] + more
    assert len(exam) > 10_000
    paste(page, exam)
    expect(page.get_by_role("heading", name="An exam of 43 questions")).to_be_visible()
    fourth = page.locator(".questions > li").nth(3)
    expect(fourth.locator(".label")).to_contain_text(["robability"])
    fourth.get_by_text("Similar questions").press("Enter")
    expect(fourth.locator(".offered").first).to_contain_text("The same text")
    page.locator(".questions > li:nth-child(n+6)").evaluate_all("(cards) => cards.forEach((card) => card.remove())")
    assert_usable(page)

    paste(page, "a" * 100_001)
    expect(page.get_by_role("alert")).to_contain_text("the limit is 100,000 characters")
    asked = {address.removeprefix(site.address) for address in addresses if "/static/" not in address}
    assert asked == {"/identify", "/identify/similar"}
    kept = [path for path in site.school.catalogue.settings.home.rglob("*") if path.is_file()]
    assert "zebra" not in caplog.text
    assert [path for path in kept if b"zebra" in path.read_bytes()] == []
