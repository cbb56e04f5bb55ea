"""Rating the points of a school's own curriculum. The school chose their names, so one mention is enough."""

from heapq import nlargest
from operator import itemgetter

from lessontag.curriculum.subjects import SUBJECTS
from lessontag.language.analysis import Analysis
from lessontag.tagging.points.index import PointIndex
from lessontag.tagging.points.labelling import MOST_APPLIED, Rated

APPLY_FROM = 0.7
_EVEN_ODDS = 1.3  # the score that makes a point as likely as not in a short text
_SHORT_TEXT = 120  # words; in a longer text a passing mention counts for less


def rate_own(index: PointIndex, analysis: Analysis, subject: str | None) -> list[Rated]:
    """A subject keeps out points of other subjects. The confidence is a rule of thumb, not a fitted one."""

    def is_open(stated: str | None) -> bool:
        # No text is given a subject such as "science", so such a point is tried on all.
        return subject in (None, stated) or stated not in SUBJECTS

    traces = index.traces(analysis)
    scores = [pair for pair in traces.scores.items() if is_open(index.points[pair[0]].subject)]
    best = nlargest(2 * MOST_APPLIED, scores, itemgetter(1))
    needed = _EVEN_ODDS * max(1, len(analysis.terms) / _SHORT_TEXT) ** 0.3
    rated = []
    for place, score in best:
        odds = (score / needed) ** 3
        confidence = odds / (1 + odds) * min(1, 4 * score / best[0][1]) ** 0.5
        rated.append(Rated(index, place, traces, confidence, confidence >= APPLY_FROM))
    return rated
