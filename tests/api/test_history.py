from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from lessontag.catalogue import accounts, jobs
from lessontag.catalogue.examples import load_taught
from lessontag.catalogue.excerpts import excerpt
from lessontag.catalogue.labels import load_rows
from lessontag.catalogue.review import count_guesses, guesses
from lessontag.catalogue.verdicts import Score, track_record
from lessontag.language.evidence import Marker
from tests import documents, papers
from tests.lessons import EN, MOTION_CSV, RU, ZH
from tests.school import Caller

VAGUE = "Look at the picture and talk about what you can see."


def author(school, name, *courses):
    return Caller(school.app, school.do(accounts.create_key, name, "author", None, courses))


def actor_of(school, caller):
    return school.do(accounts.authenticate, "key", caller.key)


def history(caller, key):
    return caller.send("GET", f"/{key}/history").json["items"]


def undo(caller, key, entry):
    return caller.send("POST", f"/{key}/undo", json={"change": entry["id"]})


def stored(school, key):
    return sorted(school.do(load_rows, [key])[key], key=lambda row: (row.facet, row.value))


def test_undo_restores_the_labels_exactly_and_spares_what_others_decided(school):
    school.import_curriculum("motion", MOTION_CSV)
    key, anna, boris = school.add(ZH.text, course="a"), author(school, "Anna", "a"), author(school, "Boris", "a")
    before = stored(school, key)
    confirm = {"subject": "history", "age": {"min": 18}, "points": ["motion:p2"]}
    for _ in range(2):
        anna.correct(key, confirm=confirm, reject={"points": ["motion:p3"]})
    boris.correct(key, confirm={"points": ["motion:p3"]})
    his, hers, _ = history(anna, key)
    assert [(each["who"], each["can_undo"]) for each in (his, hers)] == [("Boris", False), ("Anna", False)]
    assert ("history", "physics") in [(label["value"], label["replaced"]) for label in hers["labels"]]
    assert "changed again since" in undo(anna, key, hers).json["detail"]
    assert undo(anna, key, his).status_code == 403
    assert [undo(*each).status_code for each in ((boris, key, his), (anna, key, hers))] == [200, 200]
    assert "undone already" in undo(anna, key, hers).json["detail"]
    assert (stored(school, key), school.do(load_taught), anna.found(subject="physics")) == (before, [], [key])
    assert not school.do(jobs.waiting_queues)

    anna.correct(key, reject={"subject": "physics"})
    boris.correct(key, confirm={"points": ["motion:p2"]})
    assert undo(anna, key, history(anna, key)[1]).json["subject"]["status"] == "applied"
    assert anna.found(point="motion:p2") == [key]


def test_undo_after_a_new_version_or_on_a_paper_tags_it_again(school):
    admin, key, paper = school.admin, school.add(ZH.text, external_id="a"), school.add(papers.ZH)
    question = admin.found(parent=paper)[0]
    before = stored(school, paper), stored(school, question)
    for each in (key, paper):
        admin.correct(each, confirm={"subject": "history"})
    school.add(EN.text, external_id="a", title="New")
    version = history(admin, key)[0]
    assert (version["kind"], version["details"]) == ("version", [{"field": "title", "before": None, "after": "New"}])
    admin.correct(key, reject={"age": {"min": 99}})
    for each in (key, paper):
        undo(admin, each, [entry for entry in history(admin, each) if entry["labels"]][-1])
    school.work()
    assert admin.read(key)["subject"]["id"] == EN.subject
    assert (stored(school, paper), stored(school, question)) == before


def test_another_course_learns_neither_names_nor_earlier_details(school):
    anna, boris = author(school, "Anna", "a"), author(school, "Boris", "b")
    key = anna.add(EN.text, course="a", title="Monday's test")
    anna.correct(key, confirm={"subject": "physics"})
    assert boris.send("GET", f"/{key}/history").status_code == 404
    anna.send("PATCH", f"/{key}", json={"title": "Practice", "shared": True})
    seen = [(each["kind"], each["who"], each["can_undo"]) for each in history(boris, key)]
    assert seen == [("labels", None, False), ("added", None, False)]
    renaming = history(anna, key)[0]
    assert {"field": "title", "before": "Monday's test", "after": "Practice"} in renaming["details"]
    assert undo(anna, key, renaming).json["title"] == "Monday's test"

    school.admin.send("PATCH", f"/{key}", json={"course": "b"})
    assert [each["who"] for each in history(boris, key)] == [None, None]
    moving = history(school.admin, key)[0]
    assert moving["details"] == [{"field": "course", "before": "a", "after": "b"}]
    assert undo(school.admin, key, moving).json["course"] == "a"


