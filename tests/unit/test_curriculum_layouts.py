import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.ages import AgeRange
from lessontag.curriculum.changes import reconcile
from lessontag.curriculum.exporting import export_curriculum
from lessontag.curriculum.importing import read_curriculum
from lessontag.curriculum.national import built_in
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError
from lessontag.reading.tables import read_table
from tests import documents

EMPTY = Curriculum("a", ())
PATHS = [
    "Motion",
    "Motion > Speed",
    "Motion > Speed > Average speed",
    "Motion > Speed > Units",
    "Motion > Graphs",
    "Motion > Graphs > Gradient",
    "Light",
    "Light > Shadows",
]
OUTLINE = "Motion\n  Speed\n    Average speed\n    Units\n  Graphs\n    Gradient\nLight\n  Shadows\n"
COLUMNS = "Chapter,Section,Point\nMotion,Speed,Average speed\n,,Units\n,Graphs,Gradient\nLight,,Shadows\n"


def imported(content, filename="a.txt", before=EMPTY):
    data = content.encode() if isinstance(content, str) else content
    return reconcile(before, read_curriculum(data, "a", filename=filename))


def ids(curriculum):
    return {" > ".join((*curriculum.path(p), p.name)): p.id for p in curriculum.points if not p.retired}


def workbook(*sheets, merged=()):
    book = openpyxl.Workbook()
    book.active.append(["Notes on how to fill this in"])
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "filename"),
    [
        (COLUMNS, "a.csv"),
        (COLUMNS.replace(",", "\t"), "a.txt"),
        (COLUMNS.replace("Chapter,Section,Point", "八年级\n\n章,节,知识点"), "a.csv"),
        (COLUMNS.replace("Chapter,Section,Point", "Раздел,Тема,Понятие").replace(",", ";"), "a.csv"),
        (COLUMNS.replace(",,Units\n,", "Motion,Speed,Units\nMotion,"), "a.csv"),
        ("Level 1,Level 2,Level 3\nMotion\n,Speed\n,,Average speed\n,,Units\n,Graphs\n,,Gradient\nLight\n,Shadows", ""),
        (
            workbook([["Physics"], [], *(r.split(",") for r in COLUMNS.splitlines())], merged=["A4:A6", "B4:B5"]),
            "a.xlsx",
        ),
        ("\n".join(",".join(row.split(",")[::-1]) for row in COLUMNS.splitlines()), "a.csv"),
        (f"```csv\n{COLUMNS}```", "a.csv"),
        (OUTLINE, "a.txt"),
        (OUTLINE.replace("  ", "\t").replace("\n", "\r\n\r\n"), "a.txt"),
        (OUTLINE.replace("  ", "\u3000"), "a.txt"),
        ("# Motion\n## Speed\n- Average speed\n- Units\n## Graphs\n* Gradient\n# Light\nShadows", "a.md"),
    ],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_every_layout_gives_the_same_tree(content, filename):
    assert list(ids(imported(content, filename)[0])) == PATHS


def test_a_row_s_details_go_to_its_narrowest_entry_and_a_merged_subject_to_the_chapter():
    rows = [
        ["学科", "编号", "章", "知识点", "别名", "年龄"],
        ["物理", 101, "运动", "速度", "速率|快慢", "13-14"],
        [None, 102, None, "路程"],
    ]
    curriculum, _ = imported(workbook(rows, merged=["A2:A3", "C2:C3"]), "a.xlsx")
    assert curriculum.points[1:] == (
        Point("101", "p1", "速度", ("速率", "快慢"), (), "physics", AgeRange(13, 14)),
        Point("102", "p1", "路程", subject="physics"),
    )


