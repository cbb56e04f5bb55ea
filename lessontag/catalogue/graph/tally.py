"""How many resources have each point, and each pair. It is read afresh each time, so it is never out of date."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sqlalchemy import ColumnElement, Connection, func, select

from lessontag.catalogue.tables import resources
from lessontag.curriculum.tree import Curriculum

# A book has every pair of its points in common, which says nothing about any two of them.
MOST_POINTS_IN_PAIRS = 12


class Tally:
    def __init__(self, curriculum: Curriculum, labelled: Sequence[str]) -> None:
        """`labelled` holds each resource's `points` column."""
        self.curriculum = curriculum
        self.ids = [point.id for point in curriculum.walk()]
        self.places = {key: place for place, key in enumerate(self.ids)}
        columns = {f"{curriculum.name}:{key}": place for key, place in self.places.items()}
        references = "\n".join(labelled).split("\n") if labelled else []
        found = np.fromiter(map(columns.get, references, repeat(-1)), np.int32, len(references))
        sizes = np.fromiter(map(str.count, labelled, repeat("\n")), np.int32, len(labelled)) + 1
        rows = np.repeat(np.arange(len(labelled), dtype=np.int32), sizes)
        self._labels = _marks(rows[found >= 0], found[found >= 0], (len(labelled), len(self.ids)))

    @property
    def resources(self) -> int:
        """How many have a point of the curriculum."""
        return int(np.count_nonzero(np.diff(self._labels.indptr)))

    @cached_property
    def counts(self) -> dict[str, int]:
        """A heading counts each resource under it once."""
        counts = np.bincount(self._reached.indices, minlength=len(self.ids))
        return dict(zip(self.ids, counts.tolist(), strict=True))

    def holders(self) -> dict[str, list[int]]:
        """The places in `labelled` of the resources that each point counts."""
        by_point = self._reached.tocsc()
        return {
            key: rows.tolist()
            for key, rows in zip(self.ids, np.split(by_point.indices, by_point.indptr[1:-1]), strict=True)
        }

    def pairs(self, owners: Mapping[str, str] | None = None) -> tuple[NDArray[np.int32], ...]:
        """Four columns: one point's place, another's, how many resources have both, and how many have the first.

        A point that is in `owners` counts as the heading that it has there.
        """
        focused = self._labels[np.diff(self._labels.indptr) <= MOST_POINTS_IN_PAIRS]
        if owners:
            size, places = len(self.ids), np.array([self.places[owners.get(key, key)] for key in self.ids])
            focused = (focused @ _marks(np.arange(size), places, (size, size))).sign()
        together = (focused.T @ focused).tocsr().sorted_indices().tocoo()
        apart = together.row != together.col
        first = together.row[apart]
        return first, together.col[apart], together.data[apart], together.diagonal()[first]

    @cached_property
    def _reached(self) -> Any:
        tree, places = self.curriculum, self.places
        lines = [
            (places[point.id], places[above.id]) for point in tree.walk() for above in (point, *tree.ancestors(point))
        ]
        rows, columns = np.array(lines, np.int32).T
        return self._labels @ _marks(rows, columns, (len(places), len(places)))


def take_tally(connection: Connection, curriculum: Curriculum, conditions: Sequence[ColumnElement[bool]]) -> Tally:
    mentions = resources.c.points.contains(f"{curriculum.name}:", autoescape=True)
    # As one text, since making a row for each resource takes longer than finding them all.
    joined = connection.scalar(select(func.aggregate_strings(resources.c.points, "\n\n")).where(mentions, *conditions))
    return Tally(curriculum, joined.split("\n\n") if joined else [])


def _marks(rows: NDArray[Any], columns: NDArray[Any], shape: tuple[int, int]) -> Any:
    return csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape=shape)
