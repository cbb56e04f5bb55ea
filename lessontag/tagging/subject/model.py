"""Subject: a linear score for each subject, averaged over the text's parts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lessontag.curriculum.subjects import SUBJECTS
from lessontag.tagging.calibration import chance
from lessontag.tagging.features import Array, Vector

# Timetables, forms and minutes: papers that teach nothing.
NOTHING = "none"
CLASSES = (*SUBJECTS, NOTHING)


@dataclass(frozen=True)
class SubjectGuess:
    subject: str
    teaches: bool
    signs: tuple[float, ...]
    """What calibration knows of the guess."""
    contributions: Array
    """Each feature's share in the subject's score."""


@dataclass(frozen=True)
class SubjectModel:
    focus: Array
    """For each feature, how far it keeps to a few subjects. Words that every subject uses are all but left out."""
    weights: Array
    """A row for each feature, a column for each of `CLASSES`."""
    bias: Array
    calibration: Array

    def guess(self, vectors: Sequence[Vector]) -> SubjectGuess:
        parts = [self._focused(vector) for vector in vectors]
        # A part counts by how much it says about any subject, so front matter does not dilute a book.
        strength = sum(math.sqrt(values @ values) for values, _ in parts) or 1e-3
        scores: list[float] = (sum(values @ rows for values, rows in parts) / strength + self.bias).tolist()
        nothing = scores.pop()
        first, second = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)[:2]
        margin = scores[first] - max(scores[second], nothing)
        size = math.log1p(min(len(vector.ids) for vector in vectors))
        signs = (margin, math.sqrt(max(margin, 0)), scores[first], size, math.log(strength / len(parts)))
        contributions = np.concatenate([values * rows[:, first] for values, rows in parts])
        return SubjectGuess(CLASSES[first], scores[first] > nothing, signs, contributions)

    def confidence(self, guess: SubjectGuess) -> float:
        return chance(self.calibration, guess.signs)

    def _focused(self, vector: Vector) -> tuple[Array, Array]:
        return vector.values * self.focus.take(vector.ids), self.weights.take(vector.ids, axis=0)
