"""An evaluation as one HTML page: the measures, a confusion matrix and calibration plots."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from jinja2 import Environment

from lessontag.tagging.evaluation import Pairs, Scores, age_outcomes, subject_outcomes

_BINS = 10


@dataclass(frozen=True)
class Bin:
    confidence: float
    right: float
    count: int


def calibration_bins(outcomes: Sequence[tuple[float, bool]]) -> list[Bin]:
    """For each tenth of confidence that holds any guess: the mean confidence, and the share that was right."""
    tenths = ([pair for pair in outcomes if min(int(pair[0] * _BINS), _BINS - 1) == place] for place in range(_BINS))
    return [Bin(fmean(c for c, _ in tenth), fmean(r for _, r in tenth), len(tenth)) for tenth in tenths if tenth]


def render_report(names: Sequence[str], scores: Scores, pairs: Pairs) -> str:
    template = Environment(autoescape=True).from_string(Path(__file__).with_name("report.html").read_text("utf-8"))
    confusion = scores.subject.confusion if scores.subject else {}
    others = sorted({guess for row in confusion.values() for guess in row} - confusion.keys())
    plots = {"Subject": calibration_bins(subject_outcomes(pairs)), "Age": calibration_bins(age_outcomes(pairs))}
    return template.render(names=names, scores=scores, guesses=[*confusion, *others], plots=plots)
