"""Every method beside the default, on the same records."""

from operator import attrgetter

from benchmarks.annif_trials import annif_trial, projects_for
from benchmarks.report import table
from benchmarks.splits import point_set, split_of
from benchmarks.trials import COSTS, COSTS_NOTE, trial
from lessontag.tagging.methods import METHODS

_MOST_EXAMS = 4000


def run(bench):
    subjects = split_of(bench, "ten-subjects", "ten-subjects/train", "ten-subjects/test")
    fiction = split_of(bench, "ru-fiction", "open/ru-fiction", "check/ru-fiction")
    exams = split_of(bench, "zh-exams", "open/zh-exams", "check/zh-exams", _MOST_EXAMS)
    tasks = [
        ("subject", subjects, "macro F1", "subject.macro_f1"),
        ("age", fiction, "children or adults, share right", "audience.accuracy"),
        ("age", exams, "years off, lower is better", "age.off"),
        ("points", point_set(bench, "zh-motion"), "micro F1", "points.micro_f1"),
    ]
    table(
        "Every method",
        f"The ages are learnt from `open/` ({len(fiction.train):,} pages of fiction; {len(exams.train):,} questions "
        f"for primary, junior and senior school) and scored on `check/`. {COSTS_NOTE}",
        ["Label", "Set", "Measure", "Method", "Score", *COSTS],
        [
            [facet, split.name, measure, method, f"{attrgetter(path)(found.scores):.3f}", *found.costs]
            for facet, split, measure, path in tasks
            for method, found in _trials(facet, split)
        ],
    )


def _trials(facet, split):
    yield "default", trial(split, None)
    yield from ((f"`{method}`", trial(split, method)) for method, its in METHODS.items() if its == facet)
    if facet != "age":
        yield from ((project, annif_trial(split, project)) for project in projects_for(split))
