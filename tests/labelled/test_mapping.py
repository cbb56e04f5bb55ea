import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.errors import InvalidError, TooLargeError
from lessontag.tagging.labelled.mapping import MOST_ROWS, read_mapped
from tests.workbooks import delimited, ods, xlsx

ROWS = [["1", "Найдите силу тока, если цепь замкнута.", "Физика", "8"], ["2", "Решите уравнение.", "Алгебра", "7"]]
HEADINGS = ["п/п", "Что спрашиваем", "Курс", "Курс"]
RECORDS = [(ROWS[0][1], "physics", 14), (ROWS[1][1], "mathematics", 13)]


def with_grade(data, **options):
    """As a person would: see the guess, then say what the last column is."""
    found = read_mapped(data, {read_mapped(data, {}, **options).columns[-1].key: "grade"}, **options)
    return [(record.text, record.subject, record.age_min) for record in found.records]


@pytest.mark.parametrize(
    "write", [xlsx, ods, delimited, lambda rows: delimited(rows, ";"), lambda rows: delimited(rows, "\t")]
)
def test_unknown_and_repeated_headings_under_a_title_or_none_at_all(write):
    assert with_grade(write([["Составитель:", "Иванова"], [], HEADINGS, *ROWS])) == RECORDS
    assert with_grade(write(ROWS), headings_in=0) == RECORDS


def test_a_choice_overrules_a_known_heading_on_every_sheet():
    book = xlsx(
        [["Question", "Topic"], ["Why?", "Physics"]],
        More=[["Topic", "Question"], ["History", "When?"]],
        Notes=[["Read me"], ["x"]],
    )
    found = read_mapped(book, {read_mapped(book, {}).columns[1].key: "subject"})
    assert [(each.text, each.subject, each.points) for each in found.records] == [
        ("Why?", "physics", None),
        ("When?", "history", None),
    ]
    assert found.skipped_sheets == ["Notes"]


def test_faulty_rows_are_listed_and_the_rest_are_read():
    found = read_mapped(b"Text,Age\nA,9\nB,soon\n,9\nC,9,more\nD,10\n", {})
    assert ([each.text for each in found.records], [each.place.number for each in found.faults]) == (
        ["A", "D"],
        [3, 4, 5],
    )


def test_limits_and_a_catalogue_s_own_export_are_refused():
    with pytest.raises(TooLargeError, match="50,000"):
        read_mapped(b"a,b\n" * (MOST_ROWS + 100), {}, encoding="utf-8")
    with pytest.raises(InvalidError, match="export of the catalogue"):
        read_mapped(b"title,subject,subject_status\nA,physics,applied", {})
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "Text", "stray"
    book.save(file := io.BytesIO())
    with pytest.raises(TooLargeError, match="stray cell"):
        read_mapped(file.getvalue(), {})


@given(st.lists(st.text('ab ,;\t"\n题я', max_size=12), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_separators_in_cells_do_not_hide_the_table_s_own(texts, separator):
    rows = [[f"Question {number} {text}.", "Physics"] for number, text in enumerate(texts)]
    found = read_mapped(delimited([["What", "Which"], *rows], separator), {}, encoding="utf-8")
    assert [(each.text.split(), each.subject) for each in found.records] == [
        (row[0].split(), "physics") for row in rows
    ]
