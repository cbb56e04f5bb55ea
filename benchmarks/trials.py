"""Lessontag trained on a split and scored, by the functions that `train` and `evaluate` call."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from multiprocessing import get_context

from benchmarks.corpora import WARM_UP
from lessontag.tagging.evaluation import Scores, score, tag_records
from lessontag.tagging.learning.example import Taught
from lessontag.tagging.learning.training import teach_method, train
from lessontag.tagging.records import Record
from lessontag.tagging.tagger import Tagger
from lessontag.tagging.version import Version

COSTS = ["Training, s", "Texts a second"]
COSTS_NOTE = (
    "Times are CPU time in a new process, word segmentation included. "
    "Lessontag's texts a second are for subject, age and points together, whatever the method."
)


@dataclass(frozen=True)
class Trial:
    scores: Scores
    training_seconds: float
    tagging_seconds: float

    @property
    def costs(self):
        return [self.training_seconds, self.scores.records / self.tagging_seconds]


@cache
def trial(split, method):
    print(f"{split.name}: {method or 'default'}, {len(split.train):,} examples…", file=sys.stderr)
    return apart(_trial, split, method)


def apart(function, *arguments):
    """In a new process, so that no trial finds another's words in a cache."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def _trial(split, method):
    shelf, warm_up = split.shelf(), [Record(0, WARM_UP[split.language])]
    warm_up[0].context.analyse(warm_up[0].text)
    version, training_seconds = timed(_version, split, shelf, method)
    tagger = Tagger(version)
    tag_records(tagger, warm_up, shelf, split.curriculum)
    pairs, tagging_seconds = timed(tag_records, tagger, split.test, shelf, split.curriculum)
    return Trial(score(pairs, split.curriculum), training_seconds, tagging_seconds)


def _version(split, shelf, method):
    """A paper's method is trained alone, as `evaluate --method` trains it."""
    taught = list(map(Taught, split.train))
    if method:
        return Version(method=teach_method(method, taught, shelf, split.curriculum))
    return train(taught, shelf, None, split.curriculum) if taught else Version()
