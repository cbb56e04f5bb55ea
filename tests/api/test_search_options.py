import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.catalogue import bulk, search
from lessontag.catalogue.accounts import built_in_actor
from lessontag.catalogue.filters import Filters
from lessontag.catalogue.listing import list_results
from lessontag.language.exact import patterns
from lessontag.language.query import split_grade
from tests import documents, papers
from tests.api.test_export import ids as exported
from tests.api.test_search import aged, pages
from tests.lessons import EN, RU, ZH

PAPER = "\n".join(f"{n}. What is the speed after {n} s?" for n in range(1, 10))


def marked(item):
    return [item["snippet"]["text"][start:end] for start, end in item["snippet"]["highlights"]]


@pytest.mark.parametrize(
    ("typed", "rest", "grade"),
    [
        ("fractions Year 8", "fractions", "Year 8"),
        ("八年级浮力", "浮力", "八年级"),
        ("高一 函数", "函数", "高一"),
        ("дроби, 8 класс", "дроби", "8 класс"),
        ("для 8-го класса", "", "8-го класса"),
        ("KS3 Year 8 cells", "cells", "Year 8"),
        ("GCSE cells", "GCSE cells", None),
        ("高考 函数", "高考 函数", None),
        ("the year 1918", "the year 1918", None),
        ("2 класс опасности", "2 класс опасности", None),
    ],
)
def test_a_grade_is_told_from_the_words(typed, rest, grade):
    assert split_grade(typed) == (rest, grade)


@given(st.text("aZё Ж速度,.\\[]^-&|~'’(1ß\n", min_size=1, max_size=12).filter(str.strip), st.booleans())
def test_any_phrase_finds_itself(phrase, match_case):
    (pattern,) = patterns(phrase, is_phrase=True, match_case=match_case)
    assert re.search(pattern, f"x {phrase} y")[0] == phrase.strip()


def test_a_grade_leaves_out_the_grades_beside_it_and_a_year_is_the_upload_s_unless_given(school):
    _, year8, _, wide = (aged(school, *ages) for ages in ((11, 12), (12, 13), (13, 14), (11, 14)))
    assert school.admin.found(grade="Year 8") == [wide, year8]
    assert school.admin.found(q="tangent Year 8", grade_in_q=True) == [wide, year8]
    assert school.admin.found(q="tangent Year 8") == []
    assert "not a school grade" in school.admin.send("GET", "?grade=8").json["detail"]

    paper = school.add(PAPER, split=True, year=2019, external_id="p")
    school.add(f"{PAPER}\n10. Why?", external_id="p")
    this_year = school.admin.read(wide)["created_at"][:4]
    assert school.admin.search()["facets"]["year"] == {"2019": 11, this_year: 4}
    assert exported(school.admin, year=2019)[0] == paper


def test_a_phrase_and_its_case_are_checked_against_the_stored_text(school):
    add = school.admin.add
    cell = add(f"{'Some filler here. ' * 4000}The Cell\nwall is Newton’s.", title="Studies of plants")
    wall = add("A wall of a cell. Excellent cell walls, it seems: x += 1 [a-z].", author="IT Office")
    zh, ru = add("植物合成分\n子需要能量，对吗"), add("Ёжик живёт в лесу.", title="Строение клетки")
    school.work()
    exact, case, title = {"exact": True}, {"match_case": True}, {"fields": "title"}
    for query, options, expected in [
        ("cell wall", {}, {cell, wall}),
        ("cell wall", exact, {cell}),
        ("cell wall", exact | case, set()),
        ("wall Cell", case, {cell}),
        ("is newton's", exact, {cell}),
        ("IT", case, {wall}),
        ("IT", case | {"fields": "text,title"}, set()),
        ("+= 1 [a-z]", exact, {wall}),
        ("+=", exact, {wall}),
        ("c.ll", exact, set()),
        ("成分子需要能量,对", exact, {zh}),
        ("能量需要", exact, set()),
        ("ЕЖИК живет", exact, {ru}),
        ("ежик", case, set()),
        ("клетка", title, {ru}),
        ("лес", title, set()),
        ("plant study", title, {cell}),
        ("some filler here. " * 27, exact, {cell}),
    ]:
        assert set(school.admin.found(q=query, **options)) == expected, (query, options)
    assert [marked(item) for item in school.admin.search(q="cell wall", exact=True)["items"]] == [["Cell wall"]]
    assert exported(school.admin, q="cell wall", exact=True) == [cell]
    assert "fields" in school.admin.send("GET", "?fields=body").json["detail"]


