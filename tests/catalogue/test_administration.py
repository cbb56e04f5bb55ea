from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lessontag.ages import AgeRange
from lessontag.catalogue import accounts, connections, courses, failures, people
from lessontag.catalogue.example_list import find_examples
from lessontag.catalogue.examples import add_examples
from lessontag.catalogue.health import list_parts
from lessontag.catalogue.people import Standing
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import InvalidError
from lessontag.tagging.records import Record
from tests import documents
from tests.lessons import EN, RU, ZH
from tests.school import Caller


def arrive(school, name, role="author", course_ids=()):
    session = school.do(accounts.redeem, school.do(people.add_person, Standing(name, role, course_ids)))
    return lambda: school.do(accounts.authenticate, "session", session)


def test_people_stay_apart_and_follow_their_courses(school):
    school.caller("lms", "moodle").add(EN.text, course="42")
    school.do(courses.add_course, "local", courses.Course("8A", "Year 8", AgeRange(12, 13), None), Shelf())
    own, theirs = school.do(courses.list_courses)
    head, sam = arrive(school, "Head", "admin")(), arrive(school, "Sam  Ли", "author", [own.id])
    for wanted, reason in (
        (Standing(" sam ЛИ", "admin", []), "already a person"),
        (Standing("\x00", "author", []), "empty"),
        (Standing("Kim", "author", [own.id, theirs.id]), "one group"),
    ):
        with pytest.raises(InvalidError, match=reason):
            school.do(people.add_person, wanted)
    with pytest.raises(InvalidError, match="already a person"):
        school.do(people.change_person, head, sam().id, Standing("head", "author", []))

    school.do(people.change_person, head, sam().id, Standing("Sam", "author", [theirs.id]))
    assert [course.name for course in school.do(courses.open_courses, sam())] == ["42"]
    assert [(each.name, each.source, each.courses, each.is_signed_in) for each in school.do(people.list_people)] == [
        ("Head", "local", [], True),
        ("Sam", "moodle", ["42"], True),
    ]
    assert [(each.caption, each.authors, each.resources) for each in school.do(courses.list_courses)] == [
        ("Year 8", 0, 0),
        ("42", 1, 1),
    ]
    with pytest.raises(InvalidError, match="has resources"):
        school.do(courses.remove_course, theirs.id)

    school.do(people.remove_person, head, first := sam().id)
    assert sam() is None
    assert arrive(school, "Sam")().id != first


def test_an_admin_is_always_left_even_when_two_remove_each_other(school):
    one, other = arrive(school, "One", "admin"), arrive(school, "Other", "admin")
    school.do(people.add_person, Standing("Never came", "admin", []))
    first, second = one(), other()
    for attempt in (
        (people.remove_person, first, first.id),
        (people.sign_out, first, first.id),
        (people.change_person, first, first.id, Standing("One", "author", [])),
    ):
        with pytest.raises(InvalidError, match="another admin"):
            school.do(*attempt)
    with ThreadPoolExecutor() as pool:
        tries = [pool.submit(school.do, people.remove_person, a, b.id) for a, b in ((first, second), (second, first))]
    assert {type(each.exception()) for each in tries} == {InvalidError, type(None)}
    assert [each.role for each in (one(), other()) if each] == ["admin"]


def test_a_connection_s_failures_are_retried_and_its_resources_outlast_it(school):
    lms = Caller(school.app, school.do(connections.connect, "Moodle", "moodle.example"))
    with pytest.raises(InvalidError, match="taken"):
        school.do(connections.connect, "moodle", "")
    lms.add(EN.text)
    locked = lms.add_file(documents.encrypted(), "locked.odt")
    package = lms.add_file(documents.zipped({"broken.pdf": b"%PDF-1.4"}), "course.zip")
    school.work()
    admin = school.do(accounts.authenticate, "key", school.admin.key)
    before = [lms.read(key)["error"] for key in (locked, package)]
    assert school.do(failures.retry_failures, admin) == 3
    assert (school.do(failures.failed_ids, admin), school.do(list_parts)[0].waiting) == ([], 3)
    school.work()
    assert [lms.read(key)["error"] for key in (locked, package)] == before

    (found,) = school.do(connections.list_connections)
    assert (found.url, found.sent, found.failed) == ("https://moodle.example/", 3, 2)
    name, secret = school.do(connections.add_lms_key, found.id)
    school.do(accounts.revoke_key, found.keys[0].id)
    newer = Caller(school.app, secret)
    assert (name, lms.send("GET").status_code, newer.read(locked)["source"]) == ("Moodle 2", 401, "Moodle")
    school.do(connections.disconnect, found.id)
    assert (newer.send("GET").status_code, school.do(connections.lms_addresses)) == (401, {})
    assert [(each.keys, each.sent) for each in school.do(connections.list_connections)] == [([], 3)]


def test_examples_are_found_by_their_words_id_or_subject(school):
    school.do(add_examples, [Record("a", ZH.text, subject="physics"), Record("b", f"{RU.text} 100%")], 1)
    for words, ids in (("", "ab"), (ZH.text[3:7], "a"), ("0%", "b"), ("%", "b"), ("physics", "a"), ("x\x00y", "")):
        assert [each.id for each in school.do(find_examples, words, 0).items] == list(ids)


@given(st.text("ab.:/;,*' @\r\n%_[]ш0"))
@example("*.example")
@example("a.example; script-src *")
@example("a.example/\r\nSet-Cookie: a")
@example("user:password@a.example")
def test_an_address_gives_one_plain_origin_or_is_refused(typed):
    try:
        address = connections._checked(typed)
    except InvalidError:
        return
    host = connections.origin_of(address).partition("://")[2]
    assert set(host) <= set("abcdefghijklmnopqrstuvwxyz0123456789.-:")
    assert address.isascii()
    assert address.isprintable()
