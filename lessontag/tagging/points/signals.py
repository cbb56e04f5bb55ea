"""Gathering a text's candidate points, and what is known for and against each.

No signal belongs to one point, so one ranker serves points with no examples, a few or thousands.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_matrix, diags

from lessontag.language.analysis import Analysis
from lessontag.tagging.features import Array
from lessontag.tagging.points.grams import grams
from lessontag.tagging.points.index import PointIndex, Traces
from lessontag.tagging.points.lexicon import Weighed
from lessontag.tagging.points.memory import NEIGHBOURS, Memory, Recall
from lessontag.tagging.points.profiles import Profiles

CANDIDATES = 24
FEW = 4
_ALIKE = 0.35


@dataclass(frozen=True)
class Candidates:
    """A row for each text."""

    places: Array
    """In `PointIndex.points`."""
    signals: Array
    """For each text and candidate."""
    likeness: Array
    """Of each candidate's profile."""
    traces: Sequence[Traces]
    words: Sequence[Sequence[Weighed]]
    refused: Array
    """For each text and point: whether the nearest like text with a verdict on it had it rejected."""


class Gatherer:
    def __init__(self, index: PointIndex, profiles: Profiles, memory: Memory | None) -> None:
        self.index, self.profiles, self.memory = index, profiles, memory
        points, curriculum = index.points, index.curriculum
        place_of = {point.id: place for place, point in enumerate(points)}
        count = len(points)
        self._is_leaf = np.array([curriculum.is_leaf(point) for point in points], np.float32)
        self._name_size = np.log([len(point.name.encode()) for point in points])
        parents = np.unique([point.parent_id or "" for point in points], return_inverse=True)[1]
        self._family = csr_matrix((np.ones(count, np.float32), (np.arange(count), parents)))
        children = [(place, place_of[p.parent_id]) for place, p in enumerate(points) if p.parent_id in place_of]
        self._to_parent = _links(children, (count, count))
        # The memory may hold points that have since been retired, and lack new ones.
        point_ids = memory.point_ids if memory else ()
        self.column_of = {place_of[key]: column for column, key in enumerate(point_ids) if key in place_of}
        self._to_place = _links([(column, place) for place, column in self.column_of.items()], (len(point_ids), count))
        none = csr_matrix((1, count), dtype=np.float32)
        self._confirmed = (memory.confirmed @ self._to_place).tocsr() if memory else none
        self._rejected = (memory.rejected @ self._to_place).tocsr() if memory else none
        self.examples = np.asarray(self._confirmed.sum(0), np.float32).ravel()
        self._has_point = np.diff(self._confirmed.indptr) > 0
        self._together = (self._confirmed.T @ self._confirmed).tocsr()

    def gather(
        self, texts: Sequence[Analysis], left_out: tuple[Array, Array] | None = None, uncount: bool = True
    ) -> Candidates:
        """`left_out` is for texts that are the memory's own examples; see `Memory.recall`. `uncount` takes them out of
        their points' counts too."""
        count, points = len(texts), len(self.index.points)
        words = [self.profiles.lexicon.weigh(text) for text in texts]
        whole, *views = self.profiles.likeness(words)
        traces = [self.index.traces(text) for text in texts]
        mentions, named = np.zeros((2, count, points), np.float32)
        for row, each in enumerate(traces):
            for place, score in each.scores.items():
                mentions[row, place] = np.log1p(score)
                if not self.index.names[place].isdisjoint(each.counts):
                    named[row, place] = 0.5 if self.index.is_broad(place, each) else 1

        recall = self._recall(texts, words, left_out)
        refusal = self._nearest(recall, self._rejected)
        # An example with only rejections, or whose points are retired, must not suggest that some point fits.
        recall = replace(recall, nearness=recall.nearness * self._has_point[recall.neighbours])
        own = self._confirmed[left_out[0]].toarray() if left_out else np.zeros((count, points), np.float32)
        examples = self.examples - own
        regression = recall.regression @ self._to_place
        votes = [self._votes(recall, recall.nearness**power, most) for power, most in ((1, NEIGHBOURS), (4, 10))]
        nearest = self._nearest(recall, self._confirmed)
        likely = np.where(regression > 0.1, regression, 0)
        # P(this point | each likely point), without what a left-out example itself adds to those counts.
        given = likely / (examples + 2)
        company = given @ self._together - own * (given * own).sum(1, keepdims=True) - given * examples
        evidence = np.maximum(regression, 0) + 0.5 * whole * whole

        by_names = whole * (0.6 + 0.4 * self._is_leaf)
        promise = regression + 0.3 * (votes[0] + nearest) + 0.3 * by_names / (by_names.max(1, keepdims=True) + 1e-6)
        places = np.argsort(-(promise + 0.1 * named), axis=1, kind="stable")[:, :CANDIDATES]
        compared = [regression, *votes, nearest, whole, *views, self._siblings(evidence)]
        # A large count that fell by one for exactly the right points would give the answer away.
        counted = examples if uncount else self.examples[None]
        counted = np.where(counted >= FEW, np.maximum(self.examples, FEW + 1), counted)
        total = self.examples.sum()
        plain = [
            mentions,
            named,
            company,
            self.profiles.kinship(likely),
            evidence @ self._to_parent,
            evidence @ self._to_parent.T,
            np.log1p(counted),
            counted == 0,
            np.log((counted + 0.5) / (total / points + 0.5)),
            self._is_leaf[None],
            self._name_size[None],
        ]
        of_the_text = [
            recall.nearness.max(1),
            recall.nearness[:, :5].mean(1),
            likely.sum(1),
            np.log1p([len(text.terms) for text in texts]),
            np.log1p(named.sum(1)),
            np.full(count, np.log(points)),
            np.full(count, np.log1p(total / points)),
        ]
        columns = [np.take_along_axis(np.broadcast_to(each, whole.shape), places, 1) for each in (*compared, *plain)]
        columns += [_lead(column) for column in columns[: len(compared)]]
        columns += [np.log1p(np.argsort(np.argsort(-columns[at], 1), 1)) for at in (0, 4)]
        columns += [np.broadcast_to(each[:, None], places.shape) for each in of_the_text]
        refused = (refusal > _ALIKE) & (refusal > nearest)
        return Candidates(
            places,
            np.stack(columns, 2, dtype=np.float32),
            np.take_along_axis(by_names, places, 1),
            traces,
            words,
            refused,
        )

    def _recall(
        self, texts: Sequence[Analysis], words: Sequence[Sequence[Weighed]], left_out: tuple[Array, Array] | None
    ) -> Recall:
        if self.memory:
            return self.memory.recall(
                list(map(grams, texts, self.profiles.lexicon.nearest_topics(words), strict=True)), left_out
            )
        nothing = np.zeros((len(texts), NEIGHBOURS), np.float32)
        return Recall(nothing[:, :0], nothing.astype(np.intp), nothing)

    def _votes(self, recall: Recall, weights: Array, most: int) -> Array:
        weights = weights[:, :most] / (weights[:, :most].sum(1, keepdims=True) + 1e-9)
        parts = (weights.ravel(), recall.neighbours[:, :most].ravel(), np.arange(len(weights) + 1) * most)
        return np.asarray(
            (csr_matrix(parts, shape=(len(weights), self._confirmed.shape[0])) @ self._confirmed).toarray()
        )

    def _nearest(self, recall: Recall, marks: csr_matrix) -> Array:
        """For each point, the nearness of the nearest example that has it."""
        found = (diags(recall.nearness.ravel()) @ marks[recall.neighbours.ravel()]).tocoo()
        nearest = np.zeros((len(recall.nearness), marks.shape[1]), np.float32)
        np.maximum.at(nearest, (found.row // NEIGHBOURS, found.col), found.data)
        return nearest

    def _siblings(self, scores: Array) -> Array:
        return np.asarray(scores @ self._family @ self._family.T - scores)


def _lead(scores: Array) -> Array:
    """How far each candidate is ahead of the best of the others."""
    top = -np.sort(-scores, axis=1)[:, :2]
    return np.asarray(scores - np.where(scores == top[:, :1], top[:, -1:], top[:, :1]))


def _links(pairs: Sequence[tuple[int, int]], shape: tuple[int, int]) -> csr_matrix:
    rows, columns = np.array(pairs, np.intp).reshape(-1, 2).T
    return csr_matrix((np.ones(len(pairs), np.float32), (rows, columns)), shape=shape)
