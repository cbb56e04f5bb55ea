"""Knowledge points from names, aliases and terms alone."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from operator import attrgetter, itemgetter
from typing import NamedTuple

from lessontag.ages import AgeRange
from lessontag.language.analysis import Analysis
from lessontag.tagging.calibration import shown
from lessontag.tagging.features import readable
from lessontag.tagging.labels import PointLabel
from lessontag.tagging.points.index import PointIndex, Traces

APPLY_FROM = 0.7
MOST_APPLIED, MOST_SUGGESTED = 12, 3
_SUGGEST_FROM = 0.1
_LEAST_SCORE = 0.3
_SHORT_TEXT = 120  # words; in a longer text a passing mention counts for less


class _Candidate(NamedTuple):
    within: PointIndex
    place: int
    traces: Traces
    score: float


def match_points(
    indexes: Sequence[PointIndex], analysis: Analysis, subject: str | None, ages: AgeRange, may_apply: bool
) -> tuple[PointLabel, ...]:
    """Best first: the applied points, then a few suggestions. A subject keeps out points of other subjects."""
    candidates = nlargest(2 * MOST_APPLIED, list(_candidates(indexes, analysis, subject, ages)), attrgetter("score"))
    needed = 1.3 * max(1, len(analysis.terms) / _SHORT_TEXT) ** 0.3
    rated = [(_confidence(candidate, candidates[0].score, needed), candidate) for candidate in candidates]
    rated = sorted(((c if may_apply else min(c, 0.5), each) for c, each in rated), key=itemgetter(0), reverse=True)
    # A chapter's filter includes its points, so a chapter above an applied point adds nothing.
    above = {
        id(ancestor)
        for confidence, (index, place, *_) in rated
        if confidence >= APPLY_FROM
        for ancestor in index.curriculum.ancestors(index.points[place])
    }
    rated = [(confidence, each) for confidence, each in rated if id(each.within.points[each.place]) not in above]
    applied = [pair for pair in rated if pair[0] >= APPLY_FROM][:MOST_APPLIED]
    suggested = [pair for pair in rated if _SUGGEST_FROM <= pair[0] < APPLY_FROM][:MOST_SUGGESTED]
    return tuple(_label(analysis, *pair) for pair in (applied + suggested or rated[:1]))


def _candidates(
    indexes: Sequence[PointIndex], analysis: Analysis, subject: str | None, ages: AgeRange
) -> Iterator[_Candidate]:
    for index in indexes:
        traces = index.traces(analysis)
        least = max(traces.scores.values(), default=0) * (0.25 if index.curriculum.built_in else 0.05)
        for place, score in traces.scores.items():
            point = index.points[place]
            if score >= max(least, _LEAST_SCORE) and (subject is None or point.subject in (None, subject)):
                if point.ages and index.curriculum.built_in:
                    # A topic that is taught twice is two points, and the text's age tells which.
                    score /= 1 + 0.25 * max(point.ages.min - ages.end, ages.min - point.ages.end, 0)
                yield _Candidate(index, place, traces, score)


def _confidence(candidate: _Candidate, best: float, needed: float) -> float:
    """A built-in curriculum has a point for every passing word, so there a point must also be near the best."""
    built_in = candidate.within.curriculum.built_in
    strength = (candidate.score / (needed * (1.4 if built_in else 1))) ** 3
    share = candidate.score / best
    return float(strength / (1 + strength) * (share**0.6 if built_in else min(1, 4 * share) ** 0.5))


def _label(analysis: Analysis, confidence: float, candidate: _Candidate) -> PointLabel:
    index, place, traces, _ = candidate
    point = index.points[place]
    return PointLabel(
        point.id,
        index.curriculum.name,
        point.name,
        index.curriculum.path(point),
        shown(confidence),
        "applied" if confidence >= APPLY_FROM else "suggested",
        readable(analysis, index.evidence(place, traces, analysis), 3),
    )
