"""Ages as a spread of probability over bands of years."""

from functools import cache

import numpy as np

from lessontag.ages import ADULT, AgeRange
from lessontag.tagging.features import Array

# Each band runs from one edge to the next. The last is adults, drawn two years wide.
EDGES = np.array([3, 6, 8, 10, 12, 14, 16, ADULT, ADULT + 2])
BANDS = len(EDGES) - 1
MIDDLES = (EDGES[:-1] + EDGES[1:]) / 2


@cache
def spread(ages: AgeRange) -> Array:
    """The share of a range that lies in each band."""
    start = min(max(ages.min, int(EDGES[0])), ADULT)
    overlap = np.minimum(EDGES[1:], max(ages.end, start + 1)) - np.maximum(EDGES[:-1], start)
    inside = np.maximum(overlap, 0)
    return np.asarray(inside / inside.sum(), np.float32)


def broad_band(ages: AgeRange) -> int:
    """Under 12, under 15, under 18 or adult. Training and evaluation weigh these four equally."""
    return sum(ages.middle >= edge for edge in (12, 15, ADULT))
