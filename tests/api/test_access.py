import re
import time
from urllib.parse import unquote

import pytest
from sqlalchemy import event, select, update

from lessontag.catalogue import accounts, connections
from lessontag.catalogue.tables import credentials
from lessontag.errors import InvalidError
from tests.lessons import EN, RU, ZH
from tests.school import RESOURCES, Caller


def attempts(caller, resource_id):
    """The statuses of reading, downloading, correcting and sharing."""
    return [
        caller.send("GET", f"/{resource_id}").status_code,
        caller.send("GET", f"/{resource_id}/file").status_code,
        caller.send("PATCH", f"/{resource_id}/labels", json={"confirm": {"subject": "history"}}).status_code,
        caller.send("PATCH", f"/{resource_id}", json={"url": "https://school.example"}).status_code,
    ]


HTML = {"Accept": "text/html"}
HIDDEN, SEEN, OWNED = [404] * 4, [200, 200, 403, 403], [200] * 4


def routes(app):
    """Each endpoint with its methods, and an address that reaches it."""
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<[^>]+>", "1", re.sub(r"<any\(\W?([\w-]+)[^>]+>", r"\1", rule.rule))
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            assert app.url_map.bind("").match(path, method)[0] == rule.endpoint
            yield rule.endpoint, method, path


def signed_in(school, name="teacher", role=None):
    browser = school.app.test_client()
    page = browser.get(f"/signin/{school.do(accounts.invite, name, role)}", follow_redirects=True)
    return browser, re.search(r'data-token="(\w+)"', page.text)[1]


def test_every_route_but_health_and_sign_in_is_closed(school):
    opened = {
        endpoint
        for endpoint, method, path in routes(school.app)
        for headers in ({}, {"Authorization": "Bearer lt_wrong"})
        if school.app.test_client().open(path, method=method, headers=headers).status_code != 401
    }
    # The two sign-in routes are open too, and refuse a made-up token.
    assert opened == {"health.show", "site.choose_language", "static"}


def test_every_change_needs_the_session_s_own_token_and_the_admin_s_pages_an_admin(school):
    (admin, _), (author, token) = signed_in(school, "head", "admin"), signed_in(school)
    for endpoint, method, path in routes(school.app):
        if method != "GET":
            for given in ({}, {"csrf_token": token}):
                reply = admin.open(path, method=method, data=given)
                assert (reply.status_code, "did not come from" in reply.json["detail"]) == (403, True), endpoint
        if endpoint.startswith("admin."):
            reply = author.open(path, method=method, headers={"X-CSRF-Token": token})
            assert reply.json["detail"] == "Only an admin can do this.", endpoint
    assert school.admin.send("POST", base="/frame").status_code == 403


def test_the_admin_s_forms_answer_odd_input_without_an_error_of_ours(school):
    browser, token = signed_in(school, "head", "admin")
    fields = "name title ages curriculum method source url course role id q page".split()
    for value in ("", "a\x00'%", "9" * 600):
        given = dict.fromkeys(fields, value)
        for endpoint, method, path in routes(school.app):
            if endpoint.startswith("admin."):
                reply = browser.open(path, method=method, query_string=given, data=given | {"csrf_token": token})
                assert reply.status_code in (200, 303, 404, 422), (endpoint, value)


def test_the_policy_is_strict_and_tells_a_stranger_only_of_the_lms_that_they_came_from(school):
    for name, address in (("a", "Moodle.example/learn"), ("b", "http://школа.example:8080"), ("c", "")):
        school.do(connections.connect, name, address)
    policy = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
    both = f"{policy} https://moodle.example http://xn--80atdl2c.example:8080"
    browser, stranger = signed_in(school)[0], school.app.test_client()
    assert browser.get("/upload").headers["Content-Security-Policy"] == both

    def shown(**headers):
        reply = stranger.get("/upload", headers=HTML | headers)
        return reply.headers["Content-Security-Policy"], re.findall(r'href="(http[^"]+)', reply.text)

    assert shown() == shown(Referer="https://moodle.example.other.example/") == (policy, [])
    came = (f"{policy} https://moodle.example", ["https://moodle.example/learn"])
    assert shown(Referer="https://moodle.example/course/view.php?id=2") == shown() == came

    queries = []
    event.listen(school.catalogue.database.engine, "before_cursor_execute", lambda *each: queries.append(each))
    with browser.get("/static/lessontag.css") as reply:
        assert (reply.headers["Content-Security-Policy"], queries) == (policy, [])


def test_signing_in_leads_to_the_page_that_was_wanted_and_a_mailed_link_outlasts_a_scanner(school):
    browser, token = school.app.test_client(), school.do(accounts.invite, "teacher", None)
    browser.get("/?q=%E7%BB%86%E8%83%9E&age=12", headers=HTML)
    assert browser.get("/signin/spent", headers=HTML).status_code == 401
    for visitor in (school.app.test_client(), browser):
        assert "This link is for teacher." in visitor.get(f"/invitation/{token}").text
    assert unquote(browser.get(f"/signin/{token}").location) == "/?q=细胞&age=12"
    assert browser.get(f"/invitation/{token}").location == "/"

    for referrer, wanted in (("http://localhost/upload", "/upload"), ("http://localhost//other.example/", "/")):
        browser = school.app.test_client()
        browser.post("/signout", headers=HTML | {"Referer": referrer})
        assert browser.get(f"/signin/{school.do(accounts.invite, 'teacher', None)}").location == wanted


def test_a_session_in_use_is_prolonged_but_a_frame_s_is_not(school):
    browser, token = signed_in(school)
    frame, link = school.app.test_client(), browser.post("/frame", data={"csrf_token": token}).json["link"]
    assert [each.get(link).status_code for each in (frame, school.app.test_client())] == [302, 401]
    school.do(lambda connection: connection.execute(update(credentials).values(expires_at=time.time() + 60)))
    assert ["Set-Cookie" in each.get("/upload").headers for each in (browser, browser, frame)] == [True, False, False]
    lasting = select(credentials.c.kind).where(credentials.c.expires_at > time.time() + 29 * accounts.DAY)
    assert school.do(lambda connection: connection.scalars(lasting).all()) == ["session"]


def test_secrets_are_stored_hashed_and_serve_only_their_own_purpose(school):
    invitation = school.do(accounts.invite, "teacher", None)
    stored = str(school.do(lambda connection: connection.execute(select(credentials)).all()))
    assert school.admin.key[3:] not in stored
    assert invitation[3:] not in stored
    assert Caller(school.app, invitation).send("GET").status_code == 401
    assert school.app.test_client().get(f"/signin/{school.admin.key}").status_code == 401


def test_a_course_s_resource_is_hidden_until_shared_and_then_only_seen(school):
    lms, member = school.caller("lms", "moodle"), school.caller("author", "moodle", ["c1"])
    outsiders = [school.caller("author", "moodle", ["c2"]), school.caller("author", "canvas", ["c1"])]
    exam = lms.add(EN.text, course="c1", author="Examiner")
    school.work()
    for outsider in outsiders:
        assert attempts(outsider, exam) == HIDDEN
        assert outsider.send("DELETE", f"/{exam}").status_code == 404
        for query in ({}, {"q": EN.word}, {"course": "c1"}, {"age": "0-99"}):
            page = outsider.search(**query)
            assert (page["total"], page["suggested_age_left_out"], any(page["facets"].values())) == (0, 0, False)
    assert [attempts(caller, exam) for caller in (member, lms, school.admin)] == [OWNED] * 3

    member.send("PATCH", f"/{exam}", json={"shared": True})
    for outsider in outsiders:
        assert (attempts(outsider, exam), outsider.found(q=EN.word)) == (SEEN, [exam])
        assert outsider.send("DELETE", f"/{exam}").status_code == 403


def test_a_resource_with_no_course_is_seen_by_all_authors_and_changed_by_its_own(school):
    owner, other = school.caller("author"), school.caller("author")
    resource_id = owner.add(EN.text, external_id="a")
    assert (attempts(owner, resource_id), attempts(other, resource_id)) == (OWNED, SEEN)
    assert other.send("POST", json={"text": RU.text, "external_id": "a"}).status_code == 403
    school.work()
    assert owner.read(resource_id)["language"] == "en"


def test_an_author_cannot_put_a_resource_in_another_course_or_take_one_over(school):
    exam = school.admin.add(EN.text, course="c2", external_id="exam")
    author = school.caller("author", courses=["c1"])
    own = author.add(ZH.text, course="c1")
    for reply in (
        author.send("POST", json={"text": "a", "course": "c2"}),
        author.send("POST", json={"text": "a", "course": "unknown"}),
        author.post_file(b"words", "a.txt", course="c1", external_id="exam"),
        author.send("PATCH", f"/{own}", json={"course": "c2"}),
        author.send("PUT", "c2", base="/api/v1/courses/", json={"title": "Year 1"}),
    ):
        assert reply.status_code == 403
    assert (school.admin.read(exam)["course"], school.stored_files()) == ("c2", [])


def test_an_lms_key_acts_only_on_its_own_source_which_outlives_it(school):
    moodle, canvas = school.caller("lms", "moodle"), school.caller("lms", "canvas")
    ours, theirs = moodle.add(EN.text, external_id="1"), canvas.add(EN.text, external_id="1")
    assert (moodle.found(), attempts(moodle, theirs)) == ([ours], HIDDEN)
    school.do(accounts.revoke, "key", "lms", "moodle")
    assert moodle.send("GET").status_code == 401
    assert school.caller("lms", "moodle").add(RU.text, external_id="1") == ours


def test_an_invitation_signs_in_once(school):
    link = f"/signin/{school.do(accounts.invite, 'teacher', None, None, ['c1'])}"
    exam, hidden = school.add(EN.text, course="c1"), school.add(EN.text, course="c2")
    browser = school.app.test_client()
    browser.head(link)
    cookie = browser.get(link).headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie
    assert [browser.get(f"{RESOURCES}/{key}").status_code for key in (exam, hidden)] == [200, 404]
    assert school.app.test_client().get(link).status_code == 401
    assert browser.get(link).status_code == 302

    school.do(accounts.revoke, "person", "teacher")
    assert browser.get(RESOURCES).status_code == 401


def test_an_expired_invitation_is_refused(school):
    token = school.do(accounts.invite, "teacher", None)
    school.do(lambda connection: connection.execute(update(credentials).values(expires_at=1)))
    reply = school.app.test_client().get(f"/signin/{token}", headers={"Accept": "text/html"})
    assert (reply.status_code, "has expired" in reply.text) == (401, True)


def test_a_browser_s_changes_need_the_page_s_token(school):
    browser, token = signed_in(school)
    statuses = [
        browser.post(RESOURCES, json={"text": "a"}, headers={"X-CSRF-Token": given}).status_code
        for given in ("", "é", token)
    ]
    assert statuses == [403, 403, 202]
    browser.post("/signout", data={"csrf_token": token})
    assert browser.get(RESOURCES).status_code == 401


def test_a_removed_admin_comes_back_as_an_author_and_a_namesake_is_untouched(school):
    def role_after_sign_in(source):
        session = school.do(accounts.redeem, school.do(accounts.invite, "Sam", None, source))
        return school.do(accounts.authenticate, "session", session).role

    for source in ("a", "b"):
        school.do(accounts.invite, "Sam", "admin", source)
    with pytest.raises(InvalidError, match="--source"):
        school.do(accounts.revoke, "person", "Sam")
    school.do(accounts.revoke, "person", "Sam", "a")
    assert (role_after_sign_in("a"), role_after_sign_in("b")) == ("author", "admin")
