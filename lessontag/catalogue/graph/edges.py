"""The three kinds of edge, and the rule that infers a dependency."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lessontag.catalogue.graph.tally import Tally

# A depends on B if enough resources have both, A seldom comes without B, and B often comes without A.
LEAST_SUPPORT, LEAST_SHARE, MOST_SHARE_BACK = 5, 0.7, 0.5


@dataclass(frozen=True, slots=True)
class Edge:
    source: str
    target: str
    kind: Literal["contains", "together", "depends"]
    """The source contains the target, occurs together with it, or depends on it."""
    count: int | None = None
    """How many resources have both. Null for `contains`."""
    inferred: bool = False
    """A dependency that the curriculum does not state."""


class Edges:
    def __init__(self, tally: Tally, owners: Mapping[str, str] | None = None) -> None:
        self._tally, self._tree = tally, tally.curriculum
        self._first, self._second, self._both, self._alone = tally.pairs(owners)
        # The pairs are sorted, so these are too.
        self._keys = self._first.astype(np.int64) * len(tally.ids) + self._second

    def contains(self) -> list[Edge]:
        return [Edge(point.parent_id, point.id, "contains") for point in self._tree.walk() if point.parent_id]

    def together(self, among: Collection[str], least: int = 1, most: int | None = None) -> tuple[list[Edge], int]:
        """The commonest pairs of these points, and how many more there are."""
        inside = np.array([key in among for key in self._tally.ids])
        wanted = (self._first < self._second) & (self._both >= least) & inside[self._first] & inside[self._second]
        found = np.flatnonzero(wanted)
        shown = found[np.argsort(-self._both[found], kind="stable")][:most]
        return [Edge(one, other, "together", both) for one, other, both in self._pairs(shown)], len(found) - len(shown)

    def partners(self, key: str) -> dict[str, int]:
        """The points that occur with this one, and how often."""
        return {other: both for _, other, both in self._pairs(np.flatnonzero(self._first == self._tally.places[key]))}

    def neighbours(self, among: Collection[str]) -> list[str]:
        """The other points that occur with any of these, the most often first."""
        inside = np.array([key in among for key in self._tally.ids])
        crossing = inside[self._first] & ~inside[self._second]
        totals = np.bincount(self._second[crossing], self._both[crossing], len(inside))
        return [self._tally.ids[place] for place in np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]]

    def depends(self) -> list[Edge]:
        """What is stated, then what is inferred and makes no cycle with it."""
        requires = defaultdict(list, {point.id: list(point.requires) for point in self._tree.walk()})
        edges = [Edge(key, other, "depends", self.count(key, other)) for key in requires for other in requires[key]]
        # Inferred edges lead to ever commoner points, so only with a stated one can they close a cycle.
        can_cycle = bool(edges)
        for key, other, both in self._one_sided():
            if other in requires[key] or self._holds(key, other) or self._holds(other, key):
                continue
            if not (can_cycle and _leads(requires, other, key)):
                requires[key].append(other)
                edges.append(Edge(key, other, "depends", both, inferred=True))
        return edges

    def _one_sided(self) -> Iterator[tuple[str, str, int]]:
        alone = np.zeros(len(self._tally.ids))
        alone[self._first] = self._alone
        both = self._both
        shares = (both / self._alone >= LEAST_SHARE) & (both / alone[self._second] <= MOST_SHARE_BACK)
        found = np.flatnonzero((both >= LEAST_SUPPORT) & shares)
        return self._pairs(found[np.argsort(-both[found], kind="stable")])

    def _pairs(self, places: np.ndarray) -> Iterator[tuple[str, str, int]]:
        ids = self._tally.ids
        columns = (column[places].tolist() for column in (self._first, self._second, self._both))
        return ((ids[one], ids[other], both) for one, other, both in zip(*columns, strict=True))

    def count(self, one: str, other: str) -> int:
        key = self._tally.places[one] * len(self._tally.ids) + self._tally.places[other]
        place = self._keys.searchsorted(key)
        return int(self._both[place]) if place < len(self._keys) and self._keys[place] == key else 0

    def _holds(self, heading: str, key: str) -> bool:
        return any(above.id == heading for above in self._tree.ancestors(self._tree.by_id[key]))


def _leads(requires: Mapping[str, list[str]], start: str, goal: str) -> bool:
    seen, waiting = {start}, [start]
    while waiting and goal not in seen:
        fresh = set(requires[waiting.pop()]) - seen
        seen |= fresh
        waiting += fresh
    return goal in seen
