"""Audience age, in two steps: the words give a few readings of the age, and a small model weighs them with style."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lessontag.ages import ADULT, AgeRange
from lessontag.tagging.age.bands import BANDS, EDGES, MIDDLES, spread
from lessontag.tagging.calibration import chance
from lessontag.tagging.features import Array, Vector

# The columns of `AgeModel.table`. For each feature:
# - a regression on the text's being at least each band's age;
# - how much each band uses it;
# - whether each band has met it, then how frequent it is in all texts and in young children's;
# - the bands whose curriculum teaches it, then their sum.
WIDTHS = (BANDS, BANDS, BANDS + 2, BANDS + 1)
COLUMNS = sum(WIDTHS)
_READING_OF_COLUMN = np.repeat(np.eye(len(WIDTHS), dtype=np.float32), WIDTHS, axis=1)

WIDEST = 4
_PRIOR_FLOOR = 0.04  # a course holds some material for other ages
_ADULT_PRIOR = 0.25  # training weighs four broad bands alike
_SENIOR = ADULT - 2


@dataclass(frozen=True)
class Readings:
    values: Array
    """One for each column of the table, averaged over the text's parts."""
    parts: Sequence[tuple[Array, Array]]
    """Each part's rows of the table, and each row's weight in each reading."""
    vectors: Sequence[Vector]


@dataclass(frozen=True)
class AgeGuess:
    ages: AgeRange
    bands: Array
    signs: tuple[float, ...]
    """What calibration knows of the guess."""


@dataclass(frozen=True)
class AgeModel:
    table: Array
    weights: Array
    """From the readings and the style, with a last row of intercepts, to the bands."""
    calibration: Array
    nudge: Array | None = None
    """What a school's labels add: a row for each feature, and a column for each band."""

    def scores(self, found: Readings, style: Sequence[float]) -> Array:
        scores = found.values @ self.weights[:COLUMNS] + np.array([*style, 1], np.float32) @ self.weights[COLUMNS:]
        if self.nudge is not None:
            scores += sum(v.values @ self.nudge.take(v.ids, axis=0) for v in found.vectors) / len(found.vectors)
        return np.asarray(scores)

    def guess(self, found: Readings, style: Sequence[float], prior: AgeRange | None = None) -> AgeGuess:
        scores = self.scores(found, style)
        bands = np.exp(scores - max(scores.tolist()))
        if prior:
            bands *= _PRIOR_FLOOR + (spread(prior) > 0)
        return _settle(bands / bands.sum(), min(len(rows) for rows, _ in found.parts))

    def confidence(self, guess: AgeGuess) -> float:
        return chance(self.calibration, guess.signs)

    def contributions(self, found: Readings, guess: AgeGuess) -> Array:
        """How much each feature raises the chosen bands' score over the others', through every reading."""
        contrast = spread(guess.ages) - np.float32(1 / BANDS)
        toward = _READING_OF_COLUMN * (self.weights[:COLUMNS] @ contrast)
        shares = np.concatenate([((toward @ rows.T) * scales).sum(0) for rows, scales in found.parts])
        if self.nudge is not None:
            shares += np.concatenate([v.values * (self.nudge.take(v.ids, axis=0) @ contrast) for v in found.vectors])
        return shares


def readings(table: Array, vectors: Sequence[Vector]) -> Readings:
    """Each reading but the regression is an average over the words, so that length does not move it."""
    parts = []
    for vector in vectors:
        rows, values = table.take(vector.ids, axis=0), vector.values
        shares = [1, 1 / (values.sum() or 1), 0, 1 / (values @ rows[:, -1] + 0.3)]
        scales = np.array(shares, np.float32)[:, None] * values
        scales[2] = 1 / (len(values) + 1)
        parts.append((rows, scales))
    total = sum(((scales @ rows) * _READING_OF_COLUMN).sum(0) for rows, scales in parts)
    return Readings(np.asarray(total / len(parts)), parts, vectors)


def _settle(bands: Array, features: int) -> AgeGuess:
    """The range to report: around the median, as wide as the doubt, and no wider than `WIDEST`."""
    below = np.concatenate([[0], bands.cumsum()])
    low, median, high = np.interp((0.1, 0.5, 0.9), below, EDGES).tolist()
    adult = float(bands[-1])
    if adult > 0.7:
        ages = AgeRange(ADULT, None)
    elif adult > _ADULT_PRIOR and median > _SENIOR - 2:
        ages = AgeRange(_SENIOR, None)  # the last years of school and the first of university share much
    else:
        width = min(max(round(high - low), 2), WIDEST)
        youngest = max(round(median - width / 2), int(EDGES[0]))
        ages = AgeRange(youngest, min(youngest + width, ADULT))
    # A true range is about a year wide, so one that starts a year below ours still overlaps it.
    start, end = np.interp((ages.min - 1, ages.end + 1), EDGES, below).tolist()
    inside = min(max(end - start, 0.005), 0.995)
    deviation = math.sqrt(bands @ (MIDDLES - median) ** 2)
    return AgeGuess(ages, bands, (math.log(inside / (1 - inside)), deviation, math.log1p(features)))
