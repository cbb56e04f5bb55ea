"""Audience age, in two steps: the words give a few readings of the age, and a small model weighs them with style."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lessontag.ages import ADULT, AgeRange
from lessontag.tagging.age.bands import BANDS, EDGES, MIDDLES, spread
from lessontag.tagging.calibration import chance
from lessontag.tagging.features import Array, Vector

# The columns of `AgeModel.table`, BANDS of each.
OLDER, USAGE, FIRST_USE, TAUGHT = (slice(start, start + BANDS) for start in range(0, 4 * BANDS, BANDS))

WIDEST = 4
_PRIOR_FLOOR = 0.04  # a course holds some material for other ages


@dataclass(frozen=True)
class AgeGuess:
    ages: AgeRange
    bands: Array
    signs: tuple[float, ...]
    """What calibration knows of the guess."""


@dataclass(frozen=True)
class AgeModel:
    table: Array
    """For each feature: a regression on being at least each band's age, how much each band uses it, the band
    that first does, and the bands whose curriculum teaches it."""
    weights: Array
    """From the readings and the style, with a last row of intercepts, to the bands."""
    calibration: Array

    def guess(self, vectors: Sequence[Vector], style: Sequence[float], prior: AgeRange | None = None) -> AgeGuess:
        scores = np.concatenate([readings(self.table, vectors), style, [1]]) @ self.weights
        bands = np.exp(scores - scores.max())
        if prior:
            bands *= _PRIOR_FLOOR + (spread(prior) > 0)
        return settle(bands / bands.sum(), min(len(vector.ids) for vector in vectors))

    def confidence(self, guess: AgeGuess) -> float:
        return chance(self.calibration, guess.signs)

    def contributions(self, vectors: Sequence[Vector], guess: AgeGuess) -> Array:
        """How much each feature raises the chosen bands' score over the others', through every reading."""
        toward = self.weights[: 4 * BANDS] @ (spread(guess.ages) - 1 / BANDS)
        parts = []
        for vector in vectors:
            rows = self.table[vector.ids]
            parts.append((rows * _scales(vector, rows)) @ toward)
        return np.concatenate(parts)


def readings(table: Array, vectors: Sequence[Vector]) -> Array:
    total = np.zeros(4 * BANDS)
    for vector in vectors:
        rows = table[vector.ids]
        total += (rows * _scales(vector, rows)).sum(0)
    return total / len(vectors)


def _scales(vector: Vector, rows: Array) -> Array:
    """Each reading but the regression is an average over the words, so that length does not move it."""
    values = vector.values
    taught = values @ rows[:, TAUGHT].sum(1)
    each = (
        values,
        values / (values.sum() or 1),
        np.full(len(values), 1 / (len(values) + 1)),
        values / (taught + 0.3),
    )
    return np.repeat(np.array(each).T, BANDS, axis=1)


def settle(bands: Array, features: int) -> AgeGuess:
    """The range to report: around the median, as wide as the doubt, and no wider than `WIDEST`."""
    below = np.concatenate([[0], bands.cumsum()])
    low, median, high = np.interp((0.2, 0.5, 0.8), below, EDGES).tolist()
    if median >= ADULT:
        ages = AgeRange(ADULT, None)
    else:
        width = min(max(round(high - low), 2), WIDEST)
        youngest = max(round(median - width / 2), int(EDGES[0]))
        ages = AgeRange(youngest, min(youngest + width, ADULT))
    # A true range is about a year wide, so one that starts a year below ours still overlaps it.
    start, end = np.interp((ages.min - 1, ages.end + 1), EDGES, below).tolist()
    inside = min(max(end - start, 0.01), 0.99)
    deviation = math.sqrt(bands @ (MIDDLES - median) ** 2)
    return AgeGuess(ages, bands, (math.log(inside / (1 - inside)), deviation, math.log1p(features)))
