"""Corrections, versions and retagging, through the API."""

import io
from dataclasses import replace

import pytest

from lessontag.catalogue import jobs, versions
from lessontag.catalogue.examples import load_taught
from lessontag.errors import UnavailableError
from lessontag.tagging import knowledge_base
from lessontag.tagging.learning import checking
from tests.learning.material import TABLE, as_lines, records, texts
from tests.lessons import EN

API = "/api/v1"


def models(school):
    return school.admin.send("GET", "/models", API).json


def use(school, number):
    return school.admin.send("PUT", "/models/live", API, json={"id": number})


def train_on(school, content, name="labelled.jsonl", **fields):
    reply = school.admin.send("POST", "/models", API, data={"file": (io.BytesIO(content.encode()), name), **fields})
    school.work()
    return reply


def correct_all(school, found, **confirm):
    ids = [school.admin.add(text) for text in found]
    school.work()
    for key in ids:
        school.admin.correct(key, confirm=confirm)
    return ids


def learn(school):
    """As the sweeper does, once people have paused."""
    assert school.do(versions.corrections_are_due, 0)
    school.do(versions.request_corrections)
    school.work()
    return models(school)["items"][0]


def subject(school, topic):
    return school.admin.read(school.add(texts(topic, 1, seed=1)[0]))["subject"]["id"]


def test_corrections_go_live_by_themselves_and_can_be_rolled_back(school):
    assert subject(school, "boats") != "geography"
    assert (school.do(load_taught), school.do(versions.corrections_are_due, 0)) == ([], False)
    correct_all(school, texts("boats", 6), subject="geography")
    assert not school.do(versions.corrections_are_due, 60)
    taught = {(each.record.subject, each.record.ages, each.record.points) for each in school.do(load_taught)}
    assert taught == {("geography", None, None)}  # nothing that the model applied
    made = learn(school)
    assert (made["live"], made["examples"], [check["name"] for check in made["checks"]]) == (True, 6, ["built-in"])
    assert subject(school, "boats") == "geography"
    identified = school.admin.send("POST", "/identify", API, json={"text": texts("boats", 1, 2)[0]}).json
    assert identified["subject"]["id"] == "geography"
    assert use(school, 0).status_code == 200
    assert subject(school, "boats") != "geography"
    assert not school.do(versions.corrections_are_due, 0)


@pytest.mark.parametrize("addresses", ["embedded"], indirect=True)
def test_a_model_that_careless_corrections_spoil_does_not_go_live(school):
    lessons = [record.text for record in knowledge_base.check_texts("en")]
    correct_all(school, lessons[:20], subject="computing", age={"min": 18})
    made = learn(school)
    assert (made["status"], models(school)["live"]) == ("refused", 0)
    assert "of the built-in labels right, against" in made["reason"]
    assert not school.do(versions.corrections_are_due, 0)


@pytest.mark.parametrize("addresses", ["cluster"], indirect=True)
def test_from_fifty_labels_some_are_held_out_and_must_do_as_well(school):
    correct_all(school, texts("boats", 50), subject="geography")
    held_out = learn(school)["checks"][1]
    assert (held_out["name"], held_out["score"], held_out["to_match"] < 0.5) == ("held-out", 1, True)
    # Only the labels that are trained on now say otherwise.
    misleading = [each for each in texts("boats", 150, seed=2) if not checking.is_held_out(each, 5)]
    correct_all(school, misleading, subject="computing")
    school.do(versions.request_corrections)
    school.work()
    listed = models(school)
    assert (listed["live"], listed["items"][0]["status"]) == (1, "refused")
    assert "held-out labels right" in listed["items"][0]["reason"]


def test_a_labelled_table_trains_in_a_worker_and_can_enter_the_catalogue(school):
    school.import_curriculum("plan", TABLE)
    names = {"bread": "block a", "boats": "Year plan > Block B", "bees": "bees"}
    rows = "".join(f'"{r.text}";Crafts;{names[r.points[0][5:]]}, Whittling\n' for r in records(3))
    reply = train_on(school, f"Question;Subject;Points\n{rows}", "bank.csv", curriculum="plan", catalogue="true")
    assert (reply.status_code, reply.json["examples"], list(reply.json["unmatched"])) == (202, 9, ["Whittling"])
    assert [(each["live"], each["examples"]) for each in models(school)["items"]] == [(True, 9)]
    entered = school.admin.search(point="plan:bees")["items"]
    assert [(each["subject"]["status"], each["points"][0]["status"]) for each in entered] == [("confirmed",) * 2] * 3
    fresh = school.admin.read(school.add(texts("bees", 1, 1)[0]))
    assert (fresh["subject"]["id"], fresh["points"][0]["id"]) == ("crafts", "bees")
    assert school.admin.correct(school.add(EN.text), confirm={"subject": "crafts"})["subject"]["id"] == "crafts"


def test_retagging_resumes_and_leaves_people_s_decisions(school):
    school.import_curriculum("plan", TABLE)
    ids = [school.admin.add(text, curriculum="plan") for text in texts("bees", 70, seed=1)]
    school.work()
    school.admin.correct(ids[0], confirm={"subject": "history"})
    train_on(school, as_lines(records(5)), curriculum="plan")
    school.admin.correct(ids[1], reject={"points": ["plan:bees"]})
    assert school.admin.search(point="plan:bees")["total"] == 0
    assert school.admin.send("POST", "/retagging", API).json == {"total": 70, "done": 0}
    school.pipeline.step("tagging")
    assert school.admin.send("GET", "/retagging", API).json == {"total": 70, "done": jobs.BATCH}
    assert school.admin.search(status="tagged")["total"] == 70
    school.work()
    assert school.admin.send("GET", "/retagging", API).json == {"total": 70, "done": 70}
    assert school.admin.search(point="plan:bees")["total"] == 69
    assert school.admin.read(ids[0])["subject"] | {"evidence": []} == {
        "id": "history",
        "confidence": 1,
        "status": "confirmed",
        "evidence": [],
    }


