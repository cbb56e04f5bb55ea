"""The papers give no confidence, so each method's is fitted on answers for texts that it did not train on."""

from collections.abc import Iterator, Sequence

import numpy as np

from lessontag.tagging.calibration import fit_chance, shown
from lessontag.tagging.features import Array
from lessontag.tagging.labels import Status
from lessontag.tagging.records import Record
from lessontag.tagging.tagger import APPLY_FROM

FOLDS = 5
_ENOUGH = 1500  # held-out texts


def held_out(records: Sequence[Record]) -> Iterator[tuple[Array, Array]]:
    """Rows to train on and rows to try, fold by fold until there are enough. Groups stay whole if there are five."""
    keys = [record.group or f"\0{place}" for place, record in enumerate(records)]
    names, groups = np.unique(keys, return_inverse=True)
    if len(names) < FOLDS:
        groups = np.arange(len(records))
    random = np.random.default_rng(0)
    folds = random.permutation(groups.max() + 1)[groups] % FOLDS
    wanted = _ENOUGH
    for fold in range(FOLDS):
        tried = random.permutation(np.flatnonzero(folds == fold))[:wanted]
        if len(tried):
            yield np.flatnonzero(folds != fold), tried
        wanted -= len(tried)


def fit_confidence(signs: Sequence[Sequence[float]], right: Sequence[bool], width: int) -> Array:
    """Weights for `calibration.chance`, over `width` signs.

    Each answer also counts a little as its opposite, so that n right answers of n give (n + 1) / (n + 2), not 1.
    """
    if not right:
        return np.zeros(width + 1)
    doubt, count = 1 / (len(right) + 2), len(right)
    outcomes = [*right, *(not each for each in right)]
    return fit_chance([*signs, *signs], outcomes, np.repeat([1 - doubt, doubt], count), cost=1)


def verdict(confidence: float, may_apply: bool) -> tuple[float, Status]:
    confidence = shown(confidence if may_apply else min(confidence, 0.5))
    return confidence, "applied" if confidence >= APPLY_FROM else "suggested"
