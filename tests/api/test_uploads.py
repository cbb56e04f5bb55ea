import json
import random
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from urllib.parse import quote

import pytest

from tests import documents
from tests.lessons import EN, GERMAN, MOTION_CSV, RU, ZH


def test_an_upload_is_queued_then_tagged(school):
    resource_id = school.admin.add(ZH.text, title="第一课", author="物理组", url="https://school.example/1")
    assert school.admin.read(resource_id)["status"] == "queued"
    school.work()
    resource = school.admin.read(resource_id)
    assert (resource["status"], resource["error"], resource["language"]) == ("tagged", None, "zh")
    assert (resource["title"], resource["author"]) == ("第一课", "物理组")
    assert resource["subject"].keys() == {"id", "confidence", "status", "evidence"}
    assert resource["age"].keys() == {"min", "max", "audience", "confidence", "status", "evidence"}
    assert resource["points"][0].keys() == {
        "id",
        "curriculum",
        "name",
        "path",
        "confidence",
        "status",
        "evidence",
        "where",
    }


def test_an_original_comes_back_under_its_own_name_and_is_stored_once(school):
    data, name = documents.word(RU.text), "Урок «ёж» 第一课.docx"
    first, second = school.admin.add_file(data, name), school.admin.add_file(data, "../../copy.docx")
    reply = school.admin.send("GET", f"/{first}/file")
    assert reply.data == data
    assert quote(name) in reply.headers["Content-Disposition"]
    assert reply.mimetype == "application/octet-stream"
    assert school.admin.read(second)["filename"] == "copy.docx"
    assert len(school.stored_files()) == 1

    assert school.admin.send("DELETE", f"/{first}").status_code == 204
    assert school.admin.send("GET", f"/{second}/file").data == data
    school.admin.send("DELETE", f"/{second}")
    assert school.stored_files() == []
    assert school.admin.send("GET", f"/{second}").status_code == 404


def test_a_deleted_resource_leaves_the_index_and_its_id_is_not_reused(school):
    first = school.add(EN.text)
    school.admin.send("DELETE", f"/{first}")
    assert school.admin.found(q=EN.word) == []
    assert school.add(RU.text) > first


def test_the_same_external_id_updates_and_keeps_what_is_left_out(school):
    first = school.admin.add_file(documents.word(EN.text), "a.docx", external_id="7", course="c1", title="Week 1")
    school.work()
    assert school.add(RU.text, external_id=7) == first
    resource = school.admin.read(first)
    assert (resource["language"], resource["course"], resource["title"]) == ("ru", "c1", "Week 1")
    assert (school.admin.found(q=EN.word), school.admin.found(q=RU.word)) == ([], [first])
    assert school.stored_files() == []


def test_simultaneous_posts_of_one_external_id_make_one_resource(school):
    together = Barrier(6)

    def post(number):
        together.wait()
        return school.admin.add(EN.text, external_id=f"same-{number // 6}", course=f"new-{number // 6}")

    with ThreadPoolExecutor(6) as pool:
        ids = list(pool.map(post, range(30)))
    school.work()
    assert [len(set(ids[start : start + 6])) for start in range(0, 30, 6)] == [1] * 5
    assert school.admin.search(status="tagged")["total"] == 5


def test_a_batch_gives_each_line_its_own_result(school):
    lines = [
        json.dumps({"text": EN.text, "external_id": "a"}),
        "{broken",
        "",
        json.dumps({"text": " "}),
        json.dumps({"text": ZH.text + "\u2028", "priority": "backfill"}, ensure_ascii=False),
        json.dumps({"text": RU.text, "external_id": "a"}),
        json.dumps({"text": "x", "curriculum": "absent"}),
        "[1]",
    ]
    results = school.admin.send("POST", "/batch", data="\ufeff" + "\r\n".join(lines)).json["results"]
    school.work()
    assert [result["line"] for result in results if result["status"] == "queued"] == [1, 5, 6]
    assert [result["line"] for result in results if result["error"]] == [2, 4, 7, 8]
    assert results[0]["id"] == results[4]["id"]
    assert [school.admin.read(results[place]["id"])["language"] for place in (0, 3)] == ["ru", "zh"]


