"""Cross-validation: each record is tagged by a model that was trained on the other folds."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from lessontag.curriculum.shelf import Shelf
from lessontag.errors import InvalidError
from lessontag.tagging.evaluation import tag_records
from lessontag.tagging.labels import Labels
from lessontag.tagging.learning.example import Taught
from lessontag.tagging.learning.training import train
from lessontag.tagging.records import Record
from lessontag.tagging.tagger import Tagger

GroupBy = Literal["group", "source"]


def assign_folds(records: Sequence[Record], count: int, by: GroupBy | None) -> list[int]:
    """Each record's fold. A group stays whole; with no groups, the copies of one text do, which would leak."""
    members = defaultdict(list)
    for place, record in enumerate(records):
        if by and getattr(record, by) is None:
            raise InvalidError(f"Record {record.id} has no `{by}`, so the split cannot be grouped by it.")
        members[getattr(record, by) if by else record.text].append(place)
    if len(members) < count:
        raise InvalidError(f"{count} folds need {count} different {by or 'text'}s; there are {len(members)}.")
    groups = list(members.values())
    random.Random(0).shuffle(groups)
    folds, sizes = [0] * len(records), Counter(dict.fromkeys(range(count), 0))
    # The largest first, each to the smallest fold; within a size by label, so that folds get their share of each.
    for group in sorted(groups, key=lambda group: (-len(group), _stratum(records[group[0]]))):
        fold = min(sizes, key=sizes.__getitem__)
        sizes[fold] += len(group)
        for place in group:
            folds[place] = fold
    return folds


def cross_validate(
    records: Sequence[Record], folds: Sequence[int], shelf: Shelf, curriculum: str | None, method: str | None
) -> Iterator[list[tuple[Record, Labels]]]:
    """Each fold's records with their labels. Training starts from the shipped models, not from the school's."""
    for held in sorted(set(folds)):
        taught = [Taught(record) for record, fold in zip(records, folds, strict=True) if fold != held]
        try:
            tagger = Tagger(train(taught, shelf, method, curriculum))
        except InvalidError as error:
            raise InvalidError(f"With fold {held + 1} held out, too little is left: {error}") from None
        yield tag_records(
            tagger, [r for r, fold in zip(records, folds, strict=True) if fold == held], shelf, curriculum
        )


def _stratum(record: Record) -> str:
    return f"{record.subject} {record.audience} {record.ages} {record.points}"