def test_the_queue_puts_the_unfindable_first_and_the_record_counts_each_label_once(school):
    anna = author(school, "Anna", "a")
    vague, sure = school.add(VAGUE, course="a"), school.add(ZH.text, course="a")
    hidden, paper = school.add(VAGUE, course="b"), school.add(papers.ZH, course="a")
    school.add(VAGUE)  # she sees this one, but may not change it
    me, found = actor_of(school, anna), anna.read(vague)
    asked = guesses(school.catalogue, me).items
    assert [(each.resource.id, each.facet) for each in asked[:2]] == [(vague, "subject"), (vague, "point")]
    assert {each.resource.course for each in asked} == {"a"}
    assert {each.facet for each in asked if each.resource.parent == paper} <= {"point"}
    assert school.do(count_guesses, me) == len(asked)
    assert [each.resource.id for each in guesses(school.catalogue, me, "subject").items] == [vague]
    assert guesses(school.catalogue, me, "subject", after=(4, 0)).items == []

    anna.correct(vague, confirm={"subject": found["subject"]["id"], "age": {"min": 60}})
    anna.correct(sure, reject={"subject": "physics"})
    anna.correct(sure, confirm={"subject": "physics"})
    anna.correct(sure, reject={"age": anna.read(sure)["age"]})
    undo(anna, sure, history(anna, sure)[0])
    anna.correct(anna.found(parent=paper)[0], confirm={"subject": "physics"})
    school.admin.correct(hidden, reject={"subject": found["subject"]["id"]})
    record = school.do(track_record, me)
    assert record.sure == {"subject": Score(1, 1), "age": Score(0, 1), "point": Score(0, 0)}
    assert record.guesses == {"subject": Score(1, 1), "age": Score(0, 0), "point": Score(0, 0)}
    assert school.do(track_record, actor_of(school, school.admin)).guesses["subject"] == Score(1, 2)


def test_reading_on_and_back_skips_nothing(school):
    me = actor_of(school, school.admin)
    book = school.admin.add_file(documents.pdf(*[EN.text] * 9), "book.pdf")
    school.work()
    for key in (book, school.admin.add(RU.text * 9), school.admin.add("速" * 2500)):
        on = [school.do(excerpt, me, key, size=400)]
        while on[-1].end < on[0].length:
            on.append(school.do(excerpt, me, key, on[-1].end, size=400))
        back = [on[-1]]
        while back[0].start:
            back.insert(0, school.do(excerpt, me, key, end=back[0].start, size=400))
        whole = school.do(excerpt, me, key, size=10_000).passages
        for read in (on, back):
            assert len(read) > 3
            assert all(first.end == second.start for first, second in pairwise(read))
            assert "".join(p.text for each in read for p in each.passages) == "".join(p.text for p in whole)


def test_evidence_is_marked_in_any_form_but_not_inside_other_words():
    marker = Marker({"subject": ["cell", "сила тока", "速度"], "point": ["平均速度", "Newton's law"]})
    text = "Excellent cells… Силу тока, Newton’s laws；平均速度和速度"
    assert [piece for piece in marker.pieces(text) if piece[1]] == [
        *[("cells", "subject"), ("Силу тока", "subject"), ("Newton’s laws", "point")],
        *[("平均速度", "point"), ("速度", "subject")],
    ]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("ab ß…ﬁ速\u0301\u00adе'\n<"), st.lists(st.text("ab ß速е", max_size=3)))
def test_marking_keeps_the_text_whole(text, phrases):
    assert "".join(piece for piece, _ in Marker({"point": phrases}).pieces(text)) == text