def test_copies_collapse_among_what_the_caller_sees_and_each_count_is_what_its_filter_finds(school):
    admin, author = school.admin, school.caller("author", courses=["a"])
    first, other = admin.add(ZH.text, course="a", year=2020), admin.add(RU.text)
    file = admin.add_file(ZH.text.replace("\n", "\r\n\r\n").encode(), "copy.txt", course="a")
    hidden = admin.add(ZH.text, course="b")
    packages = [admin.add_file(documents.zipped({"a.txt": text}), "c.zip", course="b") for text in ("One", "Two")]
    broken = [admin.add_file(b"%PDF-1.4", "a.pdf", course="b") for _ in range(2)]
    school.work()
    page = author.search(collapse=True)
    assert ([(item["id"], item["copies"]) for item in page["items"]], page["total"]) == ([(file, 1), (other, 0)], 2)
    assert (author.found(copies_of=file), author.found(copies_of=hidden)) == ([file, first], [])
    assert (author.search()["total"], exported(author, collapse=True)) == (3, [other, file])
    assert set(admin.found(collapse=True)) >= {hidden, *packages, *broken}
    for name, counts in admin.search(collapse=True)["facets"].items():
        assert {value: admin.search(collapse=True, **{name: value})["total"] for value in counts} == counts
    admin.add(EN.text, external_id="x", course="a"), admin.add(RU.text, external_id="x")
    assert len(author.found(copies_of=other)) == 2


def test_parts_follow_the_uploads_and_paging_is_the_same_past_the_cap(school, monkeypatch):
    lessons = [school.admin.add(f"Speed lesson {number % 9 if number < 20 else 0}") for number in range(40)]
    exams = [school.add(f"{PAPER}\n10. Why is it {word}?", split=True) for word in ("red", "blue")]
    older, newer = (school.admin.found(parent=paper) for paper in exams)
    everything = [*exams[::-1], *lessons[::-1], *newer, *older]
    distinct = [*exams[::-1], lessons[-1], *(lessons[n] for n in (19, 17, 16, 15, 14, 13, 12, 11)), *newer, older[-1]]
    assert pages(school, q="speed", collapse=True) == school.admin.found(q="speed", collapse=True, limit=200)
    for most in (100, 50, 5):
        monkeypatch.setattr(search, "MOST_COUNTED", most)
        assert pages(school, uploads_first=True) == everything
        assert pages(school, uploads_first=True, collapse=True) == distinct
        assert pages(school, collapse=True) == sorted(distinct, reverse=True)
        first = school.admin.search(uploads_first=True, collapse=True, limit=4)["items"]
        assert [item["copies"] for item in first] == [0, 0, 22, 2]


def test_an_empty_result_says_why_from_what_the_caller_sees(school):
    school.add(EN.text), school.add(ZH.text), school.add("A secret volcano", course="b")
    author = school.caller("author", courses=["a"])
    school.admin.add("Waiting"), school.admin.add("Waiting unseen", course="b")

    def why(**query):
        found = author.search(explain=True, **query)["why_empty"]
        assert found["waiting"] == 1
        return found["unknown_words"], [(way["without"], way["q"], way["total"]) for way in found["ways_out"]]

    assert why(q="Volcano tangent") == (["Volcano"], [("words", "tangent", 1)])
    assert why(q="tangent", language="zh") == ([], [("language", "tangent", 1)])
    assert why(q="rule chain", exact=True) == ([], [("advanced", "rule chain", 1)])
    assert why(q="tangent 参照物") == ([], [("words", "参照物", 1), ("words", "tangent", 1)])
    assert why(q="volcano", language="zh") == (["volcano"], [("q", "", 1)])
    assert author.search(q="volcano")["why_empty"] is None


def test_a_card_does_not_repeat_its_title(school):
    school.add(papers.EN, title="Mock paper")
    wanted = search.Search("score", Filters(kind="question"))
    cards = list_results(school.catalogue, school.do(built_in_actor, "local"), wanted).cards
    shown = {card.resource.number: card for card in cards}["A.4"]
    assert (shown.parent_title, shown.title.text[-24:]) == ("Mock paper", "bability that the score…")
    assert "quiz. … is even?" in shown.snippet.text
    assert [shown.snippet.text[start:end] for start, end in shown.snippet.highlights] == ["scored"]


def test_a_selection_changes_what_it_may_and_reports_the_rest(school, monkeypatch):
    admin, author = school.admin, school.caller("author", courses=["a"])
    own, copy = author.add(EN.text, course="a"), author.add(EN.text, course="a")
    theirs, hidden = admin.add(RU.text, title="Theirs"), admin.add(EN.text, course="b", title="Secret")
    paper = author.add(PAPER, course="a", split=True)
    school.work()
    question = admin.found(parent=paper)[0]

    def post(query="", **form):
        return author.send("POST", f"/selection{query}", base="", data=form)

    report = post(action="relabel", subject="history", age="Year 8", id=[copy, theirs, hidden]).text
    assert ("Resources changed: 2" in report, "Theirs" in report, "Secret" in report) == (True, True, False)
    assert admin.found(subject="history", grade="Year 8") == [copy, own]
    assert "select the paper" in post(action="share", id=[question]).text
    late = author.add("Uploaded since the page was shown", course="a")
    assert post("?course=a", action="share", all=late - 1).status_code == 303
    assert [admin.read(key)["shared"] for key in (own, question, late, hidden)] == [True, True, False, False]
    assert "Secret" not in (table := post(action=".csv", id=[theirs, hidden]).text)
    assert "Theirs" in table
    for form, cause in [({}, "Choose a subject"), ({"age": "soon"}, "not an age"), ({"add": "a:b"}, "no curriculum")]:
        assert cause in post(action="relabel", id=[own], **form).text
    monkeypatch.setattr(bulk, "MOST_CHANGED", 3)
    assert "Up to 3 resources" in post(action="unshare", all=late).text
    assert admin.read(own)["shared"]
