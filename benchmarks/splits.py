"""Labelled records to train on and to score, which every side of a comparison gets alike."""

import random
from dataclasses import dataclass, replace

from lessontag.curriculum.importing import read_curriculum
from lessontag.curriculum.shelf import Shelf
from lessontag.tagging.labelled.points import resolve_points
from lessontag.tagging.records import Record, read_records

POINT_SETS = ("zh-motion", "zh-physics", "zh-biology", "ru-informatics", "en-science")


@dataclass(frozen=True)
class Split:
    name: str
    train: tuple[Record, ...]
    test: tuple[Record, ...]
    curriculum_file: bytes | None = None

    @property
    def curriculum(self):
        return self.name if self.curriculum_file else None

    @property
    def language(self):
        return self.test[0].language

    def shelf(self):
        return Shelf([read_curriculum(self.curriculum_file, self.name)]) if self.curriculum else Shelf()


def split_of(bench, name, train, test, most=None):
    """`train` and `test` are paths in the corpora, less their ending. `most` limits the records to train on."""
    return Split(name, _records(bench, train, most) if train else (), _records(bench, test))


def point_set(bench, name, taught=True):
    split = split_of(bench, name, taught and f"points/{name}/train", f"points/{name}/dev")
    split = replace(split, curriculum_file=(bench._corpora / "points" / name / "curriculum.csv").read_bytes())
    shelf = split.shelf()
    train, test = (tuple(resolve_points(part, shelf, name).records) for part in (split.train, split.test))
    return replace(split, train=train, test=test)


def _records(bench, path, most=None):
    """In the file's order, which a sample keeps."""
    records = read_records(bench._corpora / f"{path}.jsonl.gz")
    size = min(bench.scaled(most or len(records), least=100), len(records))
    return tuple(records[place] for place in sorted(random.Random(0).sample(range(len(records)), size)))
