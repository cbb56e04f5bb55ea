"""Knowledge points from names, aliases and terms alone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lessontag.ages import AgeRange
from lessontag.curriculum.tree import Point
from lessontag.language.analysis import Analysis
from lessontag.tagging.calibration import shown
from lessontag.tagging.features import readable
from lessontag.tagging.labels import PointLabel
from lessontag.tagging.points.index import PointIndex, Traces

APPLY_FROM = 0.7
MOST_APPLIED, MOST_SUGGESTED = 12, 3
_SUGGEST_FROM = 0.1
_NAME, _TERM, _HEADING, _NAME_WORDS = 2.0, 0.6, 1.5, 1.5
_SHORT_TEXT = 120  # words; in a longer text a passing mention counts for less


@dataclass(frozen=True)
class _Candidate:
    index: PointIndex
    point: Point
    traces: Traces
    score: float


def match_points(
    indexes: Sequence[PointIndex],
    analysis: Analysis,
    subject: str | None,
    ages: AgeRange | None,
    may_apply: bool,
) -> tuple[PointLabel, ...]:
    """Best first: the applied points, then a few suggestions. A subject keeps out points of other subjects."""
    candidates = sorted(_candidates(indexes, analysis, subject, ages), key=lambda candidate: -candidate.score)
    candidates = candidates[: 2 * MOST_APPLIED]
    if not candidates:
        return ()
    needed = 1.3 * max(1, len(analysis.terms) / _SHORT_TEXT) ** 0.3
    rated = [(_confidence(candidate, candidates[0].score, needed), candidate) for candidate in candidates]
    # A chapter's filter includes its points, so a chapter above an applied point adds nothing.
    above = {
        id(ancestor)
        for confidence, candidate in rated
        if confidence >= APPLY_FROM
        for ancestor in candidate.index.curriculum.ancestors(candidate.point)
    }
    rated = [(c if may_apply else min(c, 0.5), each) for c, each in rated if id(each.point) not in above]
    rated.sort(key=lambda pair: -pair[0])
    applied = [pair for pair in rated if pair[0] >= APPLY_FROM][:MOST_APPLIED]
    suggested = [pair for pair in rated if _SUGGEST_FROM <= pair[0] < APPLY_FROM][:MOST_SUGGESTED]
    return tuple(_label(analysis, *pair) for pair in applied + suggested)


def _candidates(
    indexes: Sequence[PointIndex], analysis: Analysis, subject: str | None, ages: AgeRange | None
) -> Iterator[_Candidate]:
    heading_end = analysis.heading_end
    for index in indexes:
        for place, traces in index.traces(analysis, heading_end).items():
            point = index.points[place]
            if subject is None or point.subject in (None, subject):
                score = _score(index, place, traces)
                if ages and point.ages and index.curriculum.built_in:
                    score *= _age_fit(point.ages, ages)
                yield _Candidate(index, point, traces, score)


def _score(index: PointIndex, place: int, traces: Traces) -> float:
    """A phrase counts for less the more points share it."""
    names = sum((1 + math.log(count)) / index.sharers(key) ** 0.3 for key, count in traces.names.items())
    terms = sum((1 + math.log(count) / 2) / index.sharers(key) ** 0.5 for key, count in traces.terms.items())
    score = _NAME * names + _TERM * terms + _HEADING * traces.in_heading
    if traces.name_words and not traces.names:
        whole = sum(index.word_sharers(word) ** -0.5 for word in index.name_words[place])
        held = sum(index.word_sharers(word) ** -0.5 for word in traces.name_words)
        score += _NAME_WORDS * held / (whole + 0.5)
    return score


def _age_fit(taught: AgeRange, ages: AgeRange) -> float:
    gap = max(taught.min - ages.end, ages.min - taught.end, 0)
    return 1 / (1 + 0.25 * gap)


def _confidence(candidate: _Candidate, best: float, needed: float) -> float:
    """A built-in curriculum has a point for every passing word, so there a point must also be near the best."""
    built_in = candidate.index.curriculum.built_in
    strength = (candidate.score / (needed * (1.4 if built_in else 1))) ** 3
    share = candidate.score / best
    return float(strength / (1 + strength) * (share**0.6 if built_in else min(1, 4 * share) ** 0.5))


def _label(analysis: Analysis, confidence: float, candidate: _Candidate) -> PointLabel:
    curriculum, point, traces = candidate.index.curriculum, candidate.point, candidate.traces
    keys = [*traces.names, *traces.terms, *sorted(traces.name_words)]
    return PointLabel(
        point.id,
        curriculum.name,
        point.name,
        curriculum.path(point),
        shown(confidence),
        "applied" if confidence >= APPLY_FROM else "suggested",
        readable(analysis, map(str.strip, keys), 4),
    )
