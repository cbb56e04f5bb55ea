"""Knowledge points by one support vector machine for each point, over the terms that TF-IDF chose."""

import math
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.sparse import csc_array, csr_array, vstack

from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum
from lessontag.errors import InvalidError
from lessontag.language.analysis import Analysis
from lessontag.tagging.calibration import chance, shown
from lessontag.tagging.features import Array, readable
from lessontag.tagging.labels import PointLabel
from lessontag.tagging.methods import Facet
from lessontag.tagging.methods.confidence import fit_confidence, held_out
from lessontag.tagging.methods.point_terms import bank_idf, content_terms, covering_terms
from lessontag.tagging.methods.storing import Stored, sparse_arrays
from lessontag.tagging.methods.term_matrix import term_matrix, unit_rows
from lessontag.tagging.points.labelling import MOST_APPLIED, MOST_SUGGESTED
from lessontag.tagging.records import Record

COST = 1.0
# These two bound the time and the size of each machine, however large the bank.
MOST_NEGATIVES, MOST_WEIGHTS = 2000, 2000
_SUGGEST_FROM = 0.15
_EVIDENCE = 3
_UNFITTED = np.array([1.0, 0.0])  # for too few questions to hold any out: 0.5 on the plane, 0.73 on the margin


@dataclass(frozen=True)
class Svm:
    facet: ClassVar[Facet] = "points"
    name: str
    curriculum: str
    points: list[str]
    terms: list[str]
    weights: csc_array
    """A row for each point, a column for each term."""
    bias: Array
    calibration: Array

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.terms)}

    def decisions(self, ids: Array) -> Array:
        """w·x + b for each point, where x marks the terms `ids` and is of unit length."""
        return np.asarray(self.weights[:, ids].sum(axis=1) / math.sqrt(len(ids) or 1) + self.bias)

    def label(self, analysis: Analysis, shelf: Shelf) -> tuple[PointLabel, ...]:
        curriculum = shelf.get(self.curriculum)
        ids = np.array([self._ids[name] for name in content_terms(analysis) if name in self._ids], np.intp)
        if not len(ids):
            return ()
        decisions = self.decisions(ids)
        applied: list[PointLabel] = []
        suggested: list[PointLabel] = []
        weights = self.weights[:, ids].tocsr()
        for place in np.argsort(-decisions, kind="stable"):
            point = curriculum.by_id.get(self.points[place])
            if point is None or point.retired:
                continue
            row = weights[[place]].toarray()[0]
            evidence = readable(analysis, (self.terms[ids[at]] for at in np.argsort(-row) if row[at] > 0), _EVIDENCE)
            confidence = chance(self.calibration, [decisions[place]])
            fields = point.id, curriculum.name, point.name, curriculum.path(point)
            if decisions[place] > 0 and evidence and len(applied) < MOST_APPLIED:
                applied.append(PointLabel(*fields, shown(confidence), "applied", evidence))
            elif len(suggested) < MOST_SUGGESTED and (confidence >= _SUGGEST_FROM or not (applied or suggested)):
                suggested.append(PointLabel(*fields, shown(min(confidence, 0.5)), "suggested", evidence))
            else:
                break
        return (*applied, *suggested)

    def stored(self) -> Stored:
        header = {"curriculum": self.curriculum, "points": self.points, "terms": self.terms}
        return Stored(header, {"bias": self.bias, "calibration": self.calibration} | sparse_arrays(self.weights))


