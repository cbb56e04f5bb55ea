"""The learning curve: knowledge points from their names alone, and with more and more examples."""

import random
from collections import Counter
from dataclasses import replace
from statistics import fmean

from benchmarks.report import table
from benchmarks.splits import POINT_SETS, point_set
from benchmarks.trials import trial

_EXAMPLES_A_POINT = (1, 5, 20)
_NAMES_ALONE = (*POINT_SETS[:-1], "en-biology")
_MEASURES = {"First point right": "first", "Precision": "precision", "Micro F1": "micro_f1", "Macro F1": "macro_f1"}


def run(bench):
    whole = [point_set(bench, name) for name in POINT_SETS]
    steps = {
        "0": [point_set(bench, name, taught=False) for name in _NAMES_ALONE],
        **{str(most): [_few(split, most) for split in whole] for most in _EXAMPLES_A_POINT},
        "all": whole,
    }
    rows = []
    for step, splits in steps.items():
        found = {split: trial(split, None).scores.points for split in splits}
        rows += [[step, split.name, len(split.train), *_means([scores])] for split, scores in found.items()]
        rows.append([step, "**Mean**", "", *_means(found.values())])
    table(
        "Learning curve",
        "Scored on `dev`. Examples are taken in one seeded order, each if one of its points still has too few, so a "
        "rare point has fewer and a common one more. Precision is of the applied points. With names alone, en-biology, "
        "which has no examples, stands in for en-science.",
        ["Examples a point", "Set", "Examples", *_MEASURES],
        rows,
    )


def _few(split, most):
    chosen, counts = [], Counter()
    for record in random.Random(0).sample(split.train, len(split.train)):
        if any(counts[point] < most for point in record.points):
            chosen.append(record)
            counts.update(record.points)
    return replace(split, train=tuple(chosen))


def _means(scores):
    """A set in which nothing was applied has no precision."""
    for name in _MEASURES.values():
        values = [value for each in scores if (value := getattr(each, name)) is not None]
        yield f"{fmean(values):.3f}" if values else "none applied"
