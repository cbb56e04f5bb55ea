import csv
import html
import io
import re
from xml.etree.ElementTree import fromstring

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from lessontag.catalogue import export, search
from lessontag.cli import main
from lessontag.errors import InvalidError, UnavailableError
from lessontag.reading import sheets
from lessontag.tagging.labelled.reading import read_labelled
from lms_adapter.api.schemas import SearchQuery
from tests.lessons import EN, RU, ZH
from tests.school import RESOURCES

FORMATS = list(export.FORMATS)


def cells(data, extension):
    if extension == ".csv":
        return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))
    book = openpyxl.load_workbook(io.BytesIO(data))
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    return [["" if value is None else str(value) for value in row] for sheet in book for row in sheet.values]


def exported(caller, extension=".csv", **query):
    reply = caller.send("GET", f"/export{extension}", query_string=query)
    assert (reply.status_code, reply.mimetype) == (200, export.FORMATS[extension])
    if extension == ".xml":
        return [{child.tag: child.text for child in resource} for resource in fromstring(reply.data)]
    header, *rows = cells(reply.data, extension)
    return [dict(zip(header, row, strict=True)) for row in rows]


def ids(caller, extension=".csv", **query):
    return [int(row["id"]) for row in exported(caller, extension, **query)]


def test_a_row_has_the_details_and_each_label_s_status(school):
    school.import_curriculum("own", "id,parent_id,name\nc,,Motion\na,c,Speed\nb,c,Friction")
    key = school.add(ZH.text, title="=1+1", author="王老师", course="8a")
    confirm = {"age": {"min": 7, "max": 9}, "points": ["own:a"]}
    shown = school.admin.correct(key, confirm=confirm, reject={"points": ["own:b"]})
    failed = school.admin.add_file(b"%PDF-1.4 broken", "broken.pdf")
    school.work()
    for extension, title in ((".csv", "'=1+1"), (".xlsx", "=1+1")):
        row, broken = exported(school.admin, extension)
        assert (row["title"], row["author"], row["course"], row["status"]) == (title, "王老师", "8a", "tagged")
        assert (row["subject"], row["subject_status"]) == (shown["subject"]["id"], shown["subject"]["status"])
        assert (row["age_min"], row["age_max"], row["age_status"]) == ("7", "9", "confirmed")
        assert (row["confirmed_points"], row["rejected_points"]) == ("Motion > Speed", "Motion > Friction")
        assert "own:a" in row["sure_point_ids"]
        assert "own:b" not in row["sure_point_ids"]
        assert (broken["status"], broken["error"]) == ("failed", school.admin.read(failed)["error"])
        assert "text" not in row
    resource = fromstring(school.admin.send("GET", "/export.xml").data)[0]
    assert (resource.findtext("title"), resource.find("age").get("status")) == ("=1+1", "confirmed")
    points = {point.text: point.get("status") for point in resource.iter("point")}
    assert points.items() >= {("Motion > Speed", "confirmed"), ("Motion > Friction", "rejected")}


def test_an_export_is_the_search_without_its_cap_and_has_only_what_the_caller_sees(school, monkeypatch):
    monkeypatch.setattr(export, "_BATCH", 2)
    keys = [school.admin.add(lesson.text, course=course) for lesson in (ZH, RU, EN) for course in ("a", "b")]
    paper = school.add("\n".join(f"{n}. What is the speed after {n} s?" for n in (1, 2, 3)), title="Test", split=True)
    for query in ({"q": "speed"}, {"language": "ru"}, {"age": "5-18"}, {"age": "5-18", "age_status": "suggested"}):
        assert sorted(ids(school.admin, **query)) == sorted(school.admin.found(**query))
    assert ids(school.admin, q="speed") == school.admin.found(q="speed")
    parts = exported(school.admin, parent=paper)
    assert [(row["number"], row["parent_title"]) for row in parts] == [(n, "Test") for n in "123"]
    monkeypatch.setattr(search, "MOST_COUNTED", 2)
    author = school.caller("author", courses=["a"])
    for extension in FORMATS:
        assert ids(school.admin, extension, limit=1) == [*keys, paper, *(int(row["id"]) for row in parts)]
        assert ids(author, extension, kind="document") == keys[::2]
        assert ids(school.caller("lms", "other"), extension) == []
    for query in ("age=old", "subjet=physics", "age=7&age=8"):
        assert school.admin.send("GET", f"/export.csv?{query}").status_code == 422
    assert school.app.test_client().get(f"{RESOURCES}/export.csv").status_code == 401

    page = school.admin.send("GET", base="/?language=ru&course=b").text
    link = html.unescape(re.search(r'href="([^"]*)">CSV', page)[1])
    assert [row[0] for row in cells(school.admin.send("GET", base=link).data, ".csv")[1:]] == [str(keys[3])]