def plane(vectors: csr_array, inside: Array, weights: Array) -> tuple[Array, float]:
    """w and b of the widest soft margin between the questions `inside` a point and the others."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    machine = LinearSVC(loss="hinge", C=COST, class_weight="balanced", tol=1e-2, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        machine.fit(vectors, inside, sample_weight=weights)
    return machine.coef_[0], float(machine.intercept_[0])


def train(name: str, records: Sequence[Record], curriculum: Curriculum | None) -> Svm:
    if curriculum is None:
        raise InvalidError(f"The method {name} needs the curriculum that the points are in: give --curriculum.")
    records = [record for record in records if record.points]
    for record in records:
        if unknown := [key for key in record.points or () if key not in curriculum.by_id]:
            raise InvalidError(f"Record {record.id}: '{unknown[0]}' is not a point of '{curriculum.name}'.")
    labels = [frozenset(key for key in record.points or () if not curriculum.by_id[key].retired) for record in records]
    if len(set(labels)) < 2:
        found = "all of these have the same" if records else "none of these has `points`"
        raise InvalidError(f"The method {name} needs records of at least two different points, and {found}.")
    matrix, weights = term_matrix(records, content_terms), np.array([record.weight for record in records], float)
    weights /= weights.max()
    weights /= weights.mean()

    def fit(rows: Array) -> tuple[Svm, Array] | None:
        machines = _machines(matrix.counts[rows], [labels[row] for row in rows], weights[rows])
        if not machines:
            return None
        points, columns, planes, bias = machines
        terms = [matrix.names[column] for column in columns]
        return Svm(name, curriculum.name, points, terms, planes, bias, _UNFITTED), columns

    if not (whole := fit(np.arange(len(records)))):
        raise InvalidError(f"The method {name} needs texts with nouns or verbs in them, and these records have none.")
    signs, right = [], []
    for rows, tried in held_out(records):
        if fitted := fit(rows):
            model, held = fitted[0], matrix.counts[tried][:, fitted[1]]
            for row, ids in zip(tried, np.split(held.indices, held.indptr[1:-1]), strict=True):
                decisions = model.decisions(ids)
                for place in np.argsort(-decisions)[: 2 * MOST_SUGGESTED]:
                    signs.append([decisions[place]])
                    right.append(model.points[place] in labels[row])
    calibration = fit_confidence(signs, right, 1)
    return replace(whole[0], calibration=calibration) if calibration[0] > 0 else whole[0]


def restore(name: str, stored: Stored) -> Svm:
    curriculum, points, terms = (stored.header[key] for key in ("curriculum", "points", "terms"))
    return Svm(name, curriculum, points, terms, stored.sparse(), stored.arrays["bias"], stored.arrays["calibration"])


def _machines(
    held: csr_array, labels: Sequence[frozenset[str]], weights: Array
) -> tuple[list[str], Array, csc_array, Array] | None:
    """The points, the columns that any of them chose, and each point's w over those and its b."""
    members = defaultdict(list)
    for row, label in enumerate(labels):
        for point in label:
            members[point].append(row)
    points, idf = sorted(members), bank_idf(held)
    chosen = [covering_terms(held[members[point]], idf) for point in points]
    if not any(map(len, chosen)):
        return None
    columns = np.unique(np.concatenate(chosen))
    vectors, random = unit_rows(held[:, columns]), np.random.default_rng(0)
    by_term, planes, bias = vectors.tocsc(), [], []
    for point, terms in zip(points, chosen, strict=True):
        inside = np.zeros(len(labels), bool)
        inside[members[point]] = True
        if inside.all():  # nothing to set it against: it goes with any of its terms
            w, b = np.isin(columns, terms).astype(float), 0.0
        else:
            rows = _rows(inside, by_term[:, np.searchsorted(columns, terms[:10])], random)
            w, b = plane(vectors[rows], inside[rows], weights[rows])
        if np.count_nonzero(w) > MOST_WEIGHTS:
            w[np.argpartition(abs(w), -MOST_WEIGHTS)[:-MOST_WEIGHTS]] = 0
        planes.append(csr_array(w[None], dtype=np.float32))
        bias.append(b)
    return points, columns, vstack(planes, format="csc"), np.array(bias)


def _rows(inside: Array, best_terms: csc_array, random: np.random.Generator) -> Array:
    """A point's questions and the others; of very many others, half that have its best terms and half at random."""
    others, most = np.flatnonzero(~inside), max(MOST_NEGATIVES, 2 * int(inside.sum()))
    if len(others) > most:
        alike = others[np.argpartition(-best_terms.sum(axis=1)[others], most // 2)[: most // 2]]
        others = np.union1d(alike, random.choice(others, most // 2, replace=False))
    return np.concatenate([np.flatnonzero(inside), others])
