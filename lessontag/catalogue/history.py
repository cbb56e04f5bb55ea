"""Who changed what on a resource, as far as the actor may know."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, select

from lessontag.catalogue.access import Actor, can_change, can_see, can_use_course
from lessontag.catalogue.changes import ChangeKind, Slot, as_rows, differing, slot, slots
from lessontag.catalogue.deciding import why_not_undo
from lessontag.catalogue.editing import missing
from lessontag.catalogue.labels import Facet, LabelRow
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import accounts, changes, courses, resources
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import InvalidError
from lessontag.tagging.labels import Status

MOST_CHANGES = 200

_WHO = (accounts.c.name.label("who"), (accounts.c.kind != "person").label("by_key"))


@dataclass(frozen=True)
class LabelChange:
    facet: Facet
    value: str
    name: str | None
    """Of a point."""
    status: Status | None
    """None where an import took the label away."""
    replaced: str | None
    """The subject or age that it took the place of."""


@dataclass(frozen=True)
class DetailChange:
    field: str
    before: str | int | bool | None
    after: str | int | bool | None


@dataclass(frozen=True)
class HistoryEntry:
    id: int | None
    """None for the upload itself."""
    kind: ChangeKind
    at: datetime
    who: str | None
    """None for what was done in a course that the caller is not in."""
    by_key: bool
    labels: tuple[LabelChange, ...] = ()
    details: tuple[DetailChange, ...] = ()
    undone: bool = False
    can_undo: bool = False


def history(catalogue: Catalogue, actor: Actor, resource_id: int) -> list[HistoryEntry]:
    """Newest first. Of what was done in another course, an author gets the labels, with no names and no details."""
    query = select(resources, can_change(actor).label("allowed"), *_WHO).join(accounts)
    own = select(changes, *_WHO).join(accounts).where(changes.c.resource_id == resource_id)
    with catalogue.database.reading() as connection:
        resource = connection.execute(query.where(resources.c.id == resource_id, can_see(actor))).first()
        if resource is None:
            raise missing(resource_id)
        found = connection.execute(own.order_by(changes.c.id.desc()).limit(MOST_CHANGES)).all()
        shelf, entries = catalogue.shelf(connection), []
        settled: set[Slot] = set()
        for change in found:
            is_open, touched = _is_open(actor, change.account_id, change.course_id), slots(change)
            is_of_labels, is_undone = change.kind in ("labels", "import"), change.undone_at is not None
            if is_open or is_of_labels:
                entry = HistoryEntry(
                    change.id,
                    change.kind,
                    datetime.fromtimestamp(change.made_at, UTC),
                    change.who if is_open else None,
                    is_open and bool(change.by_key),
                    tuple(_labels(change, shelf)) if is_of_labels else (),
                    () if is_of_labels else tuple(_details(connection, change)),
                    is_undone,
                    bool(resource.allowed) and not why_not_undo(actor, resource, change, bool(settled & touched)),
                )
                entries.append(entry)
            settled |= set() if is_undone else touched
        first_course = _first_course(connection, resource)
    is_open, at = _is_open(actor, resource.owner_id, first_course), datetime.fromtimestamp(resource.created_at, UTC)
    added = HistoryEntry(None, "added", at, resource.who if is_open else None, is_open and bool(resource.by_key))
    return [*entries, added]


def _is_open(actor: Actor, account_id: int, course_id: int | None) -> bool:
    return account_id == actor.id or course_id is None or can_use_course(actor, course_id)


def _first_course(connection: Connection, resource: Any) -> int | None:
    query = select(changes.c.course_id).filter_by(resource_id=resource.root_id or resource.id)
    first = connection.execute(query.order_by(changes.c.id).limit(1)).first()
    found: int | None = (first or resource).course_id
    return found


def _labels(change: Any, shelf: Shelf) -> Iterator[LabelChange]:
    before, after = as_rows(change.before), as_rows(change.after)
    kept = {(row.facet, row.value) for row in after}
    gone = {slot(row): row for row in before if (row.facet, row.value) not in kept}
    for row in differing(after, before):
        replaced = gone.pop(slot(row), None) if row.status == "confirmed" else None
        yield LabelChange(row.facet, row.value, _name(row, shelf), row.status, replaced.value if replaced else None)
    for row in gone.values():
        yield LabelChange(row.facet, row.value, _name(row, shelf), None, None)


def _name(row: LabelRow, shelf: Shelf) -> str | None:
    with suppress(InvalidError):  # its curriculum may be gone
        return shelf.point(row.value)[1].name if row.facet == "point" else None
    return None


def _details(connection: Connection, change: Any) -> Iterator[DetailChange]:
    for name, after in change.after.items():
        if name == "course_id":
            both = (select(courses.c.name).filter_by(id=key) for key in (change.before[name], after))
            yield DetailChange("course", *map(connection.scalar, both))
        else:
            yield DetailChange(name, change.before[name], after)
