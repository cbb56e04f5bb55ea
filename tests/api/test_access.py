import re

import pytest
from sqlalchemy import select, update

from lessontag.catalogue import accounts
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


HIDDEN, SEEN, OWNED = [404] * 4, [200, 200, 403, 403], [200] * 4


def test_every_route_but_health_and_sign_in_is_closed(school):
    opened = set()
    for rule in school.app.url_map.iter_rules():
        path = re.sub("<[^>]+>", "1", rule.rule)
        for method in rule.methods:
            for headers in ({}, {"Authorization": "Bearer lt_wrong"}):
                reply = school.app.test_client().open(path, method=method, headers=headers)
                if reply.status_code != 401:
                    opened.add(rule.endpoint)
    assert opened == {"health.show", "signin.accept", "static"}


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
    browser = school.app.test_client()
    page = browser.get(f"/signin/{school.do(accounts.invite, 'teacher', None)}", follow_redirects=True)
    token = re.search(r'data-token="(\w+)"', page.text)[1]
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
