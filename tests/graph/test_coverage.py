import json

from tests.running import environment, lessontag


def summary(report):
    return {line["id"]: (line["count"], line["covered"], line["total"]) for line in report["nodes"]}


def fillers(report):
    return {line["id"]: [found["id"] for found in line["fillers"]] for line in report["nodes"] if line["fillers"]}


def test_a_course_is_judged_on_the_points_of_its_age(bank, school):
    school.admin.send("PUT", base="/api/v1/courses/8a", json={"age": {"min": 13, "max": 14}})
    bank.add("speed dist", age="13-14", course="8a")
    early = bank.add("speed newton", age="16-18", course="8a", title="Sixth form")
    bank.add("", course="8a")
    confirmed, hidden = bank.add("avg", status="confirmed"), bank.add("avg", course="9b")
    bank.add("avg", age="18+")
    bank.add("avg", status="suggested")
    report = bank.get("coverage", course="8a")
    assert summary(report) == {
        "mech": (2, 2, 3),
        "move": (2, 2, 3),
        "dist": (1, 1, 1),
        "speed": (2, 1, 1),
        "avg": (0, 0, 1),
    }
    assert [report[name] for name in ("covered", "total", "resources", "resources_without_points")] == [2, 3, 3, 1]
    assert fillers(report) == {"avg": [confirmed, hidden]}
    assert [node["id"] for node in report["points_outside_age"]] == ["newton"]
    assert report["resources_outside_age"] == [{"id": early, "title": "Sixth form", "age": {"min": 16, "max": 18}}]
    assert [bank.get("coverage", course="8a", age=age)["total"] for age in ("all", "13", "14-15", "5")] == [5, 4, 1, 0]
    assert fillers(bank.get("coverage", school.caller("author", courses=["8a"]), course="8a")) == {"avg": [confirmed]}
    assert bank.send("coverage", school.caller("author"), course="8a").status_code == 404
    assert [bank.send("coverage", **q).status_code for q in ({}, {"course": "8a", "resource": 1})] == [422, 422]


def test_an_exam_names_its_questions_by_api_and_by_command(bank, school, addresses, tmp_path):
    paper = bank.add("speed dist", kind="exam", course="8a")
    for number, points in ((2, "speed dist"), (1, "speed"), (3, "")):
        bank.add(points, paper=(paper, number), course="8a")
    lesson = bank.add("echo", title="Bats")
    report = bank.get("coverage", resource=paper)
    questions = {line["id"]: [q["number"] for q in line["questions"]] for line in report["nodes"] if line["count"]}
    assert questions == {"mech": ["1", "2"], "move": ["1", "2"], "dist": ["2"], "speed": ["1", "2"]}
    assert (report["resources"], summary(report)["mech"], fillers(report)) == (3, (2, 2, 4), {"echo": [lesson]})
    assert summary(bank.get("coverage", resource=lesson, chapter="Waves")) == {"waves": (1, 1, 1), "echo": (1, 1, 1)}
    assert bank.send("coverage", school.caller("author"), resource=paper).status_code == 404

    env = environment(tmp_path / "home", **addresses)
    printed = lessontag(env, "coverage", "motion", "--resource", paper).stdout
    assert "    Speed: 2 (questions 1, 2)\n" in printed
    assert f"  Echoes: missed\n    try #{lesson} Bats\n" in printed
    assert (
        "  part of      Moving\n  depends on   Distance (1 in common)\n"
        in lessontag(env, "graph", "motion", "--point", "rapidity").stdout
    )
    assert "      2      Speed\n" in lessontag(env, "graph", "motion").stdout
    done = lessontag(env, "graph", "motion", "--json", "--neo4j", tmp_path / "out")
    assert json.loads(done.stdout) == bank.get("graph")
    assert "motion:speed,motion,speed,Speed,2,Point\n" in (tmp_path / "out/nodes.csv").read_text()


def test_an_uploaded_paper_is_reported_by_its_own_questions(bank, school):
    text = (
        "Physics test\n1. A car goes 90 km in two hours. What is its average speed?\n"
        "2. Why are echoes heard in a cave?\n3. Why are there no echoes in an open field?"
    )
    paper = school.admin.add_file(text.encode(), "test.txt", curriculum="motion", split="true")
    school.work()
    questions = {line["id"]: line["questions"] for line in bank.get("coverage", resource=paper)["nodes"]}
    for question in questions["echo"]:
        assert "echoes" in school.admin.send("GET", f"/{question['id']}/file").text
    assert [question["number"] for question in questions["echo"]] == ["2", "3"]
    assert bank.counts()["echo"] == 2
