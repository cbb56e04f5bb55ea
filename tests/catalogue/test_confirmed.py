from dataclasses import replace

import pytest

from lessontag.catalogue.accounts import built_in_actor
from lessontag.catalogue.confirmed import add_confirmed
from lessontag.errors import InvalidError
from lessontag.tagging.records import Record
from tests.lessons import EN, ZH

FIRST, SECOND = "china-physics:1.1.1", "china-physics:1.1.2"
RECORDS = [
    Record("q1", ZH.text, subject="astronomy", age_min=9, age_max=10, points=(FIRST,)),
    Record(2, EN.text, audience="adult"),
]


def confirmed(resource):
    return [point["id"] for point in resource["points"] if point["status"] == "confirmed"]


def test_records_become_confirmed_resources_and_a_second_load_updates_them(school):
    actor = school.do(built_in_actor, "train")
    ids = add_confirmed(school.catalogue, actor, RECORDS, "8a")
    school.work()
    first, second = map(school.admin.read, ids)
    assert (first["external_id"], first["course"], first["status"]) == ("example:8a:q1", "8a", "tagged")
    assert (first["subject"]["id"], first["age"]["status"], confirmed(first)) == ("astronomy", "confirmed", ["1.1.1"])
    assert second["age"]["status"] != "confirmed"
    assert school.admin.found(subject="astronomy", age=9, point=FIRST) == ids[:1]
    school.admin.correct(ids[0], confirm={"points": ["china-physics:1.1"]})
    assert add_confirmed(school.catalogue, actor, [replace(RECORDS[0], points=(SECOND,))], "8a") == ids[:1]
    assert confirmed(school.admin.read(ids[0])) == ["1.1", "1.1.2"]


@pytest.mark.parametrize("bad", [Record(3, ""), Record(3, "text", points=("china-physics:none",))])
def test_one_bad_record_stores_nothing(school, bad):
    with pytest.raises(InvalidError):
        add_confirmed(school.catalogue, school.do(built_in_actor, "train"), [*RECORDS, bad], None)
    assert school.admin.found() == []
