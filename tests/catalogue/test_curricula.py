import pytest

from lessontag.catalogue import curricula
from lessontag.curriculum.editing import Wording, wording_of
from lessontag.curriculum.importing import read_curriculum
from lessontag.curriculum.national import built_in
from lessontag.curriculum.template import curriculum_template
from lessontag.errors import InvalidError
from lessontag.reading.faults import FaultyRowsError
from tests.lessons import EN

TABLE = "id,parent_id,name\nm,,Motion\na,m,Speed\nb,m,Units\n"


def test_a_preview_counts_the_carriers_of_retired_points_and_binds_the_import(school):
    school.import_curriculum("own", TABLE)
    for points in (["own:a", "own:b"], ["own:b"]):
        school.admin.correct(school.admin.add("Лист"), confirm={"points": points})
    read = read_curriculum(b"id,parent_id,name\nm,,Motion", "own")
    seen = curricula.preview_curriculum(school.do(school.catalogue.shelf), read)
    assert school.do(curricula.carriers_of_retired, seen) == (2, {"a": 1, "b": 2})
    school.do(curricula.edit_point, "own", "m", Wording("Moving", "", "Motion"))
    with pytest.raises(InvalidError, match="changed this point meanwhile"):
        school.do(curricula.edit_point, "own", "m", Wording("Movement", "", "Motion"))
    with pytest.raises(curricula.OutdatedPreviewError):
        school.do(curricula.save_curriculum, read, seen.fingerprint)
    seen = curricula.preview_curriculum(school.do(school.catalogue.shelf), read)
    changes = school.do(curricula.save_curriculum, read, seen.fingerprint)
    assert [(each.kind, each.id) for each in changes] == [("renamed", "m"), ("retired", "a"), ("retired", "b")]


def test_a_copy_of_a_built_in_curriculum_keeps_its_labels_and_tags_alike(school):
    resource = school.add(EN.text)
    before = school.admin.read(resource)["points"]
    name, key = before[0]["curriculum"], before[0]["id"]
    point = built_in(name).by_id[key]
    aliases = "\n".join((point.name, *point.aliases))
    school.do(curricula.edit_point, name, key, Wording("Our name", aliases, wording_of(point)))
    assert school.admin.read(resource)["points"][0] == before[0] | {"name": "Our name"}
    fresh = school.admin.read(school.add(EN.text))["points"][0]
    assert (fresh["curriculum"], fresh["id"], fresh["name"]) == (name, key, "Our name")
    school.do(curricula.restore_built_in, name)
    assert school.admin.read(resource)["points"] == before


def test_every_faulty_row_is_named_and_none_for_its_parent_s_fault():
    with pytest.raises(FaultyRowsError, match=r"Row 2: .* There are 4 faults in all") as refused:
        read_curriculum(b"id,parent_id,name,grade\n1,9,A,7\n2,,,7\n3,2,B,x\n4,3,C,7\n4,3,D,7", "own")
    assert [fault.place.number for fault in refused.value.faults] == [2, 3, 4, 6]


@pytest.mark.parametrize("language", ["en", "ru", "zh"])
def test_the_template_imports(language):
    tree = read_curriculum(curriculum_template(language), "own")
    first = tree.points[2]
    assert (len(tree.points), len(tree.path(first)), len(first.aliases), first.subject) == (9, 2, 2, "physics")
    assert (tree.language, first.ages.max - first.ages.min) == (language, 1)
