"""What a curriculum's labelled examples say about a text: a kernel ridge regression, and the nearest examples.

Both can leave one example out exactly, so the ranker is trained with no folds. Past a few thousand, examples are
kept in blocks of like ones and a text is compared with the nearest blocks alone, so cost grows with their number.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from lessontag.tagging.features import Array
from lessontag.tagging.points.grams import Grams, GramSpace

NEIGHBOURS = 30
_BLOCKS_SEARCHED = 3


@dataclass(frozen=True)
class Block:
    by_gram: Any
    """A row for each of `columns`, and a column for each example."""
    columns: Array
    """The grams that its examples have."""
    points: Array
    """The points that its examples have."""
    coefficients: Array
    """The regression's: a row for each example, and a column for each of `points`."""

    def likeness(self, texts: Any) -> Array:
        columns = np.minimum(self.columns.searchsorted(texts.indices), len(self.columns) - 1)
        values = texts.data * (self.columns[columns] == texts.indices)
        own = csr_matrix((values, columns, texts.indptr), shape=(texts.shape[0], len(self.columns)))
        return np.asarray((own @ self.by_gram).toarray())


@dataclass(frozen=True)
class Recall:
    """A row for each text. `regression` has a column for each of the memory's points."""

    regression: Array
    neighbours: Array
    """The nearest examples, nearest first."""
    nearness: Array


@dataclass(frozen=True)
class Memory:
    point_ids: Sequence[str]
    space: GramSpace
    blocks: Sequence[Block]
    centres: Any
    """A row for each gram, and a column for each block."""
    confirmed: Any
    """A row for each example, in the order of the blocks, and a column for each of `point_ids`."""
    rejected: Any
    telling: Any
    """A row for each point: how much each word marks its examples. It is used only for evidence."""

    @cached_property
    def starts(self) -> Array:
        return np.cumsum([0, *(len(block.coefficients) for block in self.blocks)])

    def recall(self, texts: Sequence[Grams], left_out: tuple[Array, Array] | None = None) -> Recall:
        """`left_out` says which examples the texts are, and gives their regression without themselves."""
        matrix, count = self.space.matrix(texts), len(texts)
        searched = np.argsort(-(matrix @ self.centres).toarray(), axis=1)[:, :_BLOCKS_SEARCHED]
        nearness = np.zeros((count, searched.shape[1], NEIGHBOURS), np.float32)
        neighbours = np.zeros(nearness.shape, np.intp)
        regression, strongest = np.zeros((count, len(self.point_ids)), np.float32), np.full(count, -1.0)
        for number in np.unique(searched).tolist():
            rows, slots = np.nonzero(searched == number)
            block, start = self.blocks[number], self.starts[number]
            likeness = block.likeness(matrix[rows])
            scores = likeness @ block.coefficients.astype(np.float32, copy=False)
            if left_out:
                places = left_out[0][rows] - start
                inside = np.flatnonzero((places >= 0) & (places < likeness.shape[1]))
                likeness[inside, places[inside]] = 0
                scores[inside] = left_out[1][rows[inside]][:, block.points]
            most = min(NEIGHBOURS, likeness.shape[1])
            nearest = np.argpartition(-likeness, most - 1, axis=1)[:, :most]
            neighbours[rows, slots, :most] = nearest + start
            nearness[rows, slots, :most] = np.take_along_axis(likeness, nearest, 1)
            # The regression is that of the block where the text has the nearest neighbours.
            strength = (nearness[rows, slots] ** 3).sum(1)
            better = strength > strongest[rows]
            strongest[rows[better]], regression[rows[better]] = strength[better], 0
            regression[np.ix_(rows[better], block.points)] = scores[better]
        order = np.argsort(-nearness.reshape(count, -1), axis=1)[:, :NEIGHBOURS]
        return Recall(regression, *(np.take_along_axis(a.reshape(count, -1), order, 1) for a in (neighbours, nearness)))

    def telling_words(self, point: int, terms: Sequence[str]) -> list[str]:
        row = self.telling[[point]]
        worth = dict(zip(row.indices.tolist(), row.data.tolist(), strict=True))
        found = zip(map(worth.get, self.space.word_columns(terms).tolist()), terms, strict=True)
        return [term for _, term in sorted((pair for pair in found if pair[0]), reverse=True)]
