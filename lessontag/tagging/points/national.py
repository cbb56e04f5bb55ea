"""Rating the built-in points. There is one for every passing word, so a fitted model tells topic from mention."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter

from lessontag.ages import AgeRange
from lessontag.language.analysis import Analysis
from lessontag.tagging.calibration import chance
from lessontag.tagging.features import Array
from lessontag.tagging.points.index import PointIndex, Traces
from lessontag.tagging.points.labelling import Rated

APPLY_FROM = 0.8
_CANDIDATES = 5


@dataclass(frozen=True)
class Candidate:
    within: PointIndex
    place: int
    traces: Traces
    signs: tuple[float, ...]


def rate_built_in(weights: Array, found: Iterator[Candidate]) -> list[Rated]:
    chances = ((each, chance(weights, each.signs)) for each in found)
    return [
        Rated(each.within, each.place, each.within.evidence(each.place, each.traces), sure, sure >= APPLY_FROM)
        for each, sure in chances
    ]


def candidates(
    indexes: Sequence[PointIndex], analysis: Analysis, ages: AgeRange, subject_confidence: float
) -> Iterator[Candidate]:
    """The best-scoring points, each with the signs of its being the text's topic."""
    traced = [(index, index.traces(analysis)) for index in indexes]
    scored = [(score, index, place, traces) for index, traces in traced for place, score in traces.scores.items()]
    total, length = sum([each[0] for each in scored]), math.log(len(analysis.terms))
    # A topic that is taught twice is two points, and the text's age tells which.
    aged = [
        (score / (1 + _gap(index.points[place].ages, ages) / 4), index, place, traces)
        for score, index, place, traces in nlargest(2 * _CANDIDATES, scored, itemgetter(0))
    ]
    best = nlargest(_CANDIDATES, aged, itemgetter(0))
    for rank, (score, index, place, traces) in enumerate(best):
        rival = best[rank == 0][0] if len(best) > 1 else 0
        if score < rival / 3:
            return
        counts = traces.counts
        names, terms = index.names[place] & counts.keys(), index.terms[place] & counts.keys()
        first = min(map(traces.firsts.__getitem__, names | terms))
        signs = (
            math.log(score),
            math.log((score + 0.5) / (rival + 0.5)),
            math.log(score / total),
            length,
            math.log1p(sum([counts[key] for key in names])),
            math.log1p(len(terms)),
            first,  # a question's wrong options come last
            float(traces.firsts[min(names, key=traces.firsts.__getitem__)] < 0.1) if names else 0,
            min(_gap(index.points[place].ages, ages), 6),
            float(ages.audience == "adult"),
            subject_confidence,
        )
        yield Candidate(index, place, traces, signs)


def _gap(taught: AgeRange | None, ages: AgeRange) -> int:
    return max(taught.min - ages.end, ages.min - taught.end, 0) if taught else 0
