"""From rated points to labels."""

from collections.abc import Sequence
from dataclasses import dataclass

from lessontag.language.analysis import Analysis
from lessontag.tagging.calibration import shown
from lessontag.tagging.features import readable
from lessontag.tagging.labels import PointLabel
from lessontag.tagging.points.index import PointIndex

MOST_APPLIED, MOST_SUGGESTED = 12, 3
_SUGGEST_FROM = 0.15
_EVIDENCE = 3


@dataclass(frozen=True)
class Rated:
    within: PointIndex
    place: int
    evidence: Sequence[str]
    confidence: float
    is_sure: bool


def point_labels(rated: Sequence[Rated], analysis: Analysis, may_apply: bool) -> tuple[PointLabel, ...]:
    """Best first: the applied points, then a few suggestions."""
    ranked = sorted(rated, key=lambda each: (each.is_sure, each.confidence), reverse=True)
    sure = [each for each in ranked if each.is_sure and may_apply]
    # A chapter's filter includes its points, so a chapter above an applied point adds nothing.
    above = {id(p) for each in sure for p in each.within.curriculum.ancestors(each.within.points[each.place])}
    labels: list[PointLabel] = []
    suggestions = 0
    for each in ranked:
        point, is_applied = each.within.points[each.place], each.is_sure and may_apply
        if id(point) in above or (is_applied and len(labels) == MOST_APPLIED):
            continue
        suggestions += not is_applied
        if suggestions > MOST_SUGGESTED or (labels and each.confidence < _SUGGEST_FROM):
            break
        curriculum, evidence = each.within.curriculum, readable(analysis, each.evidence, _EVIDENCE)
        if not evidence and each.confidence < _SUGGEST_FROM:
            continue
        labels.append(
            PointLabel(
                point.id,
                curriculum.name,
                point.name,
                curriculum.path(point),
                shown(each.confidence if may_apply else min(each.confidence, 0.5)),
                "applied" if is_applied else "suggested",
                evidence,
            )
        )
    return tuple(labels)
