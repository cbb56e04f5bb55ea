"""One language's subject and age models, adapted to a school's labels."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.sparse import diags, hstack

from lessontag.ages import ADULT
from lessontag.language.analysis import Analysis
from lessontag.tagging import knowledge_base
from lessontag.tagging.age.bands import BANDS, EDGES, spread
from lessontag.tagging.age.model import AgeModel, readings
from lessontag.tagging.age.style import style
from lessontag.tagging.calibration import fit_chance
from lessontag.tagging.examples import as_matrix
from lessontag.tagging.features import Array, Vector, Vocabulary
from lessontag.tagging.learning.example import Taught
from lessontag.tagging.learning.nudging import fit_nudge
from lessontag.tagging.modelfile import Models, shipped
from lessontag.tagging.points.sparse import unit_rows
from lessontag.tagging.subject.characters import character_idf, character_vector, characters
from lessontag.tagging.subject.model import NOTHING, SubjectModel

# From a subject's score to a logit. The shipped scores count for less as the school's labels grow.
_SHARPNESS_WITH_FEW, _SHARPNESS, _FEW = 4.0, 1.3, 200
_FREEDOM = 50.0
# With many labels, an age that is right enough teaches nothing, or a senior school would make all texts senior.
_ENOUGH = 0.7
_FOCUSED, _CHARACTERS = 0.4, 0.8  # how far the nudge works through the focused words and characters, beside all words
# Written passages are rehearsed so that the rest is not forgotten, and give way where the school has labels of its own.
_REHEARSAL_EACH, _REHEARSAL_LABELS = 0.3, 20
_MOST_NEW_WORDS = 60_000
_CALIBRATE_FROM, _FOLDS, _MOST_HELD_OUT = 200, 3, 3000


@dataclass(frozen=True, slots=True)
class Seen:
    """A labelled text without its analysis, which would not fit in memory 100,000 times."""

    taught: Taught
    names: tuple[str, ...]
    counts: Array
    characters: Array
    style: list[float]

    @classmethod
    def of(cls, taught: Taught, analysis: Analysis, language: str) -> Seen:
        parts = shipped(language).vocabulary.counting.parts(analysis)
        counts = parts[len(parts) // 2]  # one part, so that a book weighs as one label
        written = characters(analysis.folded if language == "zh" else "")
        values = np.fromiter(counts.values(), np.float32)
        return cls(taught, tuple(counts), values, written, style(analysis) if taught.has_age else [])


@dataclass(frozen=True)
class _Rows:
    seen: Sequence[Seen]
    vectors: Sequence[Vector]
    own: int
    """The school's rows come first."""

    def weights(self, allowed: Array) -> Array:
        own = np.array([seen.taught.record.weight for seen in self.seen[: self.own]])
        shares = allowed / allowed.sum(1, keepdims=True)
        rivals = shares[self.own :] @ (own @ shares[: self.own])
        return np.append(own, _REHEARSAL_EACH * _REHEARSAL_LABELS / (_REHEARSAL_LABELS + rivals)).astype(np.float32)


def adapt(language: str, school: Sequence[Seen]) -> Models:
    models = _widened(shipped(language), school)
    if rows := _rows(models, language, school, lambda taught: taught.has_subject):
        models = replace(models, subject=_adapt_subject(models.subject, rows))
    if rows := _rows(models, language, school, lambda taught: taught.has_age):
        models = replace(models, age=_adapt_age(models.age, rows))
    return models


@cache
def _rehearsed(language: str) -> list[Seen]:
    records = knowledge_base.passages(language)
    return [Seen.of(Taught(record), record.context.analyse(record.text), language) for record in records]


def _widened(models: Models, school: Sequence[Seen]) -> Models:
    """The same models, with room for the school's own words."""
    old = models.vocabulary
    known = set(old.names)
    found = Counter(name for seen in school for name in seen.names if name not in known and not name.isdigit())
    added = found.most_common(_MOST_NEW_WORDS)
    idf = np.minimum(1 + np.log((len(school) + 1000) / (1 + np.array([count for _, count in added]))), old.idf.max())

    def longer(table: Array) -> Array:
        return np.concatenate([table, np.zeros((len(added), *table.shape[1:]), np.float32)])

    return replace(
        models,
        vocabulary=Vocabulary(
            [*old.names, *(name for name, _ in added)], np.append(old.idf, idf).astype(np.float32), old.counting
        ),
        subject=replace(models.subject, focus=longer(models.subject.focus), weights=longer(models.subject.weights)),
        age=replace(models.age, table=longer(models.age.table)),
    )


def _rows(models: Models, language: str, school: Sequence[Seen], has_label: Callable[[Taught], bool]) -> _Rows | None:
    own = [seen for seen in school if has_label(seen.taught)]
    if not own:
        return None
    rehearsed = [seen for seen in _rehearsed(language) if has_label(seen.taught)]
    vectors = [models.vocabulary.vector(dict(zip(s.names, s.counts.tolist(), strict=True))) for s in own + rehearsed]
    return _Rows(own + rehearsed, vectors, len(own))