def test_a_training_whose_worker_died_is_tried_once_more(school):
    correct_all(school, texts("boats", 1), subject="geography")
    school.do(versions.request_corrections)
    for again in (True, False):
        assert school.do(versions.claim_training, -1)
        assert school.do(versions.expire_trainings) == again
    (failed,) = models(school)["items"]
    assert (failed["status"], "memory" in failed["reason"]) == ("failed", True)
    assert "it is failed" in use(school, 1).text
    assert use(school, 7).status_code == 404


def test_a_damaged_model_costs_no_upload_its_attempts(school):
    train_on(school, as_lines(replace(record, subject="music", points=None) for record in records(1)))
    (school.catalogue.model_folder(1) / "en.npz").write_bytes(b"damaged")
    key = school.admin.add(EN.text)
    for _ in range(jobs.MOST_ATTEMPTS + 1):
        with pytest.raises(UnavailableError, match="models use 0"):
            school.work()
    use(school, 0)
    school.work()
    assert school.admin.read(key)["subject"]["id"] == EN.subject


def test_old_versions_make_way(school, monkeypatch):
    monkeypatch.setattr(versions, "KEPT", 1)
    (school.catalogue.model_folder(0).parent / "draft-9-killed").mkdir()
    for _ in range(3):
        train_on(school, as_lines([replace(records(1)[0], subject="music", points=None)]))
    assert [each["status"] for each in models(school)["items"]] == ["done", "done", "removed"]
    assert sorted(path.name for path in school.catalogue.model_folder(0).parent.iterdir()) == ["2", "3"]


def test_only_an_admin_sees_or_changes_the_models(school):
    routes = [
        ("GET", "/models"),
        ("POST", "/models"),
        ("PUT", "/models/live"),
        ("GET", "/retagging"),
        ("POST", "/retagging"),
    ]
    for role in ("author", "lms"):
        caller = school.caller(role)
        assert {caller.send(method, path, API, json={"id": 0}).status_code for method, path in routes} == {403}


@pytest.mark.parametrize(
    ("content", "fields", "cause"),
    [
        ("{", {}, "Line 1"),
        ('{"id": 1, "text": "No label."}', {}, "No record has both"),
        ('{"id": 1, "text": "x", "subject": "art"}', {"curriculum": "nope"}, "no curriculum called"),
        ('{"id": 1, "text": "x", "subject": "art"}', {"method": "nope"}, "no method called"),
    ],
)
def test_a_bad_file_stores_and_starts_nothing(school, content, fields, cause):
    reply = train_on(school, content, **fields)
    assert (reply.status_code, cause in reply.text) == (422, True)
    assert (models(school)["items"], school.do(load_taught)) == ([], [])


def test_each_course_has_its_own_copy_of_a_bank_and_the_last_deletion_takes_the_example(school):
    table = f'Question,Subject\n"{EN.text}",Biolgy\n'
    for course, replaced, added in (("a", 0, {"biolgy": 1}), ("b", 1, {})):
        reply = train_on(school, table, "bank.csv", catalogue="true", course=course).json
        assert (reply["replaced"], reply["new_subjects"]) == (replaced, added)
    assert school.admin.search()["facets"]["course"] == {"a": 1, "b": 1}
    for key, left in zip(school.admin.found(), (1, 0), strict=True):
        school.admin.send("DELETE", f"/{key}")
        assert len(school.do(load_taught)) == left


@pytest.mark.parametrize("addresses", ["embedded"], indirect=True)
def test_a_later_table_outranks_a_catalogued_row_and_keeps_labels_that_it_has_no_column_for(school):
    train_on(school, f'Question,Subject,Age\n"{EN.text}",Physics,11-12\n', "bank.csv", catalogue="true")
    train_on(school, f'Question,Age\n"{EN.text}",16-17\n', "ages.csv")
    assert [(each.record.subject, str(each.record.ages)) for each in school.do(load_taught)] == [("physics", "16-17")]


def test_a_person_s_choice_of_version_stands(school):
    train_on(school, as_lines([replace(records(1)[0], subject="history", points=None)]))
    school.do(versions.request_training, "request")
    use(school, 0)
    correct_all(school, texts("boats", 1), subject="geography")
    assert (models(school)["live"], school.do(versions.corrections_are_due, 0)) == (0, False)
    use(school, 1)
    assert school.do(versions.corrections_are_due, 0)
    use(school, 0)
    (school.catalogue.model_folder(1) / "contents.json").write_text("{")
    assert ("missing or damaged" in use(school, 1).text, models(school)["live"]) == (True, 0)


def test_a_point_on_a_whole_paper_is_no_example(school):
    paper = school.add("Physics test\n1. What is the unit of force?\n2. Calculate the speed.\n3. Why does ice float?")
    school.admin.correct(paper, confirm={"subject": "physics", "points": ["china-physics:1.1.1"]})
    assert [(each.record.subject, each.record.points) for each in school.do(load_taught)] == [("physics", None)]
