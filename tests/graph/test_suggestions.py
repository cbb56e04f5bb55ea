import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from lessontag.catalogue.graph.openings import Opening
from tests import papers

CYCLIST = "A cyclist rides 30 kilometres along a river in two hours. What is the average speed of the cyclist?"
RUNNER = "A runner covers 12 kilometres in two hours. What is her average speed?"


def similar(caller, key):
    return caller.send("GET", f"/{key}/similar").json["items"]


def identify(caller, **body):
    return caller.send("POST", base="/api/v1/identify", data=json.dumps(body), content_type="application/json")


def ids(items):
    return [item["id"] for item in items]


def test_similar_resources_share_points_or_telling_words(bank, school):
    paper = bank.add("avg", f"{CYCLIST}\n{RUNNER}", kind="exam")
    own, sibling = bank.add("avg", CYCLIST, paper=(paper, 1)), bank.add("avg", RUNNER, paper=(paper, 2))
    copies = [bank.add("", f"3. {CYCLIST.upper()}"), bank.add("", CYCLIST)]
    by_point = bank.add("avg echo", "Divide the whole way by the whole time.")
    by_words = bank.add("", "The cyclist rides along the river.")
    hidden = bank.add("avg", CYCLIST.replace("30", "40"), course="8a")
    bank.add("echo", "Bats hunt moths for hours.")
    found = similar(school.admin, own)
    assert ids(found) == [copies[1], hidden, sibling, by_words, by_point]
    assert [item["identical"] for item in found] == [True, False, False, False, False]
    assert found[0]["copies"] == [copies[0]]
    assert (found[2]["shared_points"], found[2]["text"]) == (["motion:avg"], RUNNER)
    assert set(found[3]["shared_words"]) >= {"cyclist", "rides", "river"}
    assert not {own, sibling} & set(ids(similar(school.admin, paper)))
    author = school.caller("author")
    assert hidden not in ids(similar(author, own))
    assert author.send("GET", f"/{hidden}/similar").status_code == 404


def test_practice_puts_questions_first_and_confirmed_ones_before_them(bank, school):
    confirmed = bank.add("avg", RUNNER, "confirmed", age="11-12")
    applied = bank.add("avg", CYCLIST, age="13-14", course="8a")
    mixed = bank.add("avg echo", "How fast is an echo?")
    lesson = bank.add("avg", "What is speed? " + "It is distance over time. " * 80, "confirmed")
    bank.add("avg", "Is this about speed?", "suggested")
    bank.add("avg", "Who sat this paper?", kind="exam")
    found = bank.get("practice", point="Average speed")["items"]
    assert ids(found) == ids(bank.get("practice", point="Mechanics")["items"]) == [confirmed, applied, mixed, lesson]
    assert [item["is_question"] for item in found] == [True, True, True, False]
    assert ids(bank.get("practice", point="avg", age="14")["items"]) == [applied]
    assert ids(bank.get("practice", school.caller("author"), point="avg", limit=2)["items"]) == [confirmed, mixed]
    assert ids(bank.get("practice", point="avg", course="8a")["items"]) == [applied]
    assert bank.send("practice", point="avg", age="old").status_code == 422


def test_identify_labels_a_question_and_stores_nothing(bank, school):
    runner, hidden = bank.add("avg", RUNNER), bank.add("avg", CYCLIST, course="8a")
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: identify(school.admin, text=CYCLIST, curriculum="motion").json, range(4)))
    for reply in replies:
        assert (reply["language"], reply["points"][0]["id"], reply["milliseconds"] > 0) == ("en", "avg", True)
        assert [(item["id"], item["identical"]) for item in reply["similar"]] == [(hidden, True), (runner, False)]
    assert ids(identify(school.caller("author"), text=CYCLIST, curriculum="motion").json["similar"]) == [runner]
    assert school.admin.search()["total"] == 2
    assert identify(school.admin, text="?!").json["similar"] == []
    bodies = ({"text": "a" * 100_001}, {"text": " \0"}, {"text": "a", "curriculum": "nothing"}, {"text": "\ud800"}, {})
    assert [identify(school.admin, **body).status_code for body in bodies] == [413, 422, 422, 422, 422]


def test_identify_splits_a_paper_as_an_upload_would(school):
    paper = school.add(papers.EN)
    stored = school.admin.search(parent=paper)["items"]
    found = identify(school.admin, text=papers.EN).json
    assert {q["number"]: q["points"] for q in found["questions"]} == {q["number"]: q["points"] for q in stored}
    assert [(item["id"], item["identical"]) for item in found["similar"]] == [(paper, True)]
    assert identify(school.admin, text=papers.EN, split=False).json["questions"] == []
    assert "not split" in identify(school.admin, text=CYCLIST, split=True).json["notice"]


@pytest.mark.parametrize(
    ("text", "is_question"),
    [
        ("声音在真空中的速度是（　）", True),
        ("汽车行驶了两小时，求平均速度。", True),
        ("本课要求掌握速度的概念。", False),
        ("Найдите скорость поезда.", True),
        ("Скорость равна пути, делённому на время.", False),
        ("A car goes 5 km. Calculate its speed.", True),
        ("Sound is fastest in (A) air (B) steel", True),
        ("We calculate speed from distance.", False),
    ],
)
def test_what_looks_like_a_question(text, is_question):
    assert Opening(text, len(text)).is_question == is_question
