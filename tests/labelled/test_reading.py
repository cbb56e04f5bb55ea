from datetime import datetime
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.curriculum.grades import read_grade, read_years
from lessontag.errors import InvalidError, UnreadableError
from lessontag.reading.document import tidy
from lessontag.reading.formats import read_document
from lessontag.tagging.labelled.reading import read_labelled
from lessontag.tagging.records import is_records_file
from tests import documents
from tests.workbooks import delimited, ods, xls, xlsx

RU, ZH, EN = "Найдите силу тока в цепи.", "求小车的平均速度。", "Find the current in the circuit."
BANK = [
    ["Банк заданий по физике"],
    ["№", "ЗАДАНИЕ", "А", "Б", "Ответ", "Предмет", "Класс", "Тема", "Тема"],
    [1, RU, "1 А", "2 А", "Б", "Физика", "7-9", "Закон Ома\nСила тока", "Напряжение"],
    [""],
    [2, "Из чего состоит клетка?", "", "", "", "биология", 8, "—", ""],
]


def text_of(path):
    return read_document(path.read_bytes(), path.name).text


@pytest.fixture
def read(tmp_path):
    def read(data, name="table", encoding=None):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read_labelled(tmp_path / name, text_of, encoding)

    return read


def labels(records):
    return [(record.subject, str(record.ages or record.audience), record.points) for record in records]


@pytest.mark.parametrize(
    "save",
    [
        delimited,
        partial(delimited, separator=";", encoding="cp1251"),
        partial(delimited, separator="\t"),
        xlsx,
        xls,
        ods,
    ],
)
def test_every_kind_of_table_gives_the_same_records(read, save):
    records = read(save(BANK))
    assert labels(records) == [("physics", "13-16", ("Закон Ома\nСила тока", "Напряжение")), ("biology", "14-15", None)]
    assert records[0].text == f"{RU}\nА. 1 А\nБ. 2 А"
    assert records == read(delimited(BANK))


@pytest.mark.parametrize(
    ("heading", "cell", "text", "ages"),
    [
        ("年级", "8", EN, "13-14"),
        ("年级", "八", ZH, "13-14"),
        ("适用年级", "八年级上册", ZH, "13-14"),
        ("年级", "10-12年级", ZH, "15-18"),
        ("年级", "高一", ZH, "15-16"),
        ("年级", "7月9日", ZH, "12-15"),
        ("学段", "初中", ZH, "12-15"),
        ("Класс", "8Б", RU, "14-15"),
        ("Класс", "7, 8, 9", RU, "13-16"),
        ("Класс", "VIII", RU, "14-15"),
        ("Класс", "07.сен", RU, "13-16"),
        ("Класс", datetime(2026, 9, 7), RU, "13-16"),
        ("Класс", "13-14 лет", RU, "13-14"),
        ("Grade", 8, RU, "14-15"),
        ("Grade", "8th", EN, "13-14"),
        ("Year", 8, EN, "12-13"),
        ("Year", 2019, EN, "None"),
        ("Year group", "Year 9", EN, "13-14"),
        ("Key Stage", 3, EN, "11-14"),
        ("Level", "hard", EN, "None"),
        ("Age", 8, EN, "8-8"),
        ("Age (years)", datetime(2026, 7, 9), EN, "7-9"),
        ("Age", datetime(2014, 11, 1), EN, "11-14"),
        ("Возраст", "от 7 до 9 лет", RU, "7-9"),
        ("Возраст", "8 класс", RU, "14-15"),
        ("年龄", "１８岁以上", ZH, "18+"),
        ("Аудитория", "Взрослые", RU, "adult"),
        ("Label", "children", EN, "children"),
    ],
)
def test_grades_and_ages_as_teachers_write_them(read, heading, cell, text, ages):
    assert labels(read(xlsx([["Text", heading], [text, cell]]))) == [(None, ages, None)]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("text,класс\nТок,8\nСила,14", "Row 3: '14' under 'класс' is not a school grade"),
        ("text,age\nCells,9-7", "Row 2: '9-7' is not an age"),
        ("text,age,year\nCells,7,Year 11", "Row 2: it states two ages"),
        ("text,subject\n,physics", "Row 2: it has a label but no text"),
        ("text,subject\nCells,physics\nCells,biology", r"Row 3: the subject is biology, .* physics \(Row 2\)"),
        ("id,text,subject\nq,Cells,biology\nq,Force,physics", "Row 3: the id 'q' is already used"),
        ("text,colour\nCells,red", "needs a header row"),
        ("text,subject\n", "no texts"),
        ("<records><record><text>Cells</record></records>", "The XML cannot be read: mismatched tag: line 1"),
        ("<records><record subject='physics'/></records>", "Record 1: it has a label but no text"),
    ],
)
def test_a_fault_is_named_with_its_row(read, table, message):
    with pytest.raises(InvalidError, match=message):
        read(table)


def test_a_merged_cell_labels_each_of_its_rows(read):
    rows = [["Text", "Subject"], [RU, ("Физика",)], [EN, None], [ZH, ""]]
    assert [record.subject for record in read(ods(rows))] == ["physics", "physics", None]


