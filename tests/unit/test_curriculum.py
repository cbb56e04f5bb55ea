import pytest

from lessontag.ages import AgeRange
from lessontag.curriculum.importing import read_curriculum
from lessontag.curriculum.national import built_in, built_in_for, built_in_names
from lessontag.curriculum.subjects import SUBJECTS
from lessontag.errors import InvalidError
from tests.lessons import MOTION_CSV

HEADER = "id,parent_id,name,age_min,age_max\n"


def test_a_point_inherits_its_subject_and_ages():
    curriculum = read_curriculum("ID,Parent ID,Name,Subject,age_min\nb,a,Ток\na,,Цепи,Физика,14.0\n".encode(), "цепи")
    point = curriculum.by_id["b"]
    assert (point.subject, point.ages, curriculum.path(point)) == ("physics", AgeRange(14, None), ("Цепи",))


@pytest.mark.parametrize(
    "data",
    [
        MOTION_CSV.replace(",", ";").encode("utf-8-sig"),
        MOTION_CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        MOTION_CSV.replace("\n", "\r").encode(),
        MOTION_CSV.replace(",", " , ").encode(),
        MOTION_CSV.replace("physics", "物理").encode("gbk"),
        f"八年级物理,,\n\n{MOTION_CSV}\n,,,,\n".encode(),
    ],
    ids=["semicolons", "utf-16 tabs", "old line ends", "spaces", "gbk", "title and empty rows"],
)
def test_a_table_as_people_save_it_gives_the_same_tree(data):
    assert read_curriculum(data, "a").points == read_curriculum(MOTION_CSV.encode(), "a").points


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("id,name\n1,a", "header"),
        (HEADER, "from 1 to"),
        (HEADER + "1,,a\n1,,b", "Row 3.*already used in row 2"),
        (HEADER + "1,9,a", "Row 2.*parent '9'"),
        (HEADER + "1,2,a\n2,1,b", "Row 3.*cycle"),
        (HEADER + "1,,", "Row 2.*name is empty"),
        (HEADER + "1,,a,nine", "Row 2.*nine"),
        (HEADER + "1,,a,9,7", "Row 2.*youngest first"),
        (HEADER + "1,,a,9,10,b", "Row 2.*more cells"),
        (HEADER + '1,,"a\n2,1,b\n', "Row 2.*never closed"),
        (HEADER + "0,,a\n" + "".join(f"{n + 1},{n},a\n" for n in range(60)), "levels"),
    ],
)
def test_a_fault_is_refused_with_its_row(table, cause):
    with pytest.raises(InvalidError, match=cause):
        read_curriculum(table.encode(), "a")


@pytest.mark.parametrize("language", ["zh", "ru", "en"])
def test_the_built_in_curricula_cover_every_subject_with_aged_points(language):
    total = 0
    for subject in SUBJECTS:
        curricula = [built_in(name) for name in built_in_for(language, subject)]
        points = [point for each in curricula for point in each.points if each.is_leaf(point)]
        assert {point.subject for point in points} == {subject}
        assert all(point.ages and point.terms for point in points)
        total += len(points)
    assert total > 1300


def test_every_built_in_point_lies_under_a_chapter_and_a_section():
    curricula = map(built_in, built_in_names())
    assert {len(each.path(point)) for each in curricula for point in each.points if each.is_leaf(point)} == {2}
