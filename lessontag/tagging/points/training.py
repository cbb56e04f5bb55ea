"""Fitting the confidence of built-in points on model-labelled verdicts."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from lessontag.tagging.calibration import fit_chance
from lessontag.tagging.features import Array
from lessontag.tagging.points.national import Candidate
from lessontag.tagging.records import Record

# Topics are plainer in written passages than in real ones.
_WRITTEN_WEIGHT = 0.3


def train_points(
    records: Iterable[Record],
    verdicts: Mapping[str, Mapping[str, bool]],
    find: Callable[[Record], Iterator[Candidate]],
) -> Array:
    """`verdicts` says, by a record's id and then CURRICULUM:ID, whether the point is a topic of the text."""
    signs, right, weights = [], [], []
    for record in records:
        if judged := verdicts.get(str(record.id)):
            for each in find(record):
                reference = f"{each.within.curriculum.name}:{each.within.points[each.place].id}"
                if reference in judged:
                    signs.append(each.signs)
                    right.append(judged[reference])
                    weights.append(1 if record.source else _WRITTEN_WEIGHT)
    return fit_chance(signs, right, np.array(weights), cost=1)
