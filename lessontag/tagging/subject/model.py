"""Subject: a linear score for each subject, averaged over the text's parts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lessontag.curriculum.subjects import SUBJECTS
from lessontag.tagging.calibration import chance
from lessontag.tagging.features import Array, Vector
from lessontag.tagging.subject.characters import character_vector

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
    """A row for each feature, a column for each of `classes`."""
    bias: Array
    calibration: Array
    nudge: Array | None = None
    """What a school's labels add, over all of a text's words and not only the focused ones."""
    by_character: Array | None = None
    """The same, over its Chinese characters."""
    character_idf: Array | None = None
    classes: tuple[str, ...] = CLASSES
    """`NOTHING` is last."""

    def guess(self, vectors: Sequence[Vector], characters: Array | None = None) -> SubjectGuess:
        focused = [vector.values * self.focus.take(vector.ids) for vector in vectors]
        # A part counts by how much it says about any subject, so front matter does not dilute a book.
        strength = sum(math.sqrt(values @ values) for values in focused) or 1e-3
        parts = [
            (values / strength, self.weights.take(v.ids, axis=0)) for values, v in zip(focused, vectors, strict=True)
        ]
        terms = [parts]
        if self.nudge is not None:
            terms.append([(v.values / len(vectors), self.nudge.take(v.ids, axis=0)) for v in vectors])
        total = sum(values @ rows for term in terms for values, rows in term) + self.bias
        if characters is not None and self.by_character is not None and self.character_idf is not None:
            total += character_vector(characters, self.character_idf).values @ self.by_character[characters]
        scores: list[float] = total.tolist()
        nothing = scores.pop()
        first, second = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)[:2]
        margin = scores[first] - max(scores[second], nothing)
        size = math.log1p(min(len(vector.ids) for vector in vectors))
        signs = (margin, math.sqrt(max(margin, 0)), scores[first], size, math.log(strength / len(parts)))
        shares = [np.concatenate([values * rows[:, first] for values, rows in term]) for term in terms]
        return SubjectGuess(self.classes[first], scores[first] > nothing, signs, sum(shares[1:], shares[0]))

    def confidence(self, guess: SubjectGuess) -> float:
        return chance(self.calibration, guess.signs)
