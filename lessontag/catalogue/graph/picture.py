"""As much of a graph as one picture can show: a curriculum's chapters, or what one heading holds."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from lessontag.catalogue.access import Actor
from lessontag.catalogue.graph.edges import Edge, Edges
from lessontag.catalogue.graph.network import Node, node_of, tally_of
from lessontag.catalogue.graph.scope import Scope
from lessontag.catalogue.graph.tally import Tally
from lessontag.catalogue.store import Catalogue
from lessontag.curriculum.lookup import find_point
from lessontag.curriculum.tree import Curriculum, Point

_MOST_NODES, _MOST_IN_OVERVIEW, _PAGE = 120, 44, 60
_MOST_ELSEWHERE, _MOST_PAIRS, _MOST_DEPENDENCIES = 6, 40, 150


@dataclass(frozen=True)
class Group:
    heading: Node | None
    nodes: list[Node]


@dataclass(frozen=True)
class Picture:
    trail: list[Node]
    """From the chapter down to the heading that is open. Empty for the whole curriculum."""
    resources: int
    groups: list[Group]
    elsewhere: list[Node]
    """The points outside that are most closely tied to those inside."""
    edges: list[Edge]
    """A dependency stands for its pair too. A heading that is not open has the edges of all that it holds."""
    edges_left_out: int
    page: int
    pages: int


def picture(catalogue: Catalogue, actor: Actor, scope: Scope, page: int = 1) -> Picture:
    """Two levels if they fit, or else one; if that does not fit either, a page of it, the most examined first."""
    tally = tally_of(catalogue, actor, scope)
    tree = tally.curriculum
    top = find_point(tree, scope.chapter) if scope.chapter else None
    trail = [*tree.ancestors(top), top] if top else []
    level = _below(tree, top) or trail[-1:]
    while len(level) == 1 and (inner := _below(tree, level[0])):
        level = inner
    pages = max(-(-len(level) // _PAGE), 1)
    page = min(max(page, 1), pages)
    if pages > 1:
        level = sorted(level, key=lambda point: -tally.counts[point.id])[(page - 1) * _PAGE : page * _PAGE]
    fits = len(level) + sum(len(_below(tree, point)) for point in level) <= (_MOST_NODES if top else _MOST_IN_OVERVIEW)
    groups = _groups(tally, level) if fits else [Group(None, [node_of(tally, point) for point in level])]

    shown = [node.id for group in groups for node in (group.heading, *group.nodes) if node]
    owners = {point.id: key for key in shown for point in tree.walk(tree.by_id[key])}  # the deepest comes last
    above = {point.id for each in level[:1] for point in tree.ancestors(each)}
    elsewhere, edges, left_out = _edges(tally, owners, above)
    return Picture(
        [node_of(tally, point) for point in trail],
        tally.counts[top.id] if top else tally.resources,
        groups,
        [node_of(tally, point) for point in tree.walk() if point.id in elsewhere],
        edges,
        left_out,
        page,
        pages,
    )


def _below(tree: Curriculum, heading: Point | None) -> list[Point]:
    return [point for point in tree.children.get(heading.id if heading else None, ()) if not point.retired]


def _groups(tally: Tally, level: Sequence[Point]) -> list[Group]:
    """Each heading with what it holds, and each run of points that have no heading."""
    tree, groups = tally.curriculum, []
    for heading, run in groupby(level, lambda point: None if tree.is_leaf(point) else point):
        nodes = [node_of(tally, point) for point in (_below(tree, heading) if heading else run)]
        groups.append(Group(node_of(tally, heading) if heading else None, nodes))
    return groups


def _edges(tally: Tally, owners: Mapping[str, str], above: Collection[str]) -> tuple[set[str], list[Edge], int]:
    shown, merged = set(owners.values()), Edges(tally, owners)
    depends: dict[tuple[str, str], Edge] = {}
    for edge in Edges(tally).depends():  # the stated ones come first
        one, other = ends = owners.get(edge.source, edge.source), owners.get(edge.target, edge.target)
        if one != other and ends not in depends and not shown.isdisjoint(ends):
            depends[ends] = replace(edge, source=one, target=other, count=merged.count(one, other))

    tied = dict.fromkeys([*(key for ends in depends for key in ends), *merged.neighbours(shown)])
    elsewhere = set([key for key in tied if key not in shown and key not in above][:_MOST_ELSEWHERE])
    among = shown | elsewhere
    fixed = [edge for ends, edge in depends.items() if among.issuperset(ends)]
    inner: list[Edge] = []
    outer: list[Edge] = []
    for edge in merged.together(among)[0]:
        ends = edge.source, edge.target
        if ends not in depends and ends[::-1] not in depends and not shown.isdisjoint(ends):
            (inner if shown.issuperset(ends) else outer).append(edge)
    pairs = sorted(inner[:_MOST_PAIRS] + outer[:_MOST_ELSEWHERE], key=lambda edge: -(edge.count or 0))
    edges = fixed[:_MOST_DEPENDENCIES] + pairs
    reached = {key for edge in edges for key in (edge.source, edge.target)}
    return elsewhere & reached, edges, len(fixed) + len(inner) + len(outer) - len(edges)
