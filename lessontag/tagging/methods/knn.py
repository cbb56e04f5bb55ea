"""Subject by class-weighted TF-IDF and the nearest neighbours of a density-cut training set (Cao, 2020)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.sparse import csc_array, csr_array

from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum
from lessontag.errors import InvalidError
from lessontag.language.analysis import Analysis
from lessontag.language.terms import FUNCTION_WORDS
from lessontag.tagging.calibration import LEAST_EVIDENCE, chance
from lessontag.tagging.features import Array, readable
from lessontag.tagging.labels import SubjectLabel
from lessontag.tagging.methods import Facet
from lessontag.tagging.methods.class_weights import Reading, as_printed, best_terms, class_weights, evenness
from lessontag.tagging.methods.confidence import fit_confidence, held_out, verdict
from lessontag.tagging.methods.density import kept_rows
from lessontag.tagging.methods.storing import Stored, sparse_arrays
from lessontag.tagging.methods.term_matrix import TermMatrix, term_matrix, unit_rows
from lessontag.tagging.records import Record
from lessontag.tagging.subject.model import NOTHING

FEATURES, K, MIN_POINTS = 500, 15, 10
READINGS: dict[str, Reading | None] = {"knn": evenness, "knn-printed": as_printed, "knn-plain": None}
_EVIDENCE = 5
_SIGNS = 4


@dataclass(frozen=True)
class Guess:
    winner: int
    signs: tuple[float, ...]
    """What calibration knows of the vote."""
    voters: Array
    """The neighbours that are of the winning class."""


@dataclass(frozen=True)
class Knn:
    facet: ClassVar[Facet] = "subject"
    name: str
    subjects: list[str]
    terms: list[str]
    languages: list[str]
    weights: Array
    """A row for each subject, a column for each term."""
    vectors: csc_array
    """The training texts, of unit length."""
    classes: Array
    calibration: Array

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.terms)}

    def label(self, analysis: Analysis, shelf: Shelf) -> SubjectLabel:
        found = {self._ids[name]: count for name, count in analysis.counts.items() if name in self._ids}
        ids, counts = np.fromiter(found, np.intp), np.fromiter(found.values(), float)
        guess = self.guess(ids, counts)
        if guess is None:
            return SubjectLabel(self.subjects[np.bincount(self.classes).argmax()], 0.0, "suggested", ())
        shared = self.vectors[:, ids][guess.voters].sum(axis=0) * counts * self.weights[:, ids].max(axis=0)
        best = [self.terms[ids[place]] for place in np.argsort(-shared) if shared[place] > 0]
        evidence = readable(analysis, best, _EVIDENCE)
        may_apply = len(evidence) >= LEAST_EVIDENCE and analysis.language in self.languages
        confidence, status = verdict(chance(self.calibration, guess.signs), may_apply)
        return SubjectLabel(self.subjects[guess.winner], confidence, status, evidence)

    def cosines(self, ids: Array, counts: Array) -> Array:
        """Formula 9 against each training text. A new text has no class, so a term always has its largest weight."""
        # TF's division by the text's length is left out here and in training: it changes no cosine.
        values = counts * self.weights[:, ids].max(axis=0, initial=0)
        return np.asarray(self.vectors[:, ids] @ (values / (math.sqrt(values @ values) or 1)))

    def guess(self, ids: Array, counts: Array) -> Guess | None:
        """Nothing if the text shares no term with a training text."""
        cosines = self.cosines(ids, counts)
        nearest = np.flatnonzero(cosines > 0)
        if len(nearest) > K:
            nearest = nearest[np.argpartition(-cosines[nearest], K)[:K]]
        if not len(nearest):
            return None
        winner, lead = vote(self.classes[nearest], cosines[nearest])
        voters = nearest[self.classes[nearest] == winner]
        weights = self.weights[:, ids]
        agreeing = np.count_nonzero(weights[winner] >= weights.max(axis=0))
        signs = (lead / len(nearest), float(cosines[voters].mean()), math.log1p(agreeing), math.log(len(ids)))
        return Guess(winner, signs, voters)

    def cut(self, min_points: int) -> Knn:
        rows = self.vectors.tocsr()
        kept = kept_rows(rows, self.classes, min_points, K)
        return replace(self, vectors=rows[kept].tocsc(), classes=self.classes[kept])

    def stored(self) -> Stored:
        header = {"subjects": self.subjects, "terms": self.terms, "languages": self.languages}
        arrays = {"weights": self.weights, "classes": self.classes, "calibration": self.calibration}
        return Stored(header, arrays | sparse_arrays(self.vectors))


def vote(classes: Array, cosines: Array) -> tuple[int, int]:
    """The class with most neighbours, or of those the greatest summed similarity, and its lead in votes."""
    votes, sums = np.bincount(classes, minlength=2), np.bincount(classes, cosines, minlength=2)
    second, first = np.lexsort((sums, votes))[-2:]
    return int(first), int(votes[first] - votes[second])


def train(name: str, records: Sequence[Record], curriculum: Curriculum | None, *, cutting: bool = True) -> Knn:
    records = [record for record in records if record.subject not in (None, "", NOTHING)]
    subjects, classes = np.unique([record.subject or "" for record in records], return_inverse=True)
    if len(subjects) < 2:
        found = f"all of these are {subjects[0]}" if records else "none of these has a `subject`"
        raise InvalidError(f"The method {name} needs records of at least two subjects, and {found}.")
    matrix = term_matrix(records, _terms)

    def fit(rows: Array) -> tuple[Knn, Array] | None:
        fitted = _fit(name, subjects.tolist(), matrix, classes, rows)
        return (fitted[0].cut(MIN_POINTS), fitted[1]) if fitted and cutting and READINGS[name] else fitted

    whole = fit(np.arange(len(records)))
    if not whole:
        needed = "a word that occurs a different number of times in two texts of a subject"
        needed = needed if READINGS[name] is as_printed else "words that tell the subjects apart"
        raise InvalidError(f"The method {name} needs {needed}, and these records have none. Add more or longer texts.")
    signs, right = [], []
    for rows, tried in held_out(records):
        if fitted := fit(rows):
            model, columns = fitted
            counts = matrix.counts[tried][:, columns]
            for true, start, end in zip(classes[tried], counts.indptr, counts.indptr[1:], strict=False):
                if guess := model.guess(counts.indices[start:end], counts.data[start:end]):
                    signs.append(guess.signs)
                    right.append(guess.winner == true)
    return replace(whole[0], calibration=fit_confidence(signs, right, _SIGNS))


def restore(name: str, stored: Stored) -> Knn:
    subjects, terms, languages = (stored.header[key] for key in ("subjects", "terms", "languages"))
    weights, classes, calibration = (stored.arrays[key] for key in ("weights", "classes", "calibration"))
    return Knn(name, subjects, terms, languages, weights, stored.sparse(), classes, calibration)


def _terms(analysis: Analysis) -> dict[str, int]:
    return {name: count for name, count in analysis.counts.items() if name not in FUNCTION_WORDS}


def _fit(name: str, subjects: list[str], matrix: TermMatrix, classes: Array, rows: Array) -> tuple[Knn, Array] | None:
    """An uncut model of some rows, and which of the matrix's columns are its terms."""
    counts, classes, languages = matrix.counts[rows], classes[rows], matrix.languages[rows]
    if not len(columns := _features(counts, classes, languages)):
        return None
    counts = counts[:, columns]
    weights = class_weights(counts, classes, len(subjects), READINGS[name])
    counts.data *= weights.max(axis=0)[counts.indices]
    counts.eliminate_zeros()
    if not len(usable := np.flatnonzero(np.diff(counts.indptr))):
        return None
    terms, vectors = [matrix.names[column] for column in columns], unit_rows(counts[usable]).tocsc()
    known = np.unique(languages[usable]).tolist()
    return Knn(name, subjects, terms, known, weights, vectors, classes[usable], np.zeros(_SIGNS + 1)), columns


def _features(counts: csr_array, classes: Array, languages: Array) -> Array:
    """500 for each language. One that has a single subject, as English may in China, joins the commonest."""
    names, languages, sizes = np.unique(languages, return_inverse=True, return_counts=True)
    for each in range(len(names)):
        if len(np.unique(classes[languages == each])) < 2:
            languages[languages == each] = sizes.argmax()
    groups = [np.flatnonzero(languages == each) for each in np.unique(languages)]
    return np.unique(np.concatenate([best_terms(counts[rows], classes[rows], FEATURES) for rows in groups]))
