"""What an import does to a curriculum."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from lessontag.curriculum.identities import settle_ids
from lessontag.curriculum.tree import Curriculum, Point

Kind = Literal["added", "renamed", "moved", "edited", "retired"]
KINDS: tuple[Kind, ...] = ("added", "renamed", "moved", "edited", "retired")


@dataclass(frozen=True)
class Change:
    kind: Kind
    id: str
    path: tuple[str, ...]
    """Down to the point's own name."""
    earlier_path: tuple[str, ...] = ()


@dataclass(frozen=True)
class Update:
    before: Curriculum
    after: Curriculum
    changes: list[Change]

    @classmethod
    def of(cls, before: Curriculum, read: Curriculum) -> Update:
        return cls(before, *reconcile(before, read))

    @cached_property
    def fingerprint(self) -> str:
        """The same only for the same step from the same curriculum, so it ties an import to its preview."""
        return hashlib.sha256(repr((self.before, self.after)).encode()).hexdigest()


def reconcile(before: Curriculum, read: Curriculum) -> tuple[Curriculum, list[Change]]:
    """The curriculum to store, and how it differs. A point that is gone is retired, so its labels keep its name."""
    after = settle_ids(before, read)
    changes = []
    for point in after.points:
        old = before.by_id.get(point.id)
        if kind := _kind(old, point):
            earlier = (*before.path(old), old.name) if old and kind in ("renamed", "moved") else ()
            changes.append(Change(kind, point.id, (*after.path(point), point.name), earlier))
    gone = [point for point in before.points if point.id not in after.by_id]
    changes += [Change("retired", point.id, (*before.path(point), point.name)) for point in gone if not point.retired]
    return replace(after, points=(*after.points, *(replace(point, retired=True) for point in gone))), changes


def _kind(old: Point | None, new: Point) -> Kind | None:
    if old is None or old.retired:
        return "added"
    if old.name != new.name:
        return "renamed"
    if old.parent_id != new.parent_id:
        return "moved"
    return "edited" if old != new else None
