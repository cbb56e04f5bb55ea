"""What a labelled table would teach, shown before any of it is stored."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched

from sqlalchemy import Connection, func, select

from lessontag.catalogue.examples import taught_subjects
from lessontag.catalogue.tables import examples
from lessontag.curriculum.shelf import Shelf
from lessontag.tagging.labelled.points import Unmatched, resolve_points
from lessontag.tagging.records import Record

_SAMPLES = 6


@dataclass(frozen=True)
class Teaching:
    records: list[Record]
    """Those that would be stored, with their points as references."""
    unlabelled: int
    replaced: int
    """Of the records, how many have the id of a stored example."""
    new_subjects: dict[str, int]
    unmatched: dict[str, Unmatched]
    paths: dict[str, tuple[str, ...]]
    """For each point that the records have or a name might mean, down to its own name."""

    @property
    def samples(self) -> list[Record]:
        """From all through the table, since its first rows are often alike."""
        return self.records[:: max(len(self.records) // _SAMPLES, 1)][:_SAMPLES]

    @cached_property
    def references(self) -> list[str]:
        return sorted({each for record in self.records for each in record.points or ()})

    @property
    def curricula(self) -> list[str]:
        return sorted({each.partition(":")[0] for each in self.references})

    @cached_property
    def fingerprint(self) -> str:
        """It changes if a name comes to mean another point, or none."""
        return hashlib.sha256(repr((self.records, [self.paths[each] for each in self.references])).encode()).hexdigest()


def preview_teaching(
    connection: Connection, shelf: Shelf, read: Sequence[Record], curriculum: str | None, meant: Mapping[str, str]
) -> Teaching:
    found = resolve_points(read, shelf, curriculum, meant)
    records = [each for each in found.records if each.teaches]
    known = {None, *shelf.subjects(), *taught_subjects(connection)}
    subjects = Counter(str(record.subject) for record in records if record.subject not in known)
    replaced = sum(
        connection.scalar(select(func.count()).where(examples.c.id.in_([str(record.id) for record in some]))) or 0
        for some in batched(records, 2000, strict=False)
    )
    used = {each for record in records for each in record.points or ()}
    points = {each: shelf.point(each) for each in used.union(*(name.references for name in found.unmatched.values()))}
    paths = {reference: (*tree.path(point), point.name) for reference, (tree, point) in points.items()}
    return Teaching(records, len(read) - len(records), replaced, dict(subjects.most_common()), found.unmatched, paths)
