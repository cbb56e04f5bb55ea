"""Whether a model that corrections made may go live."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lessontag.curriculum.shelf import Shelf
from lessontag.language.identification import SUPPORTED
from lessontag.tagging import knowledge_base
from lessontag.tagging.context import Context
from lessontag.tagging.labels import Labels
from lessontag.tagging.learning.example import Taught
from lessontag.tagging.subject.model import NOTHING
from lessontag.tagging.tagger import Tagger
from lessontag.tagging.version import Version

HOLD_OUT_FROM = 50
_MOST_HELD_OUT = 2000


@dataclass(frozen=True)
class Tally:
    right: int
    labels: int

    @property
    def share(self) -> float:
        return round(self.right / max(self.labels, 1), 4)


def as_good(score: float, to_match: float, labels: int) -> bool:
    """Any change moves a label or two that was a toss-up, so one in a hundred, or else one, is let pass."""
    return score >= to_match - max(0.01, 1 / max(labels, 1)) - 1e-4


def built_in_tally(version: Version, shelf: Shelf) -> Tally:
    records = [record for language in SUPPORTED for record in knowledge_base.check_texts(language)]
    return tally(version, [Taught(record) for record in records if record.subject != NOTHING], shelf)


def split(taught: Sequence[Taught]) -> tuple[list[Taught], list[Taught]]:
    """What to train on, and a fifth to hold out."""
    every = max(5, len(taught) // _MOST_HELD_OUT)
    sides: tuple[list[Taught], list[Taught]] = ([], [])
    for each in taught:
        sides[is_held_out(each.record.text, every)].append(each)
    return sides


def is_held_out(text: str, one_in: int) -> bool:
    """Copies of a text fall on one side, the same side each time."""
    return zlib.crc32(text.encode()) % one_in == 0


def tally(version: Version, taught: Sequence[Taught], shelf: Shelf) -> Tally:
    """How many of people's verdicts the version agrees with."""

    def asked(each: Taught) -> tuple[str, Context]:
        return each.record.text, replace(each.record.context, curriculum=min(each.curricula, default=None))

    tagged = Tagger(version).tag(map(asked, taught), shelf)
    verdicts = [right for each, (_, labels) in zip(taught, tagged, strict=True) for right in _agreements(each, labels)]
    return Tally(sum(verdicts), len(verdicts))


def _agreements(taught: Taught, labels: Labels) -> list[bool]:
    record, found = taught.record, []
    if labels.subject and taught.has_subject:
        found.append(taught.allows_subject(labels.subject.id))
    if labels.age and record.ages:
        found.append(labels.age.ages.overlaps(record.ages))
    elif labels.age and record.audience:
        found.append(labels.age.audience == record.audience)
    elif labels.age and taught.wrong_ages:
        found.append(labels.age.ages not in taught.wrong_ages)
    # A point's rank is judged and not its status, or a model could pass by applying everything.
    leading = [point.reference for point in labels.points[: len(record.points or ()) or 1]]
    found += [reference in leading for reference in record.points or ()]
    return found + [reference not in leading for reference in taught.wrong_points]
