import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessontag.catalogue.curricula import load_shelf
from lessontag.curriculum.exporting import export_curriculum
from lessontag.curriculum.importing import read_curriculum
from lessontag.curriculum.lookup import find_point
from lessontag.errors import InvalidError


def required(tree):
    return {p.name: [tree.by_id[key].name for key in p.requires] for p in tree.walk() if p.requires}


@pytest.mark.parametrize("header", ["Chapter,Point,Requires", "章,知识点,前置知识点", "Глава,Тема,Требует"])
def test_requirements_are_ids_names_or_paths(header):
    table = f"{header}\nA,1.1 Sums,\n,Review,SUMS | B > Review\nB,Review,\n,Ёж,\n,Last,еж｜A>Review|1.1 Sums"
    assert required(read_curriculum(table.encode(), "c")) == {
        "Review": ["1.1 Sums", "Review"],
        "Last": ["Ёж", "Review", "1.1 Sums"],
    }


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A,Speed,\nA,Time,\nA,Time,Sped", r"Row 4, under requires: 'Sped' is not a point.*Did you mean 'Speed'"),
        ("A,x,\nB,x,\nB,y,x", r"Row 4.*'x' names 2 points.*'A > x', 'B > x'"),
        ("A,w,\nA,x,x", r"Row 3: 'x' requires 'x' \(a cycle\)"),
        ("A,x,y\nA,y,z\nA,z,x", r"Row 2: 'x' requires 'y' requires 'z' requires 'x' \(a cycle\)"),
    ],
)
def test_a_faulty_requirement_is_refused_with_its_row(rows, message):
    with pytest.raises(InvalidError, match=message):
        read_curriculum(f"Chapter,Point,Requires\n{rows}".encode(), "c")


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=7))
def test_just_the_tables_with_a_cycle_are_refused(pairs):
    reach = set(pairs)
    for _ in range(3):
        reach |= {(a, d) for a, b in reach for c, d in reach if b == c}
    rows = (
        f"k{n},,name {n}," + "|".join(f"name {b}" if b % 2 else f"k{b}" for a, b in pairs if a == n) for n in range(6)
    )
    table = "\n".join(("id,parent_id,name,requires", *rows)).encode()
    if any(a == b for a, b in reach):
        with pytest.raises(InvalidError, match="a cycle"):
            read_curriculum(table, "c")
    else:
        assert {(int(p.id[1]), int(r[1])) for p in read_curriculum(table, "c").points for r in p.requires} == pairs


def test_requirements_follow_points_through_an_import_without_ids(school):
    first = "Chapter,Point,Requires\nMotion,Distance,\n,Speed,Distance"
    school.import_curriculum("c", first)
    assert school.import_curriculum("c", first) == []
    before = find_point(school.do(load_shelf).get("c"), "Speed")
    changes = school.import_curriculum("c", "Chapter,Point,Requires\nMotion,Time,\n,Speed,Distance|Time\n,Distance,")
    assert [(change.kind, change.path[-1]) for change in changes] == [("added", "Time"), ("edited", "Speed")]
    tree = school.do(load_shelf).get("c")
    assert required(tree) == {"Speed": ["Distance", "Time"]}
    assert tree.by_id[before.id].requires[:1] == before.requires


def test_requirements_survive_an_export():
    first = read_curriculum(b"Chapter,Point,Requires\nMotion,Speed,\nMotion,Acceleration,Speed\n", "own")
    again = read_curriculum(export_curriculum(first, "own.csv"), "own")
    assert [again.by_id[key].name for key in find_point(again, "Acceleration").requires] == ["Speed"]
