"""Fitting the age model."""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from lessontag.ages import AgeRange
from lessontag.tagging.age.bands import BANDS, broad_band, spread
from lessontag.tagging.age.model import AgeModel, readings
from lessontag.tagging.age.style import style
from lessontag.tagging.calibration import fit_chance
from lessontag.tagging.examples import TOPICS, Example, Examples
from lessontag.tagging.features import Array

_RIDGE = 1.5
_SMOOTHING = 0.05
_FIRST_USE_SHARE = 0.2
_COST = 0.005


def train_age(examples: Examples) -> AgeModel:
    """The second step learns from readings of sources that the first step did not see."""
    examples = examples.where(lambda example: example.ages is not None)
    styles = [style(example.analysis) for example in examples.items]
    found, places = [], []
    for training, held_out in examples.folds():
        table = _word_table(training)
        found += [readings(table, [examples.vectors[place]]) for place in held_out]
        places += held_out
    inputs = np.array([[*each.values, *styles[place]] for each, place in zip(found, places, strict=True)])
    truths = [_ages(examples.items[place]) for place in places]
    model = AgeModel(_word_table(examples), _weigh(inputs, truths, examples.balance(_band)[places]), np.zeros(0))
    guesses = [model.guess(each, styles[place]) for each, place in zip(found, places, strict=True)]
    right = [guess.ages.overlaps(truth) for guess, truth in zip(guesses, truths, strict=True)]
    weights = examples.calibration_weights(_band)[places]
    return replace(model, calibration=fit_chance([guess.signs for guess in guesses], right, weights))


def _ages(example: Example) -> AgeRange:
    assert example.ages is not None
    return example.ages


def _band(example: Example) -> int:
    return broad_band(_ages(example))


def _word_table(examples: Examples) -> Array:
    # Half way to weighing each subject alike within an age, so that a subject's words do not pass for an age's.
    weights = np.sqrt(examples.balance(_band) * examples.balance(lambda example: (example.subject, _band(example))))
    broad = np.array([_band(example) for example in examples.items])
    weights *= len(weights) / len(set(broad)) / np.bincount(broad, weights)[broad]
    matrix = examples.matrix()
    present = (matrix > 0).astype(float)
    bands = np.array([spread(_ages(example)) for example in examples.items])
    weighted = bands * weights[:, None]

    at_least = bands[:, ::-1].cumsum(1)[:, ::-1]
    older = Ridge(alpha=_RIDGE, solver="sparse_cg").fit(matrix, at_least, sample_weight=weights).coef_.T

    mass = matrix.T @ weighted
    usage = np.log(mass * (mass.sum() / BANDS / mass.sum(0)) + _SMOOTHING)
    usage -= usage.mean(1, keepdims=True)

    shares = present.T @ weighted
    shares /= shares.sum(0)
    reached = shares.cumsum(1) / (shares.sum(1, keepdims=True) + 1e-12)
    first_use = reached >= _FIRST_USE_SHARE

    frequency = np.log1p(present.T @ np.column_stack([weights, weights * (broad == 0)]))

    is_topic = np.array([example.source == TOPICS for example in examples.items])
    lessons = present[is_topic].T @ bands[is_topic]
    times = lessons.sum(1, keepdims=True)
    # Half where a term is first taught and half wherever it is; a term that many points use says little.
    earliest = np.eye(BANDS)[(lessons > 0).argmax(1)] * (times > 0)
    taught = (earliest + lessons / np.maximum(times, 1e-9)) / 2 / np.sqrt(np.maximum(times, 1))
    return np.hstack([older, usage, first_use, frequency, taught, taught.sum(1, keepdims=True)]).astype(np.float32)


def _weigh(inputs: Array, truths: list[AgeRange], balance: Array) -> Array:
    """A softmax regression. A text that spans several bands counts in each by its share."""
    bands = np.array([spread(truth) for truth in truths])
    bands[0] += 1e-6  # so that a band with no text still has a column
    rows, classes = np.nonzero(bands)
    scaler = StandardScaler().fit(inputs)
    model = LogisticRegression(alpha=1 / _COST, max_iter=1000)
    model.fit(scaler.transform(inputs)[rows], classes, sample_weight=balance[rows] * bands[rows, classes])
    weights = model.coef_.T / scaler.scale_[:, None]
    return np.vstack([weights, model.intercept_ - scaler.mean_ @ weights])
