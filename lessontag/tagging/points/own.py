"""Rating the points of a school's own curriculum, from their names alone. The confidence is a rule, not a fit."""

from typing import TYPE_CHECKING

import numpy as np

from lessontag.curriculum.subjects import SUBJECTS
from lessontag.language.analysis import Analysis
from lessontag.tagging.points.index import PointIndex
from lessontag.tagging.points.labelling import MOST_APPLIED, MOST_SUGGESTED, Rated

if TYPE_CHECKING:
    from lessontag.tagging.points.profiles import Profiles

_ALIKE, _FAR_AHEAD = 0.27, 1.6  # for a point that the text does not name
_SHARE_FOR_EACH_NAMED, _MOST_SHARE = 0.15, 0.8
_FAINT = 0.04


def rate_own(index: PointIndex, profiles: Profiles, analysis: Analysis, subject: str | None) -> list[Rated]:
    """Sure: a point that the text names and is more like than any unnamed one, or that it is far the most like."""
    traces = index.traces(analysis)
    likeness, features = profiles.likeness(analysis)
    # No text is given a subject such as "science", so such a point is tried on all.
    for stated, places in index.by_subject.items():
        if subject not in (None, stated) and stated in SUBJECTS:
            likeness[places] = 0
    ranked = [place for place in np.argsort(-likeness)[: MOST_APPLIED + MOST_SUGGESTED].tolist() if likeness[place] > 0]
    named = {place for place in ranked if not index.names[place].isdisjoint(traces.counts)}
    ranked = [place for place in ranked if likeness[place] > _FAINT or place in named]
    if not ranked:
        return []
    best, runner_up = likeness[ranked[0]], likeness[ranked[1]] if len(ranked) > 1 else 0
    best_unnamed = max((likeness[place] for place in ranked if place not in named), default=0)
    # The more points a text names, the more of them it names in passing.
    least = max(best_unnamed, best * min(_SHARE_FOR_EACH_NAMED * len(named), _MOST_SHARE))
    rated = []
    for place, shared in zip(ranked, profiles.shared_words(ranked, features), strict=True):
        score = float(likeness[place])
        is_sure = score >= _ALIKE and score >= _FAR_AHEAD * runner_up
        if place in named and score >= least:
            # A name that is part of other names (力, "Cells") is in most texts, so it has to stand out.
            is_sure |= not index.is_broad(place, traces) or score >= _FAR_AHEAD * best_unnamed
        confidence = min(0.6 + score / 2, 0.9) if is_sure else min(1.5 * score * score / best, 0.5)
        rated.append(Rated(index, place, index.evidence(place, traces) or shared, float(confidence), bool(is_sure)))
    return rated
