import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.tagging.labelled.points import Unmatched, resolve_points
from lessontag.tagging.records import Record

POINTS = (
    Point("m", None, "第一章 机械运动"),
    Point("s", "m", "速度"),
    Point("s2", "s", "速度", ("Speed",)),
    Point("g1", "m", "Graphs"),
    Point("n", None, "Сети"),
    Point("t", "n", "1.2 Протоколы TCP/IP, адреса; IP-сети"),
    Point("g2", "n", "Graphs"),
    Point("x", "n", "s2"),
    Point("old", "n", "Модемы", retired=True),
)
SHELF = Shelf([Curriculum("own", POINTS)])


def resolve(*cells, shelf=SHELF, curriculum="own", **fields):
    found = resolve_points([Record(1, "Найдите силу тока в цепи.", points=cells, **fields)], shelf, curriculum)
    return found.records[0].points, found.unmatched


@pytest.mark.parametrize(
    ("cell", "ids"),
    [
        ("s2", "s2"),
        ("own:T", "t"),
        ("速度", "s2"),
        ("ＳＰＥＥＤ；機械運動", "s2 m"),
        ("机械运动→速度、сети / graphs", "s2 g2"),
        ("机械运动-Graphs\nt|x", "g1 t x"),
        ("speed, 1.2 протоколы tcp/ip, адреса; ip-сети, m", "s2 t m"),
        ("Сети > Протоколы TCP/IP, адреса; IP-сети; Graphs", "t g2"),
        ("Учебник > Speed, Сети > Graphs", "s2 g2"),
        ("1.2", "t"),
        ("Сети; Graphs", "n g2"),
    ],
)
def test_a_cell_names_points_by_id_name_path_or_alias(cell, ids):
    assert resolve(cell) == (tuple(f"own:{each}" for each in ids.split()), {})


def test_names_that_match_nothing_are_listed_with_the_reason():
    paths = ("第一章 机械运动 > Graphs (own:g1)", "Сети > Graphs (own:g2)")
    assert resolve("Graphs; Сетти", "Модемы", "Сети > Speed") == (
        None,
        {
            "Graphs": Unmatched(1, "ambiguous", paths),
            "Сетти": Unmatched(1, "unknown", ("Сети",)),
            "Модемы": Unmatched(1, "retired"),
            "Сети > Speed": Unmatched(1, "unknown"),
        },
    )
    assert resolve_points([Record(1, "a")], SHELF, "own").records[0].points is None


def test_with_no_curriculum_the_schools_own_come_before_the_built_in():
    points, unmatched = resolve("Speed; закон ома; china-physics:1.1.1", curriculum=None, subject="physics")
    assert [SHELF.point(each)[1].name[:9] for each in points] == ["速度", "Закон Ома", "推力和拉力"]
    assert (points[1].partition(":")[0], unmatched) == ("russia-physics", {})
    twins = Shelf([Curriculum("a", POINTS), Curriculum("b", POINTS)])
    points, unmatched = resolve("Speed; b:t", shelf=twins, curriculum=None)
    assert (points, unmatched["Speed"].reason) == (("b:t",), "ambiguous")


@given(
    st.lists(st.lists(st.sampled_from([", ", "; ", "、", "/", "-", " | "]), max_size=3), min_size=1, max_size=6),
    st.sampled_from([";", "，", "、", " | ", ", ", "\n"]),
)
def test_names_that_hold_separators_come_back_from_any_list(marks, separator):
    names = [f"имя{n}" + "".join(f"{mark}часть{n}" for mark in inner) for n, inner in enumerate(marks)]
    shelf = Shelf([Curriculum("own", tuple(Point(f"p{n}", None, name) for n, name in enumerate(names)))])
    assert resolve(separator.join(names).upper(), shelf=shelf) == (tuple(f"own:p{n}" for n in range(len(names))), {})