def _adapt_subject(model: SubjectModel, rows: _Rows) -> SubjectModel:
    added = sorted({seen.taught.record.subject or NOTHING for seen in rows.seen}.difference(model.classes))
    classes, at = (*model.classes[:-1], *added, NOTHING), [len(model.classes) - 1] * len(added)
    model = replace(
        model, classes=classes, weights=np.insert(model.weights, at, 0, 1), bias=np.insert(model.bias, at, 0)
    )
    words = as_matrix(rows.vectors, len(model.focus))
    focused = unit_rows(words @ diags(model.focus))
    sharpness = _SHARPNESS + (_SHARPNESS_WITH_FEW - _SHARPNESS) * _FEW / (_FEW + rows.own)
    scores = sharpness * (focused @ model.weights + model.bias)
    allowed = np.array([[seen.taught.allows_subject(name) for name in classes] for seen in rows.seen])
    idf = character_idf([seen.characters for seen in rows.seen])
    written = as_matrix([character_vector(seen.characters, idf) for seen in rows.seen], len(idf))
    features = hstack([words, _FOCUSED * focused, _CHARACTERS * written], "csr", np.float32)

    def fit(weights: Array) -> SubjectModel:
        nudge = fit_nudge(features, scores, allowed, weights, _FREEDOM) / sharpness
        plain, through_focus, by_character = np.split(nudge, [len(model.focus), 2 * len(model.focus)])
        found = replace(model, weights=model.weights + _FOCUSED * through_focus, nudge=plain)
        return replace(found, by_character=_CHARACTERS * by_character, character_idf=idf) if written.nnz else found

    def judge(trial: SubjectModel, row: int) -> tuple[Sequence[float], bool]:
        guess = trial.guess([rows.vectors[row]], rows.seen[row].characters)
        return guess.signs, bool(allowed[row, classes.index(guess.subject)])

    sure = [row for row in range(rows.own) if rows.seen[row].taught.record.subject]
    weights = rows.weights(allowed)
    return replace(fit(weights), calibration=_calibration(model.calibration, weights, sure, fit, judge))


def _adapt_age(model: AgeModel, rows: _Rows) -> AgeModel:
    pairs = list(zip(rows.vectors, rows.seen, strict=True))
    scores = np.array([model.scores(readings(model.table, [vector]), seen.style) for vector, seen in pairs])
    allowed = np.array([_allowed_bands(seen.taught) for seen in rows.seen])
    features = as_matrix(rows.vectors, len(model.table)).astype(np.float32)
    enough = _ENOUGH + (1 - _ENOUGH) * _FEW / (_FEW + rows.own)

    def fit(weights: Array) -> AgeModel:
        return replace(model, nudge=fit_nudge(features, scores, allowed, weights, _FREEDOM, enough))

    def judge(trial: AgeModel, row: int) -> tuple[Sequence[float], bool]:
        vector, seen = pairs[row]
        guess, true = trial.guess(readings(trial.table, [vector]), seen.style), seen.taught.record.ages
        return guess.signs, bool(true and guess.ages.overlaps(true))

    sure = [row for row in range(rows.own) if rows.seen[row].taught.record.ages]
    weights = rows.weights(allowed)
    return replace(fit(weights), calibration=_calibration(model.calibration, weights, sure, fit, judge))


def _allowed_bands(taught: Taught) -> Array:
    if taught.record.ages:
        return np.asarray(spread(taught.record.ages) > 0)
    if taught.record.audience:
        return np.asarray((EDGES[:-1] >= ADULT) == (taught.record.audience == "adult"))
    allowed = sum((spread(ages) for ages in taught.wrong_ages), np.zeros(BANDS)) == 0
    return np.asarray(allowed | ~allowed.any())


def _calibration[M](
    shipped_one: Array,
    all_weights: Array,
    sure: Sequence[int],
    fit: Callable[[Array], M],
    judge: Callable[[M, int], tuple[Sequence[float], bool]],
) -> Array:
    """Fitted on the school's own held-out labels, once there are enough of them, right and wrong."""
    if len(sure) < _CALIBRATE_FROM:
        return shipped_one
    judged: list[tuple[Sequence[float], bool]] = []
    for fold in np.array_split(np.random.default_rng(0).permutation(sure), _FOLDS):
        if len(judged) < _MOST_HELD_OUT / 2:
            held, weights = fold[:_MOST_HELD_OUT].tolist(), all_weights.copy()
            weights[held] = 0
            trial = fit(weights)
            judged += [judge(trial, row) for row in held]
    signs, right = zip(*judged, strict=True)
    if min(sum(right), len(right) - sum(right)) < 10:
        return shipped_one
    return fit_chance(signs, right, np.ones(len(right)), cost=1)
