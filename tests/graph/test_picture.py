from hypothesis import given, settings
from hypothesis import strategies as st

from lessontag.catalogue import accounts
from lessontag.catalogue.graph.choices import choices, usage
from lessontag.catalogue.graph.network import Node
from lessontag.catalogue.graph.picture import Group, Picture, picture
from lessontag.catalogue.graph.scope import Scope
from lms_adapter.diagram import of_picture


def actor_of(school, caller):
    return school.do(accounts.authenticate, "key", caller.key)


def drawn(school, curriculum="motion", chapter=None, page=1):
    return picture(school.catalogue, actor_of(school, school.admin), Scope(curriculum, chapter), page)


def shape(found):
    return [(group.heading and group.heading.id, [node.id for node in group.nodes]) for group in found.groups]


def edges(found):
    return {(edge.source, edge.target): (edge.kind, edge.count) for edge in found.edges}


def test_a_closed_heading_has_the_edges_of_its_points_and_an_open_one_shows_its_ties_elsewhere(bank, school):
    for points in ("speed dist newton", "avg newton", "avg echo"):
        bank.add(points)
    whole = drawn(school)
    assert shape(whole) == [("mech", ["move", "force"]), ("waves", ["echo"])]
    assert edges(whole) == {("move", "force"): ("together", 2), ("move", "echo"): ("together", 1)}
    section = drawn(school, chapter="Moving")
    assert ([node.id for node in section.trail], section.resources) == (["mech", "move"], 3)
    assert (shape(section), [n.id for n in section.elsewhere]) == (
        [(None, ["dist", "speed", "avg"])],
        ["newton", "echo"],
    )
    assert (edges(section)["speed", "dist"], ("dist", "speed") in edges(section)) == (("depends", 1), False)


def test_a_large_curriculum_opens_by_chapter_and_a_flat_one_by_page(bank, school):
    rows = (f"p{key},c{key // 100},Point {key},{'p0' if key == 100 else ''}" for key in range(200))
    school.import_curriculum("wide", "\n".join(["id,parent_id,name,requires", "c0,,One,", "c1,,Two,", *rows]))
    bank.add("wide:p99")
    whole = drawn(school, "wide")
    assert (shape(whole), edges(whole)) == ([(None, ["c0", "c1"])], {("c1", "c0"): ("depends", 0)})
    first, last = (drawn(school, "wide", "c0", page) for page in (1, 9))
    keys = shape(first)[0][1] + shape(last)[0][1]
    assert (last.page, last.pages, keys) == (2, 2, ["p99", *(f"p{key}" for key in range(99))])


def test_a_person_is_offered_only_what_they_see_and_their_own_curriculum_first(bank, school):
    own = bank.add("england-physics:1", "Лампы и цепи", kind="exam", course="8a")
    hidden = bank.add("china-physics:1", kind="package", course="9b")
    for _ in range(2):
        bank.add("avg")
    admin, author = (actor_of(school, each) for each in (school.admin, school.caller("author", courses=["8a"])))

    def offered(actor, typed=""):
        found = choices(school.catalogue, actor, typed)
        return [course.name for course in found.courses], [paper.id for paper in found.papers]

    assert (offered(admin), offered(author)) == ((["8a", "9b"], [hidden, own]), (["8a"], [own]))
    assert (offered(admin, "9B"), offered(admin, "лампа")) == ((["9b"], []), ([], [own]))
    assert usage(school.catalogue, admin, Scope("")).curricula[0] == "motion"
    assert usage(school.catalogue, author, Scope("")).curricula == ["england-physics", "motion"]
    assert usage(school.catalogue, admin, Scope(""), hidden).course.name == "9b"
    assert vars(usage(school.catalogue, author, Scope(""), hidden)) == {"curricula": [], "course": None}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(1, 40), max_size=8), st.integers(0, 6))
def test_the_columns_hold_each_node_once_and_in_order(sizes, outside):
    def nodes(name, size):
        return [Node(f"{name}.{key}", "", "point", None, key) for key in range(size)]

    groups, elsewhere = [Group(None, nodes(*each)) for each in enumerate(sizes)], nodes("x", outside)
    diagram = of_picture(Picture([], 0, groups, elsewhere, [], 0, 1, 1))
    placed = [node for box in (*diagram.left, *diagram.right) for node in box.nodes]
    assert placed == [node for group in groups for node in group.nodes] + elsewhere
