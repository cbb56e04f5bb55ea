"""The age label: the model's guess, set against what the title, the file name and the course state."""

from collections.abc import Sequence

import numpy as np

from lessontag.ages import AgeRange
from lessontag.language.analysis import Analysis
from lessontag.language.cues import Cue, find_cue, heading_cue
from lessontag.tagging.age.bands import EDGES, MIDDLES
from lessontag.tagging.age.model import WIDEST, AgeGuess, readings
from lessontag.tagging.age.style import style
from lessontag.tagging.calibration import LEAST_EVIDENCE, shown
from lessontag.tagging.context import Context
from lessontag.tagging.features import Vector, joined_ids
from lessontag.tagging.labels import AgeLabel
from lessontag.tagging.modelfile import Models

APPLY_FROM = 0.85
# Offering a teenager's text to a small child is the worst mistake, so a young range must leave less doubt.
_YOUNG, _MOST_DOUBT_IF_YOUNG = 11, 0.12
_FIFTEEN_AND_OVER = np.clip((EDGES[1:] - 15) / 2, 0, 1)
_EVIDENCE = 4
# Not fitted: no open corpus has titles that state a class.
_CUE_CONFIDENCE, _DOUBTED_CUE_CONFIDENCE = 0.95, 0.6
_CUE_REACH = 4.5  # years from a cue within which the text must at least be able to lie
_CUE_POSSIBLE, _CUE_LIKELY = 0.03, 0.1


def age_label(
    models: Models, analysis: Analysis, vectors: Sequence[Vector], context: Context, may_apply: bool
) -> AgeLabel:
    cue = _own_cue(analysis, context)
    setting = _course_cue(context)
    found, measures = readings(models.age.table, vectors), style(analysis)
    prior = cue or setting
    if cue:
        plausibility = _plausibility(cue.ages, models.age.guess(found, measures))
        if plausibility < _CUE_POSSIBLE:
            prior = setting
        elif cue.ages.end - cue.ages.min <= WIDEST:
            if may_apply and plausibility >= _CUE_LIKELY:
                return AgeLabel.of(cue.ages, _CUE_CONFIDENCE, "applied", (cue.words,))
            return AgeLabel.of(cue.ages, _DOUBTED_CUE_CONFIDENCE, "suggested", (cue.words,))

    guess = models.age.guess(found, measures, prior.ages if prior else None)
    ages, confidence = guess.ages, models.age.confidence(guess)
    evidence = models.vocabulary.evidence(
        analysis, joined_ids(vectors), models.age.contributions(found, guess), _EVIDENCE
    )
    if prior and prior.ages.overlaps(ages):
        ages, evidence = _within(ages, prior.ages), (prior.words, *evidence)
    if not may_apply or len(evidence) < LEAST_EVIDENCE:
        confidence = min(confidence, 0.5)
    if ages.min <= _YOUNG and (older := float(guess.bands @ _FIFTEEN_AND_OVER)) > _MOST_DOUBT_IF_YOUNG:
        confidence = min(confidence, 1 - older, APPLY_FROM - 0.01)
    return AgeLabel.of(ages, shown(confidence), "applied" if shown(confidence) >= APPLY_FROM else "suggested", evidence)


def _own_cue(analysis: Analysis, context: Context) -> Cue | None:
    for line in (context.title, context.file_stem):
        if line and (cue := find_cue(line)):
            return cue
    return heading_cue(analysis.text)


def _course_cue(context: Context) -> Cue | None:
    if context.course_ages:
        return Cue(context.course_ages, f"{context.course or ''} ({context.course_ages})".strip())
    return find_cue(context.course) if context.course else None


def _plausibility(stated: AgeRange, guess: AgeGuess) -> float:
    """A university essay about teaching grade 2 names grade 2, and reads like nothing near it."""
    return float(guess.bands[MIDDLES <= stated.end + _CUE_REACH].sum())  # noqa: SIM300


def _within(ages: AgeRange, bounds: AgeRange) -> AgeRange:
    if bounds.end - bounds.min <= 2:
        return bounds
    ends = [end for end in (ages.max, bounds.max) if end is not None]
    return AgeRange(max(ages.min, bounds.min), min(ends, default=None))