def test_a_long_text_is_cut_to_a_cell_and_whole_in_xml_and_no_export_trains(school, tmp_path):
    text = "Speed is distance over time. " * 1200 + "The end."
    school.add(text, title="Topic 1")
    for extension in FORMATS:
        (row,) = exported(school.admin, extension, texts=True)
        assert row["text"] == (text if extension == ".xml" else f"{text[:32760]}… [cut]")
        for texts in (True, False):
            path = tmp_path / f"a{extension}"
            path.write_bytes(school.admin.send("GET", f"/export{extension}?texts={texts}").data)
            is_table = texts and extension != ".xml"
            with pytest.raises(InvalidError, match="an export of the catalogue" if is_table else "needs a header"):
                read_labelled(path, str)


def test_a_slow_client_holds_no_connection_and_misses_what_is_deleted_meanwhile(school, monkeypatch):
    monkeypatch.setattr(export, "_BATCH", 1)
    monkeypatch.setattr(sheets, "CHUNK", 1)
    keys = [school.admin.add(f"Lesson {number}") for number in range(3)]
    headers = {"Authorization": f"Bearer {school.admin.key}"}
    with school.app.test_client().get(f"{RESOURCES}/export.csv", headers=headers) as reply:
        data = b"".join(next(reply.response) for _ in range(3))
        assert school.catalogue.database.engine.pool.checkedout() == 0
        school.admin.send("DELETE", f"/{keys[1]}")
        data += b"".join(reply.response)
    assert [int(row[0]) for row in cells(data, ".csv")[1:]] == keys[::2]


def test_the_command_has_every_filter_and_keeps_an_older_file_when_it_fails(school, tmp_path, monkeypatch):
    options = {option.name for option in main.commands["export"].params}
    assert options == SearchQuery.model_fields.keys() - {"limit", "cursor", "explain", "uploads_first"} | {
        "file",
        "texts",
    }
    settings, path = school.catalogue.settings, tmp_path / "out" / "a.CSV"
    runner = CliRunner(env={"LESSONTAG_HOME": str(settings.home), "LESSONTAG_DATABASE_URL": settings.database_url})
    for lesson in (ZH, RU):
        school.add(lesson.text)
    assert "a.CSV was not written: No such file" in runner.invoke(main, ["export", str(path)]).output
    path.parent.mkdir()
    assert "Wrote 1 resource to" in runner.invoke(main, ["export", str(path), "--language", "ru", "--texts"]).output
    assert cells(before := path.read_bytes(), ".csv")[1][-1] == RU.text.strip()
    assert ".csv, .xlsx, .xml" in runner.invoke(main, ["export", str(path.with_suffix(".pdf"))]).output
    assert "kind: Input should be" in runner.invoke(main, ["export", str(path), "--kind", "book"]).output

    def cut_off(*_):
        raise UnavailableError("The database has gone.")

    monkeypatch.setattr(export, "load_resources", cut_off)
    assert runner.invoke(main, ["export", str(path)]).exit_code == 1
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


@given(st.text("=+-@\t\r\n'\",;1a速\x00\x0b\uffff\ud800😀", min_size=1, max_size=6))
def test_no_text_is_a_formula_or_is_lost_in_csv(text):
    ((cell,),) = cells(sheets.write_sheet([[text]], ".csv"), ".csv")
    assert cell[0] not in "=+-@\t\r"
    assert sheets.writable(text) in (cell, cell.removeprefix("'"))


def test_a_workbook_keeps_text_as_text_within_excel_s_limits(monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 4)
    texts = ["=1+1", "{=A1}", "@a", "1.10", "a\x0b\uffff", "😀" * 20_000]
    found = cells(sheets.write_sheet([["=title"], *([text] for text in texts)], ".xlsx"), ".xlsx")
    expected = ["=title", *texts[:3], "=title", "1.10", "a\ufffd\ufffd", "😀" * 16_380 + "… [cut]"]
    assert [cell for (cell,) in found] == expected
