import ssl
from contextlib import ExitStack, contextmanager
from threading import Thread

import trustme
from playwright.sync_api import expect
from werkzeug import Response
from werkzeug.serving import make_server

from lessontag.catalogue import accounts, connections
from lessontag.catalogue.examples import add_examples
from lessontag.tagging.records import Record
from tests import documents
from tests.lessons import EN, ZH
from tests.pages.site import assert_usable, buffered
from tests.school import Caller

MARKUP = "<img src=x onerror=alert(1)>"


def press(page, *names):
    for name in names:
        page.locator("main").locator("a, button").get_by_text(name, exact=True).first.click()


def test_an_admin_retries_trains_retags_and_rolls_back(site):
    school = site.school
    school.admin.add_file(documents.encrypted(), f"{MARKUP}.odt")
    school.do(add_examples, [Record("a", ZH.text, subject="physics"), Record("b", EN.text, subject="history")], 1)
    school.add(EN.text)
    page = site.visit("/admin/failures")
    page.on("dialog", lambda dialog: dialog.accept())
    expect(page.locator(".rows li")).to_contain_text([f"{MARKUP}.odt The file is encrypted."])
    press(page, "Try again")
    expect(page.get_by_text("Nothing has failed")).to_be_visible()
    school.work()
    press(page, "Failures", "Retry all (1)")
    expect(page.locator("#depth")).to_have_text("1")
    expect(page.get_by_text("Part of Lessontag has stopped.")).to_be_visible()
    assert_usable(page)

    press(page, "Models", "Imported examples: 2")
    page.get_by_label(EN.text[:20]).check()
    press(page, "Forget the ticked ones", "Models", "Train now", "Retag the catalogue")
    expect(page.locator("#retagging")).to_contain_text("Done: 0 of 2")
    school.work()
    expect(page.locator("#retagging")).to_contain_text("Done: 2 of 2")
    live = page.locator("#versions li", has_text="In use")
    for words in ("Version 1", "Examples: 1", "% of the subjects and ages"):
        expect(live).to_contain_text(words)
    assert_usable(page)
    press(page, "Roll back")
    expect(live).to_contain_text("The shipped model")
    expect(page.get_by_text("learning from corrections waits")).to_be_visible()


def test_an_admin_adds_a_course_a_person_and_a_key(site):
    page = site.visit("/admin/courses/new", name="Head")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Short name").fill("8A")
    page.get_by_label("Course title").fill(MARKUP)
    page.get_by_label("Pupils' ages").fill("13-12")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("youngest first")
    page.get_by_label("Pupils' ages").fill("12-13")
    press(page, "Save")
    expect(page.locator("#courses li")).to_contain_text([f"{MARKUP} 8A · Age 12–13"])

    press(page, "People", "Invite someone")
    page.get_by_label("Full name").fill("head")
    page.get_by_label(MARKUP).check()
    press(page, "Make a link")
    expect(page.get_by_role("alert")).to_contain_text("already a person")
    assert_usable(page)
    page.get_by_label("Full name").fill("王芳")
    press(page, "Make a link")
    link = page.locator("#secret").input_value()
    teacher = site.visit("/upload", role=None, locale="zh")
    teacher.goto(link)
    press(teacher, "登录")
    expect(teacher.locator("[name=course] option").first).to_contain_text(MARKUP)
    press(page, "People", "王芳", "Remove this person")
    expect(page.locator("#people li")).to_have_count(1)
    assert teacher.reload().status == 401

    press(page, "LMS connections", "Connect an LMS")
    page.get_by_label("Short name").fill("Moodle")
    press(page, "Make a key")
    lms = Caller(site.school.app, page.locator("#secret").input_value())
    lms.add(EN.text)
    page.wait_for_url("**/admin/connections")
    assert lms.key not in f"{page.url} {page.context.cookies()}"
    page.reload()
    expect(page.get_by_text("Resources sent: 1.")).to_be_visible()
    assert lms.key not in page.content()
    press(page, "Keys", "Revoke", "New key")
    page.get_by_label("What it is for").fill("Library")
    press(page, "Make a key")
    keys = lms, Caller(site.school.app, page.locator("#secret").input_value())
    assert [each.send("GET").status_code for each in keys] == [401, 200]


@contextmanager
def over_https(host, app):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert(host).configure_cert(context)
    server = make_server(host, 0, buffered(app), threaded=True, ssl_context=context)
    Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"https://{host}:{server.port}"
    finally:
        server.shutdown()
        server.server_close()


def test_it_works_in_a_connected_lms_s_frame_with_third_party_cookies_blocked(site, browser):
    school, framed_cookies = site.school, []

    def app(environ, start_response):
        if environ.get("HTTP_SEC_FETCH_DEST") == "iframe":
            framed_cookies.append(environ.get("HTTP_COOKIE", ""))
        return school.app(environ, start_response)

    with ExitStack() as stack:
        ours = stack.enter_context(over_https("127.0.0.1", app))
        course = Response(
            f'<iframe src="{ours}/admin/courses/new" width=1100 height=700></iframe>', mimetype="text/html"
        )
        lms, other = (stack.enter_context(over_https("127.0.0.2", course)) for _ in range(2))
        school.do(connections.connect, "Moodle", lms)
        context = stack.enter_context(browser.new_context(ignore_https_errors=True, locale="en"))
        context.add_cookies([{"name": "third_party", "value": "1", "url": ours, "sameSite": "None", "secure": True}])
        tab, page = context.new_page(), context.new_page()
        blocked = {"enableThirdPartyCookieRestriction": True}
        blocked |= {"disableThirdPartyCookieMetadata": True, "disableThirdPartyCookieHeuristics": True}
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.setCookieControls", blocked)
        tab.goto(f"{ours}/signin/{school.do(accounts.invite, 'Head', 'admin')}")

        page.goto(lms)
        frame = page.frame_locator("iframe")
        expect(frame.get_by_role("link", name="Open in a new tab")).to_have_attribute("href", "/admin/courses/new")
        press(frame, "Continue here")
        frame.get_by_label("Short name").fill("8A")
        press(frame, "Save")
        expect(frame.locator("#toast")).to_contain_text("The course is added.")
        frame.get_by_text("Head").click()
        frame.get_by_role("link", name="Русский").click()
        expect(frame.get_by_role("heading", level=1)).to_have_text("Курсы")
        assert "lessontag_session" in framed_cookies[-1]
        assert "third_party" not in "".join(framed_cookies)

        with page.expect_console_message(lambda said: "frame-ancestors" in said.text):
            page.goto(other)
        tab.get_by_text("Head").click()
        tab.get_by_role("button", name="Sign out").click()
        expect(tab.get_by_role("heading", level=1)).to_have_text("Sign in again")
        page.goto(lms)
        expect(frame.get_by_role("heading", level=1)).to_have_text("Войдите снова")