def test_too_long_a_batch_is_refused_whole(school):
    reply = school.admin.send("POST", "/batch", data='{"text": "a"}\n' * 10_001)
    assert (reply.status_code, school.admin.search()["total"]) == (413, 0)


def test_a_refusal_is_a_problem_document_that_names_the_cause(school):
    admin = school.admin
    for reply, status, cause in [
        (admin.post_file(b"", "a.txt"), 422, "empty"),
        (admin.post_file(b"a" * ((20 << 20) + 1), "a.txt"), 413, "20 MB"),
        (admin.post_file(b"a" * (21 << 20), "a.txt"), 413, "20 MB"),
        (admin.post_file(b"a", "a.txt", curriculum="absent"), 422, "absent"),
        (admin.send("POST", json={"text": "a" * 10_000_001}), 413, "characters"),
        (admin.send("POST", json={"text": "\0 \n"}), 422, "empty"),
        (admin.send("POST", json={"title": "a"}), 422, "text"),
        (admin.send("POST", json={"text": "a", "course_id": "c"}), 422, "Did you mean 'course'"),
        (admin.send("POST", json={"text": "a", "courseShortName": "c"}), 422, "Did you mean 'course'"),
        (admin.send("POST", "?course=c", json={"text": "a"}), 422, "in the body"),
        (admin.send("POST", "/batch?course=c", data='{"text": "a"}'), 422, "in the body"),
        (admin.send("POST", data='{"text": "a", "titl\\ud800e": 1}', content_type="application/json"), 422, "title"),
        (admin.send("POST", json={"text": "a", "url": "javascript:alert(1)"}), 422, "url"),
        (admin.send("POST", json={"text": "a", "priority": "urgent"}), 422, "backfill"),
        (admin.send("POST", data="[" * 100_000, content_type="application/json"), 400, "JSON"),
        (admin.send("POST", data="words"), 415, "multipart"),
        (admin.send("GET", "/99999999999999999999999"), 404, "not one of Lessontag's"),
        (admin.send("PUT"), 405, "method"),
    ]:
        assert (reply.status_code, reply.json["status"], reply.mimetype) == (status, status, "application/problem+json")
        assert cause in reply.json["detail"]
    assert (admin.search()["total"], school.stored_files()) == (0, [])


def test_a_bad_file_fails_alone_with_its_cause(school):
    bad = {
        "damaged": (documents.word(EN.text)[:900], "cut.docx"),
        "encrypted": (documents.encrypted(), "locked.odt"),
        "unsupported": (bytes(range(256)) * 20, "program.exe"),
    }
    ids = {cause: school.admin.add_file(*file) for cause, file in bad.items()}
    good = school.add(EN.text)
    for cause, resource_id in ids.items():
        resource = school.admin.read(resource_id)
        assert (resource["status"], resource["subject"], resource["age"]) == ("failed", None, None)
        assert cause in resource["error"]
    assert school.admin.read(good)["subject"]["id"] == EN.subject
    assert school.admin.found(q="locked", status="failed") == [ids["encrypted"]]


def test_nul_bytes_and_broken_surrogates_are_not_text(school):
    sent = school.add(f"{EN.text} left\0right \ud800", title="a\0b", external_id="c\0")
    file = school.admin.add_file(f"{EN.text} left\0right".encode(), "notes.txt")
    school.work()
    assert sorted(school.admin.found(q="right\0left")) == [sent, file]
    assert school.admin.read(sent)["title"] == "a b"


def test_the_last_word_of_five_megabytes_of_different_words_is_found(school):
    text = EN.text + " ".join(f"w{number:x}q{number}" for number in range(400_000)) + " zeppelins"
    assert len(text) > 5_000_000
    resource_id = school.add(text)
    (hit,) = school.admin.search(q="zeppelin chain")["items"]
    assert (hit["id"], hit["status"]) == (resource_id, "tagged")
    assert "zeppelins" in school.admin.search(q="zeppelin")["items"][0]["snippet"]["text"]