@pytest.mark.parametrize(
    ("content", "filename", "cause"),
    [
        ("Chapter,Point,id\nA,B,1\n,C,1", "a.csv", "Row 3.*already used in row 2"),
        ("Chapter,Point,Aliases\nA,B\n,,stray", "a.csv", "Row 3.*all empty"),
        (workbook(*[[[], ["id", "parent_id", "name"], [1, None, "A"]]] * 2), "a.xlsx", "Row 3 of 'Sheet2'.*already"),
        ("Heading,Item\nA,B", "a.csv", "header"),
        (documents.word("Motion"), "a.xlsx", "not a spreadsheet"),
        (workbook([["id"]])[:500], "a.xlsx", "damaged"),
        ("\n \n", "a.txt", "from 1 to"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_fault_is_refused_with_its_place(content, filename, cause):
    with pytest.raises(InvalidError, match=cause):
        imported(content, filename)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Motion", "Motion", []),
        ("Motion", "Kinematics", ["renamed"]),
        ("Units", "Units used", ["renamed"]),
        ("Units", "Metres per second | Units", ["renamed"]),
        ("Light", "Chapter 2. Light", ["renamed"]),
        ("Average speed", "Avarage speed", ["renamed"]),
        ("Gradient", "Gradient | slope", ["edited"]),
        ("    Units\n  Graphs\n", "  Graphs\n    Units\n", ["moved"]),
        ("Motion", "Sound\n  Pitch\nMotion", ["added", "added"]),
        ("Units", "Friction", ["added", "retired"]),
    ],
)
def test_ids_follow_their_points_through_an_edited_outline(old, new, expected):
    before, _ = imported(OUTLINE)
    after, changes = imported(OUTLINE.replace(old, new), before=before)
    assert [change.kind for change in changes] == expected
    assert len(after.points) == len(before.points) + expected.count("added")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Newton's first law", "Newton's third law"),
        ("牛顿第一定律", "牛顿第二定律"),
        ("Mitosis", "Meiosis"),
        ("Organic compounds", "Inorganic compounds"),
        ("Afferent nerves", "Efferent nerves"),
        ("World War I", "World War II"),
    ],
)
def test_a_like_sounding_point_does_not_inherit_another_s_labels(old, new):
    before, _ = imported(f"Chapter\n  {old}")
    assert [change.kind for change in imported(f"Chapter\n  {new}", before=before)[1]] == ["added", "retired"]


def test_a_retired_id_goes_back_only_to_its_own_point():
    first, _ = imported("A\n  Speed\n  Friction")
    second, _ = imported("A\n  Speed", before=first)
    third, _ = imported("A\n  Speed\n  Levers\n  Friction", before=second)
    assert ids(third) == {"A": "p1", "A > Speed": "p2", "A > Levers": "p4", "A > Friction": "p3"}


@st.composite
def outlines(draw):
    lines, depth = [], -1
    for name in draw(
        st.lists(st.sampled_from(["=1+1", "'=x", "-a", "ёж", "速度", 'a, "b"; c', "1.10", "A", "B"]), min_size=1)
    ):
        depth = draw(st.integers(0, min(depth + 1, 5)))
        lines.append(f"{'  ' * depth}- {name}")
    return "\n".join(lines)


@given(outlines(), outlines(), st.sampled_from(["a.csv", "a.xlsx", "a.md"]))
def test_any_import_over_any_other_is_a_tree_that_exports_and_imports_unchanged(one, other, filename):
    after, _ = imported(other, before=imported(one)[0])
    assert len(after.by_id) == len(after.points)
    assert ids(after).keys() == ids(imported(other)[0]).keys()
    assert imported(export_curriculum(after, filename), filename, before=after)[1] == []


@pytest.mark.parametrize("filename", ["a.csv", "a.xlsx"])
def test_a_built_in_curriculum_exports_whole(filename):
    curriculum = built_in("russia-physics")
    assert imported(export_curriculum(curriculum, filename), filename)[0].points == curriculum.points


