"""Knowledge points on five curricula, beside Annif and an SVM for each point."""

from statistics import fmean

from benchmarks.annif_trials import PROJECTS, annif_trial, projects_for
from benchmarks.report import table
from benchmarks.splits import POINT_SETS, point_set
from benchmarks.trials import COSTS, COSTS_NOTE, trial

_OURS = {"Lessontag": None, "`--method svm`": "svm"}


def run(bench):
    splits = [point_set(bench, name) for name in POINT_SETS]
    trials = {split.name: _trials(split) for split in splits}
    rows = [
        [name, tagger, *_f1([found]), *found.costs] for name, each in trials.items() for tagger, found in each.items()
    ]
    means = {tagger: [each[tagger] for each in trials.values()] for tagger in _OURS}
    means["Annif, the better on each set"] = [
        max((each[project] for project in PROJECTS if project in each), key=lambda found: found.scores.points.micro_f1)
        for each in trials.values()
    ]
    table(
        "The five sets",
        "Each is trained on its `train` part and scored on its `dev` part.",
        ["Set", "Nodes in the curriculum", "Examples", "Texts scored", "Points a text"],
        [
            [each.name, len(each.shelf().get(each.name).points), len(each.train), len(each.test), _points_a_text(each)]
            for each in splits
        ],
    )
    table(
        "Points beside Annif",
        "Annif has the limit and threshold that give its best micro F1 on `dev` itself, which favours it. "
        f"{COSTS_NOTE}",
        ["Set", "Tagger", "Micro F1", "Macro F1", *COSTS],
        [*rows, *(["**Mean**", tagger, *_f1(found), "", ""] for tagger, found in means.items())],
    )


def _trials(split):
    ours = {tagger: trial(split, method) for tagger, method in _OURS.items()}
    return ours | {project: annif_trial(split, project) for project in projects_for(split)}


def _f1(trials):
    return [f"{fmean(getattr(each.scores.points, name) for each in trials):.3f}" for name in ("micro_f1", "macro_f1")]


def _points_a_text(split):
    return fmean(len(record.points) for record in split.test)
