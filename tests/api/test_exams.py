import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest
from click.testing import CliRunner
from sqlalchemy import text

from lessontag.catalogue import jobs
from lessontag.cli import main
from tests import documents, papers

CURRICULUM = "id,parent_id,name\nq,,Quadratic equation\np,,Pythagoras' theorem\ns,,Simultaneous equations\nx,,=Vectors"


def questions(caller, paper):
    return {item["number"]: item for item in caller.search(parent=paper)["items"]}


def where(resource):
    applied = (point for point in resource["points"] if point["status"] in ("applied", "confirmed"))
    return {point["id"]: [place["number"] for place in point["where"]] for point in applied}


def count(school, table):
    return school.do(lambda connection: connection.scalar(text(f"SELECT count(*) FROM {table}")))


@pytest.fixture
def paper(school):
    school.import_curriculum("maths", CURRICULUM)
    return school.add(papers.EN, curriculum="maths", external_id="test", course="10A")


def test_questions_are_resources_with_their_paper_s_subject_and_class(school):
    paper = school.admin.add_file(documents.word(papers.ZH), "期中.docx")
    school.work()
    whole, found = school.admin.read(paper), questions(school.admin, paper)
    assert (whole["kind"], whole["parts"], whole["parent"]) == ("exam", 8, None)
    assert [each["position"] for each in found.values()] == list(range(1, 9))
    assert {(q["status"], q["kind"], q["parent"], q["subject"]["id"], q["age"]["min"]) for q in found.values()} == {
        ("tagged", "question", paper, "physics", 13)
    }
    assert "平面镜" in found["一.5"]["points"][0]["name"]
    assert where(whole)[found["一.5"]["points"][0]["id"]] == ["一.5"]
    assert school.admin.search()["facets"]["kind"] == {"question": 8, "exam": 1}
    assert set(school.admin.found(q="冰箱", kind="question")) == {found["一.3"]["id"], found["一.4"]["id"]}
    first = school.admin.search(parent=paper, limit=5)
    assert school.admin.found(parent=paper, cursor=first["next"]) == [each["id"] for each in found.values()][5:]
    page = school.admin.send("GET", "/", base="").text
    assert "8 questions" in page
    assert "question 一.5" in page


def test_the_paper_and_its_table_follow_corrections(school, paper):
    admin, found = school.admin, questions(school.admin, paper)
    assert where(admin.read(paper)) == {"q": ["A.1"], "p": ["A.2"], "s": ["B.1"]}
    admin.correct(found["A.1"]["id"], confirm={"points": ["maths:x", "maths:p"]}, reject={"points": ["maths:q"]})
    assert where(admin.read(paper)) == {"x": ["A.1"], "p": ["A.1", "A.2"], "s": ["B.1"]}
    assert admin.found(point="maths:q") == []
    rows = list(csv.DictReader(io.StringIO(admin.send("GET", f"/{paper}/questions.csv").data.decode("utf-8-sig"))))
    assert [(row["question"], row["Pythagoras' theorem"], row["'=Vectors"]) for row in rows[:2]] == [
        ("A.1", "1", "1"),
        ("A.2", "1", ""),
    ]
    sheet = openpyxl.load_workbook(io.BytesIO(admin.send("GET", f"/{paper}/questions.xlsx").data)).active
    assert (sheet.max_row, sheet["D1"].value, sheet["D1"].data_type, sheet["D2"].value) == (7, "=Vectors", "s", 1)
    assert admin.send("GET", f"/{paper}/questions").json["questions"][2]["stem"].endswith("spelling quiz.")

    admin.correct(paper, confirm={"subject": "physics", "age": {"min": 16, "max": 17}})
    assert admin.send("DELETE", f"/{found['B.1']['id']}").status_code == 204
    school.work()
    assert [(q["subject"]["id"], q["age"]["min"]) for q in questions(admin, paper).values()] == [("physics", 16)] * 5
    assert where(admin.read(paper)) == {"x": ["A.1"], "p": ["A.1", "A.2"]}


def test_questions_are_seen_by_exactly_those_who_see_their_paper(school, paper):
    other, question = school.caller("author", courses=["10B"]), school.admin.found(parent=paper)[0]
    assert (other.found(), other.send("GET", f"/{paper}/questions.csv").status_code) == ([], 404)
    assert school.admin.send("PATCH", f"/{question}", json={"shared": True}).status_code == 422
    for change, seen in (({"shared": True}, 7), ({"shared": False}, 0), ({"course": "10B"}, 7)):
        school.admin.send("PATCH", f"/{paper}", json=change)
        assert len(other.found()) == seen
    school.admin.add(papers.EN, external_id="test", course="10A")
    assert other.found() == []
    school.admin.send("DELETE", f"/{paper}")
    assert [count(school, table) for table in ("resources", "texts", "labels", "jobs", "search_index")] == [0] * 5


