"""A curriculum's graph: whole, or around one point."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lessontag.catalogue.access import Actor
from lessontag.catalogue.curricula import find_curriculum
from lessontag.catalogue.graph.edges import Edge, Edges
from lessontag.catalogue.graph.scope import Scope, countable, find_course
from lessontag.catalogue.graph.tally import Tally, take_tally
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import resources
from lessontag.curriculum.lookup import find_point
from lessontag.curriculum.tree import Point

MOST_PAIRS = 5000

Relationship = Literal["part of", "contains", "depends on", "needed for", "occurs with"]
# How an edge reads from its source, and from its target.
_READINGS: dict[str, tuple[Relationship, Relationship]] = {
    "contains": ("contains", "part of"),
    "depends": ("depends on", "needed for"),
    "together": ("occurs with", "occurs with"),
}
_ORDER = ("part of", "contains", "depends on", "needed for", "occurs with")


@dataclass(frozen=True)
class Node:
    id: str
    name: str
    kind: Literal["chapter", "section", "point"]
    parent: str | None
    count: int
    """How often it is examined: the resources that have it, or a point under it."""


@dataclass(frozen=True)
class Graph:
    curriculum: str
    resources: int
    """How many resources have a point of the curriculum."""
    nodes: list[Node]
    edges: list[Edge]
    pairs_left_out: int
    """The rarest `together` edges, past the limit."""


@dataclass(frozen=True)
class Relation:
    relation: Relationship
    id: str
    name: str
    count: int | None
    """How many resources have both points."""
    inferred: bool


@dataclass(frozen=True)
class Neighbourhood:
    curriculum: str
    point: Node
    path: tuple[str, ...]
    nodes: list[Node]
    edges: list[Edge]
    relations: list[Relation]


def whole_graph(
    catalogue: Catalogue, actor: Actor, scope: Scope, least: int = 1, most: int | None = MOST_PAIRS
) -> Graph:
    """It has the `most` commonest of the pairs that `least` resources share."""
    tally = tally_of(catalogue, actor, scope)
    points, edges = scope.points(tally.curriculum), Edges(tally)
    shown = {point.id for point in points}
    fixed = [edge for edge in (*edges.contains(), *edges.depends()) if edge.source in shown and edge.target in shown]
    pairs, left_out = edges.together(shown, least, most)
    return Graph(scope.curriculum, tally.resources, [node_of(tally, p) for p in points], fixed + pairs, left_out)


def neighbourhood(catalogue: Catalogue, actor: Actor, scope: Scope, name: str) -> Neighbourhood:
    """A point, by id, name or alias, with all that it has an edge to and the headings above it."""
    tally = tally_of(catalogue, actor, scope)
    tree, edges = tally.curriculum, Edges(tally)
    point = find_point(tree, name)
    own = [edge for edge in (*edges.contains(), *edges.depends()) if point.id in (edge.source, edge.target)]
    own += [Edge(point.id, other, "together", both) for other, both in edges.partners(point.id).items()]
    upwards = [Edge(above.parent_id, above.id, "contains") for above in tree.ancestors(point) if above.parent_id]
    shown = {point.id, *(key for edge in own + upwards for key in (edge.source, edge.target))}
    nodes = [node_of(tally, each) for each in tree.walk() if each.id in shown]
    return Neighbourhood(
        tree.name, node_of(tally, point), tree.path(point), nodes, upwards + own, _relations(tally, point, own)
    )


def node_of(tally: Tally, point: Point) -> Node:
    kind: Literal["chapter", "section", "point"]
    kind = "point" if tally.curriculum.is_leaf(point) else "section" if point.parent_id else "chapter"
    return Node(point.id, point.name, kind, point.parent_id, tally.counts[point.id])


def tally_of(catalogue: Catalogue, actor: Actor, scope: Scope) -> Tally:
    with catalogue.database.reading() as connection:
        curriculum, conditions = find_curriculum(catalogue.shelf(connection), scope.curriculum), countable(actor)
        if course := find_course(connection, actor, scope):
            conditions.append(resources.c.course_id == course.id)
        return take_tally(connection, curriculum, conditions)


def _relations(tally: Tally, point: Point, edges: Sequence[Edge]) -> list[Relation]:
    found = []
    for edge in edges:
        is_target = edge.target == point.id
        other = tally.curriculum.by_id[edge.source if is_target else edge.target]
        found.append(Relation(_READINGS[edge.kind][is_target], other.id, other.name, edge.count, edge.inferred))
    return sorted(found, key=lambda row: (_ORDER.index(row.relation), row.inferred, -(row.count or 0)))
