"""Where a graph's nodes go on the page, and how large they and its edges are. `graph.js` joins them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import sqrt

from lessontag.catalogue.graph.edges import Edge
from lessontag.catalogue.graph.network import Neighbourhood, Node
from lessontag.catalogue.graph.picture import Picture

_RADII, _WIDTHS = (3.5, 15), (1.2, 8)  # pixels
_MOST_IN_BOX = 12
_MOST_LOPSIDED = 0.7


@dataclass(frozen=True)
class Box:
    nodes: Sequence[Node]
    heading: Node | None = None
    role: str | None = None
    """`elsewhere`, `continued`, or how its nodes are related to the centre."""
    more: int = 0
    """How many nodes it has no room for."""


@dataclass(frozen=True)
class Diagram:
    """Two columns with the edges between them, so that names of any length are level and never overlap."""

    left: Sequence[Box]
    right: Sequence[Box]
    edges: Sequence[Edge]
    centre: Node | None = None

    @property
    def nodes(self) -> dict[str, Node]:
        found = (node for box in (*self.left, *self.right) for node in (box.heading, *box.nodes))
        return {node.id: node for node in (self.centre, *found) if node}

    @property
    def radii(self) -> dict[str, float]:
        """A heading that is open would dwarf its points, so it has no size."""
        boxes = (box for box in (*self.left, *self.right) if box.role != "part of")
        nodes = [*(node for box in boxes for node in box.nodes), *filter(None, [self.centre])]
        return dict(zip((node.id for node in nodes), _scaled([node.count for node in nodes], *_RADII), strict=True))

    @property
    def widths(self) -> list[float]:
        counts = [max((edge.count or 0) - 1, 0) for edge in self.edges]
        thinnest, widest = _WIDTHS
        return [round(thinnest + (widest - thinnest) * count / max(*counts, 4), 1) for count in counts]


def of_picture(picture: Picture) -> Diagram:
    boxes = [Box(group.nodes, group.heading) for group in picture.groups]
    outside = [Box(picture.elsewhere, role="elsewhere")] if picture.elsewhere else []
    left, right = _halves(boxes, _rows(outside))
    return Diagram(left, right + outside, picture.edges)


def of_neighbourhood(found: Neighbourhood) -> Diagram:
    """Each neighbour once, under its closest relation."""
    unplaced, boxes = {node.id: node for node in found.nodes}, []
    for role in ("part of", "depends on", "needed for", "contains", "occurs with"):
        related = [row.id for row in found.relations if row.relation == role and row.id in unplaced]
        if nodes := [unplaced.pop(key) for key in related]:
            boxes.append(Box(nodes[:_MOST_IN_BOX], role=role, more=len(nodes[_MOST_IN_BOX:])))
    edges = {
        frozenset((edge.source, edge.target)): edge
        for edge in sorted(found.edges, key=lambda edge: edge.kind != "together")
    }
    shown = [edges[frozenset((found.point.id, node.id))] for box in boxes for node in box.nodes]
    return Diagram(*_halves(boxes), shown, found.point)


def _halves(boxes: list[Box], on_right: int = 0) -> tuple[list[Box], list[Box]]:
    """A box is cut in two only if the columns would be lopsided otherwise."""
    total = _rows(boxes) + on_right
    cut = min(range(len(boxes) + 1), key=lambda at: abs(_rows(boxes[:at]) - total / 2 - 0.1))
    if max(on_left := _rows(boxes[:cut]), total - on_left) > _MOST_LOPSIDED * total:
        for at, box in enumerate(boxes):
            if 0 < (room := (total + 1) // 2 - _rows(boxes[:at]) - 1) < len(box.nodes):
                rest = replace(box, nodes=box.nodes[room:], role=box.role or "continued")
                return [*boxes[:at], replace(box, nodes=box.nodes[:room], more=0)], [rest, *boxes[at + 1 :]]
    return boxes[:cut], boxes[cut:]


def _rows(boxes: Iterable[Box]) -> int:
    return sum(len(box.nodes) + 1 for box in boxes)


def _scaled(counts: Sequence[int], least: float, most: float) -> list[float]:
    """By area. While counts are small, so are the marks."""
    largest = max((*counts, 4))
    return [round(least + (most - least) * sqrt(count / largest), 1) for count in counts]