@pytest.mark.parametrize(
    ("text", "language", "word"),
    [
        (GERMAN, "de", "SAUERSTOFF"),
        ("植物は光合成によって、ひかりのエネルギーからでんぷんをつくります。", "ja", "エネルギー"),
    ],
)
def test_another_language_is_searchable_and_gets_no_labels(school, text, language, word):
    resource_id = school.add(text, title="Klasse 8 Year 8" if language == "de" else None)
    resource = school.admin.read(resource_id)
    assert (resource["status"], resource["language"]) == ("tagged", language)
    assert (resource["subject"], resource["age"], resource["points"]) == (None, None, [])
    assert school.admin.found(q=word, language=language) == [resource_id]


def test_changed_details_are_indexed_and_tagged_again(school):
    resource_id = school.add(ZH.text, author="物理组")
    reply = school.admin.send("PATCH", f"/{resource_id}", json={"title": "九年级复习", "author": None})
    assert (reply.json["status"], reply.json["author"]) == ("queued", None)
    school.work()
    age = school.admin.read(resource_id)["age"]
    assert (age["min"], age["max"], age["evidence"]) == (14, 15, ["九年级"])
    assert school.admin.found(q="复习") == [resource_id]
    assert school.admin.send("PATCH", f"/{resource_id}", json={"shared": True}).json["status"] == "tagged"


def test_a_course_s_ages_are_a_prior(school):
    text = "Read the poem aloud twice. Underline the similes, and write about how the poet makes the storm feel alive."
    ages = {}
    for course, youngest in (("lower", 8), ("upper/b", 14)):
        details = {"age": {"min": youngest, "max": youngest + 2}}
        assert school.admin.send("PUT", course, base="/api/v1/courses/", json=details).status_code == 200
        ages[course] = school.admin.read(school.add(text, course=course))["age"]
    assert (ages["lower"]["min"], ages["upper/b"]["min"]) == (8, 14)
    assert "lower (8-10)" in ages["lower"]["evidence"]


def test_overlapping_batches_and_deletions_all_succeed(school):
    def churn(seed):
        chooser, statuses = random.Random(seed), set()
        for _ in range(6):
            lines = (json.dumps({"text": "words", "external_id": key}) for key in chooser.sample(range(1, 31), 20))
            reply = school.admin.send("POST", "/batch", data="\n".join(lines))
            statuses.add(reply.status_code)
            for result in reply.json.get("results", [])[:4]:
                statuses.add(school.admin.send("DELETE", f"/{result['id']}").status_code)
        return statuses

    with ThreadPoolExecutor(5) as pool:
        assert set().union(*pool.map(churn, range(5))) <= {202, 204, 404}


def test_a_course_chooses_its_curriculum_and_an_upload_can_choose_another(school):
    school.import_curriculum("motion", MOTION_CSV.replace("physics", "history"))
    for name, status in (("absent", 422), ("motion", 200)):
        assert school.admin.send("PUT", "8b", base="/api/v1/courses/", json={"curriculum": name}).status_code == status
    for own, expected in ((None, "motion"), ("china-physics", "china-physics")):
        resource = school.admin.read(school.add(ZH.text, course="8b", curriculum=own))
        assert {point["curriculum"] for point in resource["points"]} == {expected}


def test_uploads_that_arrive_together_each_get_their_own_answer(school):
    callers = [school.caller("lms", source) for source in ("a", "b")]

    def post(number):
        fields = {"text": "words", "title": str(number), "curriculum": "absent" if number % 5 == 0 else None}
        return callers[number % 2].send("POST", json=fields)

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(post, range(40)))
    for number, reply in enumerate(replies):
        assert reply.status_code == (202 if number % 5 else 422)
        if number % 5:
            resource = school.admin.read(reply.json["id"])
            assert (resource["title"], resource["source"]) == (str(number), "ab"[number % 2])
