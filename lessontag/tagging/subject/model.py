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
    ranking: tuple[str, ...]
    """The subjects, best first."""
    teaches: bool
    signs: tuple[float, ...]
    """What calibration knows of the guess."""


@dataclass(frozen=True)
class SubjectModel:
    weights: Array
    """A row for each feature, a column for each of `CLASSES`."""
    bias: Array
    calibration: Array

    def guess(self, vectors: Sequence[Vector]) -> SubjectGuess:
        total = sum(vector.values @ self.weights[vector.ids] for vector in vectors)
        scores: list[float] = (total / len(vectors) + self.bias).tolist()
        nothing = scores.pop()
        order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
        best = scores[order[0]]
        margin = best - max(scores[order[1]], nothing)
        size = math.log1p(min(len(vector.ids) for vector in vectors))
        signs = (margin, math.sqrt(max(margin, 0)), best, size)
        return SubjectGuess(tuple(CLASSES[place] for place in order), best > nothing, signs)

    def confidence(self, guess: SubjectGuess) -> float:
        return chance(self.calibration, guess.signs)

    def contributions(self, vectors: Sequence[Vector], subject: str) -> Array:
        column = self.weights[:, CLASSES.index(subject)]
        return np.concatenate([vector.values * column[vector.ids] for vector in vectors])