def test_an_exported_name_is_never_a_formula():
    curriculum, _ = imported("=1+1")
    assert b",'=1+1," in export_curriculum(curriculum, "a.csv")
    cell = openpyxl.load_workbook(io.BytesIO(export_curriculum(curriculum, "a.xlsx"))).active["C2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_numbering_gives_the_levels_and_markdown_marks_are_not_names():
    curriculum, _ = imported("1. Motion\n1.1 **Speed**\n1.1.1 Units\n1.2 Friction\n2. Energy\n  - [ ] Work")
    assert [(*curriculum.path(point), point.name)[-2:] for point in curriculum.points[2:]] == [
        ("1.1 Speed", "1.1.1 Units"),
        ("1. Motion", "1.2 Friction"),
        ("2. Energy",),
        ("2. Energy", "Work"),
    ]


@pytest.mark.parametrize("ages", ["13-14岁", "13~14", "13 to 14 years", "13–14 лет"])
def test_a_teacher_s_plan_with_ages_as_typed(ages):
    curriculum, _ = imported(f"№;Раздел;Тема урока;Часы;Возраст\n1;Механика;Скорость;2;{ages}", "a.csv")
    assert (curriculum.points[1].name, curriculum.points[1].ages) == ("Скорость", AgeRange(13, 14))


def test_a_heading_typed_in_another_case_is_the_same_heading_but_a_point_is_not():
    table = "Chapter,Point\nCarbon group,CO\nCARBON GROUP,Co\nＣａｒｂｏｎ  group,Si\n"
    curriculum = read_curriculum(table.encode(), "own")
    assert [(*curriculum.path(point), point.name) for point in curriculum.walk()] == [
        ("Carbon group",),
        *(("Carbon group", name) for name in ("CO", "Co", "Si")),
    ]


def taught(content):
    curriculum, _ = imported(content, "a.csv")
    return [(p.name, p.subject, str(p.ages)) for p in curriculum.points if curriculum.is_leaf(p)]


CHINESE = (
    "教学计划\n\n序号,学科,年级*,章名称,知识点（必填）,课时\n"
    "1,初中物理,八年级上册,运动,速度,2\n2,,,,路程,1\n,,,,小计,3\n3,,7-9,声现象,音调,1\n4,,,,,\n合计,,,,,4课时\n"
)
TRADITIONAL = CHINESE.translate(str.maketrans("学计划号级称识点课时册运动声现调", "學計劃號級稱識點課時冊運動聲現調"))
RUSSIAN = (
    "Планирование\n№ п/п;ПРЕДМЕТ;Класс;Наименование раздела;Тема урока;Кол-во часов\n;Физика;8 класс;;;\n"
    "1;;;Механика;Скорость;2\n;;;;;\n2;;;;Итоговый урок;1\n;;;Механика;Итого по разделу;3 ч.\n"
    "№ п/п;Предмет;Класс;Наименование раздела;Тема урока;Кол-во часов\n3;;7-9;Звук;Тон;1\n;;;ИТОГО:;;4\n"
)


@pytest.mark.parametrize(
    ("table", "encoding", "names", "ages"),
    [
        *((CHINESE, e, "速度 路程 音调".split(), ("13-14", "12-15")) for e in ("utf-8", "gbk", "gb18030", "utf-16")),
        (TRADITIONAL, "big5", "速度 路程 音調".split(), ("13-14", "12-15")),
        *((RUSSIAN, e, ["Скорость", "Итоговый урок", "Тон"], ("14-15", "13-16")) for e in ("cp1251", "utf-16")),
    ],
    ids=lambda value: value if len(str(value)) < 9 else "",
)
def test_a_plan_as_a_teacher_saves_it(table, encoding, names, ages):
    assert taught(table.encode(encoding)) == [(n, "physics", a) for n, a in zip(names, (ages[0], *ages), strict=True)]


@pytest.mark.parametrize(
    ("heading", "cell", "name", "ages"),
    [
        ("Grade", "8", "Скорость тела", "14-15"),
        ("Grade", "8", "平均速度", "13-14"),
        ("Year group", "8", "Speed", "12-13"),
        ("Year", "Y7-Y9", "Speed", "11-14"),
        ("Year", "2026", "Speed", "None"),
        ("Grade", "K", "Speed", "5-6"),
        ("Grade", "7th-8th grade", "Speed", "12-14"),
        ("Key stage", "3", "Speed", "11-14"),
        ("年级", "七年级-八年级", "速度", "12-14"),
        ("年级", "初一至初三", "速度", "12-15"),
        ("年級", "國二", "速度", "13-14"),
        ("学段", "高中", "速度", "15-18"),
        ("Класс", "7, 8 классы", "Сила", "13-15"),
        ("Класс", "с 7 по 9", "Сила", "13-16"),
        ("Класс", "09.июл", "Сила", "13-16"),
        ("Класс", "восьмой", "Сила", "14-15"),
        ("Класс", "—", "Сила", "None"),
        ("Возраст", "7-9", "Сила", "7-9"),
        ("Возраст", "8 класс", "Сила", "14-15"),
    ],
)
def test_a_grade_gives_the_ages_of_its_own_school_system(heading, cell, name, ages):
    assert taught(f"ID;Parent ID;Name;{heading}\n1;;{name};{cell}") == [(name, None, ages)]


def test_a_cell_that_is_no_grade_is_refused_with_its_row():
    with pytest.raises(InvalidError, match=r"Row 2: '13-14' under 'класс' is not a school grade.*heading Age"):
        taught("Раздел;Тема;Класс\nМеханика;Скорость;13-14")


def test_a_point_in_two_grades_has_both_and_a_blank_takes_its_chapter_s_grade():
    table = "Year,Chapter,Point\n7,Forces,\n9,,Weight\n,,Mass\n8,,Weight"
    assert taught(table) == [("Weight", None, "12-14"), ("Mass", None, "11-12")]


def test_a_total_is_left_out_but_a_point_of_that_name_is_not():
    table = "Unit,Unit title,Topic,Hours\n1,Sums,Adding,1\n,,Total,\n,,Total internal reflection,2\nTotal,,,3"
    assert list(ids(imported(table)[0]))[1:] == ["Sums > Adding", "Sums > Total", "Sums > Total internal reflection"]


def test_a_question_that_starts_as_a_total_does_is_kept():
    texts = ["Всего за день продали 40 книг", "Итого получилось 12", "合计多少元", "Total of 3 and 4"]
    table = "\n".join(["text;grade", *(f"{text};3" for text in texts), "Итого за 1 четверть;4"])
    assert [row.cells["text"] for row in read_table(table.encode(), ["text"])] == texts
