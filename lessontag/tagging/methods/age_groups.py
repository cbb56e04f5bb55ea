"""Turning the records' ages into a few groups that can be learnt."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lessontag.ages import ADULT, OLDEST, AgeRange
from lessontag.tagging.records import Record

MOST_GROUPS, LEAST_TEXTS = 6, 3
AUDIENCES = {"children": AgeRange(6, ADULT - 1), "adult": AgeRange(ADULT, None)}


def age_groups(records: Sequence[Record]) -> list[AgeRange | None]:
    """Each record's group, or nothing if it has no age that can be used."""
    stated = _stated(records)
    sizes = Counter(ages for ages in stated if ages)
    groups = [[ages] for ages in sorted(sizes, key=lambda ages: (ages.middle, ages.min, str(ages)))]
    while len(groups) > 2:
        texts = np.array([sum(sizes[ages] for ages in group) for group in groups])
        if len(groups) <= MOST_GROUPS and texts.min() >= LEAST_TEXTS:
            break
        # All adults count as of one age: it is the school years that need telling apart.
        middles = [sum(min(ages.middle, ADULT + 2) * sizes[ages] for ages in group) for group in groups] / texts
        # Ward's rule: join the neighbours whose joining adds least to the variance of age within groups.
        costs = np.diff(middles) ** 2 * texts[:-1] * texts[1:] / (texts[:-1] + texts[1:])
        if len(groups) <= MOST_GROUPS:
            costs[np.minimum(texts[:-1], texts[1:]) >= LEAST_TEXTS] = np.inf
        place = int(costs.argmin())
        groups[place : place + 2] = [groups[place] + groups[place + 1]]
    spans = {ages: span for group in groups for span in [_span(group, sizes)] for ages in group}
    return [spans[ages] if ages else None for ages in stated]


def _stated(records: Sequence[Record]) -> list[AgeRange | None]:
    """`children` alone cannot be set beside children's ranges, so whichever has more records decides."""
    ranged = sum(record.ages.audience == "children" for record in records if record.ages)
    if sum(record.audience == "children" and not record.ages for record in records) > ranged:
        return [AUDIENCES.get(record.ages.audience if record.ages else record.audience or "") for record in records]
    return [record.ages or (AUDIENCES["adult"] if record.audience == "adult" else None) for record in records]


def _span(group: list[AgeRange], sizes: Counter[AgeRange]) -> AgeRange:
    """From the lower quartile of the starts to the upper of the ends, so that one odd range does not widen it."""
    weights = [sizes[ages] for ages in group]
    ends = [OLDEST + 1 if ages.max is None else ages.max for ages in group]
    start = int(np.quantile([ages.min for ages in group], 0.25, weights=weights, method="inverted_cdf"))
    end = int(np.quantile(ends, 0.75, weights=weights, method="inverted_cdf"))
    return AgeRange(start, None if end > OLDEST else end)