def test_a_new_version_keeps_decisions_on_the_questions_that_remain(school, paper):
    admin, before = school.admin, questions(school.admin, paper)
    admin.correct(before["A.2"]["id"], confirm={"points": ["maths:x"]})
    admin.add_file(b"damaged", "test.docx", external_id="test")
    school.work()
    assert (admin.read(paper)["status"], admin.read(paper)["parts"]) == ("failed", 6)
    school.add(
        "Maths test\n1. A right-angled triangle has shorter sides of 5 cm and 12 cm. Use Pythagoras' theorem to find "
        "its hypotenuse. [3 marks]\n2. What is 15% of 80?",
        external_id="test",
    )
    after = questions(admin, paper)
    assert after["1"]["id"] == before["A.2"]["id"]
    assert after["2"]["id"] > before["B.2"]["id"]
    assert where(admin.read(paper)) == {"x": ["1"], "p": ["1"]}
    assert (admin.found(q="circumference"), count(school, "search_index")) == ([], 3)
    school.add(papers.EN, external_id="test", split=False)
    assert (admin.read(paper)["kind"], admin.found()) == ("document", [paper])
    assert admin.send("GET", f"/{paper}/questions").status_code == 422


def test_split_overrides(school):
    steps = school.admin.add_file(b"Starch\n1. Boil the leaf.\n2. Add iodine.", "a.txt", split="true")
    prose = school.add("Plants make glucose from light.", split=True)
    assert school.admin.read(steps)["parts"] == 2
    assert "no numbered questions" in school.admin.read(prose)["notice"]
    assert school.admin.send("POST", json={"text": "a", "split": "perhaps"}).status_code == 422


def test_a_lost_claim_writes_no_questions(school, monkeypatch):
    paper, work = school.admin.add(papers.RU, external_id="test"), school.pipeline._work

    def overtaken(*arguments):
        school.admin.add(papers.EN, external_id="test")
        work(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(school.pipeline, "_work", overtaken)
        school.pipeline.step("tagging")
    assert school.admin.found() == [paper]
    school.work()
    assert len(questions(school.admin, paper)) == 6


def test_corrections_and_retagging_at_once_lose_nothing(school, paper):
    ids = school.admin.found(parent=paper)

    def correct(key):
        school.admin.correct(key, confirm={"points": ["maths:x"]})
        school.admin.add(papers.EN, external_id="test")
        school.pipeline.step("tagging")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(correct, ids))
    school.do(jobs.enqueue, [jobs.Job(ids[0], "tagging", jobs.Priority.BACKFILL)])
    school.work()
    assert (school.admin.found(parent=paper), count(school, "jobs")) == (ids, 0)
    assert where(school.admin.read(paper))["x"] == ["A.1", "A.2", "A.3", "A.4", "B.1", "B.2"]


def test_a_point_on_one_page_of_fifty_is_found_and_a_mention_is_not(school):
    school.import_curriculum("bio", "id,parent_id,name\nc,,Food chains\no,,Osmosis\nm,,Mitosis")
    pages = ["Food chains show who eats whom. A producer starts each food chain, and consumers follow it.\n" * 9] * 50
    pages[9] += "Next term we shall also meet mitosis."
    pages[36] = "Osmosis\n" + "In osmosis, water crosses a membrane from a dilute solution to a strong one.\n" * 9
    book = school.admin.add_file(documents.pdf(*pages), "book.pdf", curriculum="bio")
    plain = school.add("\n".join(f"Chapter {at}\n{page}" for at, page in enumerate(pages, 1)), curriculum="bio")
    found = where(school.admin.read(book))
    assert (found.keys(), found["o"], len(found["c"])) == ({"c", "o"}, ["37"], 49)
    assert where(school.admin.read(plain))["o"] == ["Chapter 37"]
    # Tagging again needs no file, and a person's decision keeps its places.
    school.admin.correct(book, confirm={"points": ["bio:o"]})
    school.stored_files()[0].unlink()
    school.admin.send("PATCH", f"/{book}", json={"title": "Biology"})
    school.work()
    assert school.admin.read(book)["points"][0]["where"] == [{"kind": "page", "number": "37"}]


def test_the_commands(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)), env={"LESSONTAG_HOME": str(tmp_path / "home")})

    (paper := tmp_path / "paper.docx").write_bytes(documents.word(papers.RU))
    table = json.loads(run("questions", paper, "--json", "--output", tmp_path / "table.csv").stdout)
    assert "митоз" in table["questions"][1]["points"][0]["name"].lower()
    assert len((tmp_path / "table.csv").read_text().splitlines()) == 7
    assert "in: question А2" in run("tag", paper).stdout
    assert ".csv or .xlsx" in run("questions", paper, "--output", tmp_path / "table.pdf").stderr
    paper.write_bytes(documents.word("Only prose."))
    assert "no numbered questions" in run("questions", paper).stderr
