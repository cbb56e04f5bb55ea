from playwright.sync_api import expect

from lessontag.catalogue.examples import load_taught
from tests.pages.site import assert_usable


def test_guesses_are_answered_by_key_without_waiting_and_taken_back(site):
    school = site.school
    page = site.visit("/review?only=subject", "author", ["8A"])
    expect(page.get_by_role("heading", name="Nothing to review")).to_be_visible()
    keys = [school.admin.add(f"Look at the picture {n} and talk about it.", course="8A") for n in range(15)][::-1]
    school.work()
    guessed = school.admin.read(keys[0])["subject"]["id"]

    def subjects(*places):
        return [(found["id"], found["status"]) for found in (school.admin.read(keys[n])["subject"] for n in places)]

    page.reload()
    expect(page.locator("#waiting")).to_have_text("15 guesses are waiting")
    assert_usable(page)
    held = []
    page.route("**/labels", lambda route: held.append(route), times=1)
    page.keyboard.type("ynsyu")
    expect(page.locator(".guess:visible h3")).to_contain_text("picture 11")
    held[0].continue_()
    page.keyboard.press("c")
    page.get_by_role("button", name="Chemistry").click()
    expect(page.locator(".scores tbody tr").first).to_have_text("Subject — 1 of 3", use_inner_text=True)
    assert subjects(0, 1, 2, 3) == [
        *[(guessed, status) for status in ("confirmed", "rejected", "suggested")],
        ("chemistry", "confirmed"),
    ]
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#waiting")).to_have_text("13 guesses are waiting")
    assert len(school.do(load_taught)) == 2

    school.admin.correct(keys[3], confirm={"subject": "history"})
    page.keyboard.press("y")
    expect(page.locator("#toast")).to_contain_text("Someone else has just decided")
    assert subjects(3) == [("history", "confirmed")]
    page.keyboard.type("y" * 11)
    expect(page.locator("#waiting")).to_have_text("1 guess is waiting")
    page.get_by_role("link", name="Go back to those that you skipped").click()
    expect(page.locator(".guess:visible h3")).to_contain_text("picture 12")
