import csv
import io
import zipfile

from lessontag.catalogue.graph.edges import Edges
from lessontag.catalogue.graph.tally import Tally
from lessontag.curriculum.importing import read_curriculum
from tests.graph.motion import TABLE


def edges_of(table, *labelled):
    tree = read_curriculum(table.encode(), "c")
    return Edges(Tally(tree, ["\n".join(f"c:{key}" for key in points.split()) for points in labelled]))


def inferred(*labelled):
    return [(edge.source, edge.target, edge.count) for edge in edges_of(TABLE, *labelled).depends() if edge.inferred]


def test_counts_follow_uploads_corrections_deletions_and_imports(bank, school):
    assert bank.counts() == {}
    first, second = bank.add("speed dist"), bank.add("speed newton china-physics:nothing")
    bank.add("echo", status="suggested")
    assert bank.counts() == {"mech": 2, "move": 2, "dist": 1, "speed": 2, "force": 1, "newton": 1}
    assert bank.edges("together") == {("dist", "speed"): (1, False), ("speed", "newton"): (1, False)}
    assert bank.edges("depends") == {("speed", "dist"): (1, False)}
    graph = bank.get("graph", pairs=1)
    assert [node["kind"] for node in graph["nodes"][:3]] == ["chapter", "section", "point"]
    assert (graph["resources"], graph["pairs_left_out"], len(bank.edges("contains"))) == (2, 1, 7)
    assert bank.counts(chapter="moving") == {"move": 2, "dist": 1, "speed": 2}
    assert list(bank.edges("together", chapter="moving")) == [("dist", "speed")]

    school.admin.send("DELETE", f"/{second}")
    school.admin.correct(first, confirm={"points": ["motion:echo"]}, reject={"points": ["motion:dist"]})
    assert bank.counts() == {"mech": 1, "move": 1, "speed": 1, "waves": 1, "echo": 1}
    school.import_curriculum("motion", TABLE.replace("echo,waves,Echoes,,,", ""))
    assert bank.counts() == {"mech": 1, "move": 1, "speed": 1}
    assert bank.edges("together") == {}


def test_a_paper_counts_as_its_questions_and_only_for_those_who_see_it(bank, school):
    paper = bank.add("speed echo", kind="exam", course="8a")
    bank.add("speed", paper=(paper, 1), course="8a")
    bank.add("echo", paper=(paper, 2), course="8a")
    bank.add("speed")
    assert (bank.counts()["speed"], bank.counts(course="8a")["speed"], bank.edges("together")) == (2, 1, {})
    stranger, lms = school.caller("author", courses=["9b"]), school.caller("lms")
    assert bank.counts(stranger) == {"mech": 1, "move": 1, "speed": 1}
    assert bank.counts(lms) == {}
    assert bank.get("relations", stranger, point="echo")["point"]["count"] == 0
    assert [bank.send("graph", caller, course="8a").status_code for caller in (stranger, lms)] == [404, 404]
    lms.add("Notes.", course="8a")
    assert "Give one as the source: lms, local" in bank.send("graph", course="8a").json["detail"]
    assert bank.counts(course="8a", source="local")["echo"] == 1


def test_a_dependency_is_inferred_from_enough_one_sided_pairs():
    assert inferred(*["avg speed"] * 5, *["speed"] * 5, *["avg"] * 2) == [("avg", "speed", 5)]
    assert inferred(*["avg speed"] * 4, *["speed"] * 9) == []
    assert inferred(*["avg speed"] * 5, *["speed"] * 4) == []
    assert inferred(*["avg speed"] * 5, *["speed"] * 9, *["avg"] * 3) == []
    assert inferred(*["avg move"] * 5, *["move"] * 9) == []
    assert inferred(*["dist speed"] * 5, *["speed"] * 9) == []  # the curriculum says the opposite


def test_a_book_makes_no_pairs():
    keys = [f"k{number}" for number in range(30)]
    edges = edges_of("\n".join(["id,parent_id,name", *(f"{key},,{key}" for key in keys)]), " ".join(keys), "k1 k2")
    assert [(edge.source, edge.target, edge.count) for edge in edges.together(keys)[0]] == [("k1", "k2", 1)]


def test_one_point_is_found_by_id_name_or_alias(bank):
    bank.add("speed echo")
    found, *others = (bank.get("relations", point=name) for name in ("speed", " SPEED", "rapidity", "motion:speed"))
    assert others == [found] * 3
    assert [(row["relation"], row["name"], row["count"]) for row in found["relations"]] == [
        ("part of", "Moving", None),
        ("depends on", "Distance", 0),
        ("occurs with", "Echoes", 1),
    ]
    assert [node["id"] for node in found["nodes"]] == ["mech", "move", "dist", "speed", "echo"]
    assert bank.get("relations", point="dist")["relations"][1]["relation"] == "needed for"
    unknown = bank.send("relations", point="Avrage speed")
    assert (unknown.status_code, "Did you mean 'Average speed'" in unknown.json["detail"]) == (404, True)
    assert bank.send("graph", curriculum="nothing").status_code == 404
    assert len(bank.get("graph", curriculum="china-physics")["nodes"]) > 100


def test_the_neo4j_files_hold_the_graph(bank):
    bank.add("speed dist")
    with zipfile.ZipFile(io.BytesIO(bank.send("graph/neo4j").data)) as archive:
        nodes, edges = (list(csv.reader(archive.read(name).decode().splitlines())) for name in archive.namelist())
    assert nodes[0] == ["reference:ID", "curriculum", "id", "name", "count:int", ":LABEL"]
    assert ["motion:force", "motion", "force", 'Forces, "pushes" and pulls', "0", "Section"] in nodes
    assert edges[0] == [":START_ID", ":END_ID", ":TYPE", "count:int", "inferred:boolean"]
    assert edges[-2:] == [
        ["motion:speed", "motion:dist", "DEPENDS_ON", "1", "false"],
        ["motion:dist", "motion:speed", "OCCURS_WITH", "1", ""],
    ]
    assert {key for edge in edges[1:] for key in edge[:2]} == {node[0] for node in nodes[1:]}