def test_row_numbers_are_not_ids_and_a_repeated_text_is_one_record(read):
    first = read(f"id,题目,知识点\n1,{ZH},速度\nid,题目,知识点\n2,{ZH},路程")
    second = read(f"id,text,topic\n1,{EN},Current\n2,{ZH},速度")
    assert labels(first) == [(None, "None", ("速度", "路程"))]
    assert [record.id == first[0].id for record in second] == [False, True]
    assert read(f"id,text,topic\n5071,{EN},Current")[0].id == "5071"


def test_sheets_chapters_and_stages_label_their_rows(read):
    sheets = {"物理": [["题干", "章", "知识点"], [ZH, "机械运动", "速度"]], "8 класс": [["Текст", "Тема"], [RU, "Ток"]]}
    assert labels(read(xlsx([["题目", "学科"], ["什么是细胞？", "初中生物"]], **sheets))) == [
        ("biology", "12-15", None),
        ("physics", "None", ("机械运动 > 速度",)),
        (None, "14-15", ("Ток",)),
    ]


def test_a_records_file_may_give_its_points_as_one_string(read):
    lines = '{"id": 1, "text": "a", "points": "速度；路程"}\n{"id": 2, "text": "b", "points": [7], "filename": 3}'
    assert [record.points for record in read(lines.encode("gbk"), "r.jsonl", "gbk")] == [("速度；路程",), ("7",)]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_xml_records_take_elements_or_attributes(read, encoding):
    xml = f"""<?xml version="1.0" encoding="{encoding}"?><!-- exported --><records>
    <record id="q1" subject="物理"><题目>{ZH}</题目><年级>8</年级>
    <points><point>速度</point><point id="p2"/></points></record>
    <record text="{EN}" topic="Current"><age min="11" max="14"/></record></records>"""
    records = read(xml.encode(encoding), "r.xml")
    assert labels(records) == [("physics", "13-14", ("速度", "p2")), (None, "11-14", ("Current",))]
    assert (records[0].id, records[1].text) == ("q1", EN)


def test_other_xml_is_left_to_the_document_readers(tmp_path):
    (tmp_path / "quiz.xml").write_text("<quiz><records><record/></records></quiz>")
    assert not is_records_file(tmp_path / "quiz.xml")


def test_entities_reach_nothing_outside_the_file(read, tmp_path):
    (other := tmp_path / "other.txt").write_text("outside")
    outside = f'<!ENTITY e9 SYSTEM "{other.as_uri()}">'
    swelling = '<!ENTITY e0 "0123456789">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities, message in ((outside, "undefined entity"), (swelling, "amplification")):
        with pytest.raises(InvalidError, match=message):
            read(f"<!DOCTYPE records [{entities}]><records><record><text>&e9;</text></record></records>")


def test_folders_and_file_names_label_texts_in_any_order(tmp_path):
    expected = {
        "physics/8 класс/Закон Ома/a.docx": ("physics", "14-15", ("Закон Ома",)),
        "Электричество/Закон Ома/Физика 8 класс/b.txt": ("physics", "14-15", ("Электричество > Закон Ома",)),
        "八年级上册物理/平均速度 (2).txt": ("physics", "13-14", ("平均速度",)),
        "ages 7-9/biology_001.txt": ("biology", "7-9", None),
        "Year 9.txt": (None, "13-14", None),
        "взрослые/text12.txt": (None, "adult", None),
    }
    for name in (*expected, "physics/.DS_Store"):
        (file := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(documents.word(name) if name.endswith("docx") else name.encode())
    records = read_labelled(tmp_path, text_of)
    assert dict(zip((record.text for record in records), labels(records), strict=True)) == expected
    (tmp_path / "empty.txt").touch()
    with pytest.raises(UnreadableError, match=r"empty\.txt: The file is empty"):
        read_labelled(tmp_path, text_of)
    (tmp_path / "7-9").mkdir()
    (tmp_path / "empty.txt").rename(tmp_path / "7-9/a.txt")
    with pytest.raises(InvalidError, match="'7-9' could be grades or years"):
        read_labelled(tmp_path, text_of)


@given(st.text("0123456789-–,./+ 八年级岁月日классixv", max_size=10), st.sampled_from(["year", "класс", "年级", "ks"]))
def test_any_cell_gives_ages_or_a_named_fault(cell, heading):
    for reading in (partial(read_years, cell), partial(read_grade, cell, heading, "en")):
        try:
            ages = reading()
        except InvalidError as error:
            assert f"'{cell}'" in str(error)
        else:
            assert ages is None or 0 <= ages.min <= ages.end


@given(text=st.text('aя速 ,;\t\n"', max_size=30), separator=st.sampled_from(",;\t"))
def test_any_text_survives_a_table(tmp_path_factory, text, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(delimited([["Question", "Subject"], [f"Q{text}", "Maths"]], separator))
    assert [(r.text, r.subject) for r in read_labelled(path, text_of, "utf-8")] == [(tidy(f"Q{text}"), "mathematics")]
