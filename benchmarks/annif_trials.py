"""Annif on a split, given Lessontag's terms and scored as Lessontag is."""

import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from itertools import product
from pathlib import Path

from benchmarks.corpora import WARM_UP
from benchmarks.trials import Trial, apart, timed
from lessontag.language.analysis import analyse
from lessontag.tagging.evaluation import score
from lessontag.tagging.labels import Labels, PointLabel, SubjectLabel

PROJECTS = {"Annif, Omikuji": ["omikuji"], "Annif, ensemble": ["ensemble", "omikuji:4", "tfidf:1", "mllm:1"]}
_REQUIREMENT = "annif[omikuji]==1.5.*"
_VENV = Path(__file__).parents[1] / ".venv" / "annif"
_PUNKT_FILES = ("abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt")
_LIMITS, _THRESHOLDS = (1, 2, 3, 4, 5, 10), [step / 50 for step in range(46)]


def projects_for(split):
    return list(PROJECTS)[: 2 if split.curriculum and split.language == "zh" else 1]


@cache
def annif_trial(split, project):
    print(f"{split.name}: {project}…", file=sys.stderr)
    job, cutting_train, cutting_test = apart(_job, split)
    found, training_seconds, tagging_seconds = _run(job, PROJECTS[project])
    scores = _best_points(split, found) if split.curriculum else _subjects(split, found)
    return Trial(scores, cutting_train + training_seconds, cutting_test + tagging_seconds)


@cache
def _python():
    """Annif pins an older numpy, so it has an environment of its own."""
    if named := os.environ.get("ANNIF_VENV"):
        if not (python := Path(named, "bin", "python").absolute()).exists():
            sys.exit(f"ANNIF_VENV must name a virtual environment that has {_REQUIREMENT}; there is no {python}.")
        return python
    python, stamp = _VENV / "bin" / "python", _VENV / "installed.stamp"
    if not stamp.exists():
        print(f"Installing Annif into {_VENV}…", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", _VENV], check=True)
        if subprocess.call([python, "-m", "pip", "install", "-q", _REQUIREMENT], stdout=sys.stderr):
            sys.exit("Annif could not be installed. It needs Python 3.11 to 3.14: name its environment in ANNIF_VENV.")
        stamp.touch()
    return python


def _job(split):
    """What Annif is given, and the seconds that each part took to cut into terms."""

    def cut(records):
        return [" ".join(record.context.analyse(record.text).terms) for record in records]

    analyse(WARM_UP[split.language])
    (train, train_seconds), (test, test_seconds) = timed(cut, split.train), timed(cut, split.test)
    if split.curriculum:
        labels = [[reference.partition(":")[2] for reference in record.points or ()] for record in split.train]
        points = split.shelf().get(split.curriculum).points
        names = {point.id: " ".join(analyse(point.name).terms) for point in points}
    else:
        labels = [[record.subject] for record in split.train]
        names = {record.subject: record.subject for record in split.train}
    return {"names": names, "train": list(zip(train, labels, strict=True)), "test": test}, train_seconds, test_seconds


def _run(job, projects):
    with tempfile.TemporaryDirectory(prefix="lessontag-annif-") as folder:
        Path(folder, "job.json").write_text(json.dumps(job))
        # Without these files Annif downloads a sentence splitter, which texts cut into terms have no use for.
        (punkt := Path(folder, "tokenizers", "punkt_tab", "english")).mkdir(parents=True)
        for name in _PUNKT_FILES:
            (punkt / name).touch()
        command = [_python(), "-I", Path(__file__).with_name("annif_project.py"), *projects]
        env = os.environ | {"NLTK_DATA": folder, "RAYON_NUM_THREADS": "1"}
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def _subjects(split, found):
    labels = (Labels(subject=SubjectLabel(*each[0], "applied", ()) if each else None) for each in found)
    return score(list(zip(split.test, labels, strict=True)))


def _best_points(split, found):
    """At the limit and threshold that give the best micro F1 on the very records that are scored."""
    ranked = [
        [PointLabel(key, split.name, "", (), value, "applied", ()) for key, value in each[: _LIMITS[-1]]]
        for each in found
    ]

    def scores(limit, threshold):
        labels = (Labels(points=tuple(p for p in each[:limit] if p.confidence >= threshold)) for each in ranked)
        return score(list(zip(split.test, labels, strict=True)), split.curriculum)

    return max((scores(*each) for each in product(_LIMITS, _THRESHOLDS)), key=lambda each: each.points.micro_f1)
