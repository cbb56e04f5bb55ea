"""Recording what people and keys change, in the transaction that changes it."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, Literal

from sqlalchemy import Connection, func, insert, select, update

from lessontag.catalogue.access import Actor
from lessontag.catalogue.labels import LabelRow
from lessontag.catalogue.tables import changes
from lessontag.reading.document import Place

ChangeKind = Literal["added", "labels", "import", "details", "version"]
Slot = tuple[str, str]
"""What one decision settles: the subject, the age, one point or one detail."""

_ADD = insert(changes).returning(changes.c.id)


def slot(row: LabelRow) -> Slot:
    return row.facet, row.value if row.facet == "point" else ""


def slots(change: Any) -> set[Slot]:
    if change.kind in ("details", "version"):
        return {("detail", name) for name in change.after}
    return set(map(slot, as_rows([*change.before, *change.after])))


def as_rows(stored: Iterable[dict[str, Any]]) -> list[LabelRow]:
    return [replace(LabelRow(**row), places=tuple(Place(**place) for place in row["places"])) for row in stored]


def differing(rows: Sequence[LabelRow], others: Sequence[LabelRow]) -> list[LabelRow]:
    """Those that the others lack. Saying the same thing twice changes nothing."""
    same = {(row.facet, row.value, row.status, row.decided_by) for row in others}
    return [row for row in rows if (row.facet, row.value, row.status, row.decided_by) not in same]


def record_labels(
    connection: Connection, actor: Actor, resource: Any, before: Sequence[LabelRow], after: Sequence[LabelRow]
) -> int:
    """Call after storing them, with the resource's row as it was. Returns the change's id."""
    return _add(connection, resource, _labels_change(actor, resource, "labels", before, after))


def record_import(
    connection: Connection, actor: Actor, found: Iterable[tuple[Any, Sequence[LabelRow], Sequence[LabelRow]]]
) -> None:
    rows = [_labels_change(actor, resource, "import", before, after) for resource, before, after in found]
    if rows := [row for row in rows if row["before"] or row["after"]]:
        connection.execute(insert(changes), rows)


def record_details(
    connection: Connection, actor: Actor, resource: Any, values: Mapping[str, Any], kind: ChangeKind = "details"
) -> int:
    """Call after storing them, with the resource's whole row as it was. A new `version` may change no detail."""
    after = {name: value for name, value in values.items() if value != getattr(resource, name)}
    before = {name: getattr(resource, name) for name in after}
    return _add(connection, resource, _change(actor, resource, kind, before, after))


def note_retagging(connection: Connection, resource: Any) -> None:
    """A resource that was updated after its last change was tagged again, so earlier changes hold old guesses."""
    own = changes.c.resource_id == resource.id
    last = connection.scalar(select(func.max(func.coalesce(changes.c.undone_at, changes.c.made_at))).where(own))
    if last is not None and resource.updated_at > last:
        connection.execute(update(changes).where(own, ~changes.c.retagged).values(retagged=True))


def _add(connection: Connection, resource: Any, row: dict[str, Any]) -> int:
    note_retagging(connection, resource)
    return int(connection.execute(_ADD, row).scalar_one())


def _labels_change(
    actor: Actor, resource: Any, kind: ChangeKind, before: Sequence[LabelRow], after: Sequence[LabelRow]
) -> dict[str, Any]:
    touched = set(map(slot, differing(before, after) + differing(after, before)))
    sides = ([asdict(row) for row in rows if slot(row) in touched] for rows in (before, after))
    return _change(actor, resource, kind, *sides)


def _change(actor: Actor, resource: Any, kind: ChangeKind, before: object, after: object) -> dict[str, Any]:
    where = {"resource_id": resource.id, "course_id": resource.course_id, "account_id": actor.id}
    return where | {"kind": kind, "before": before, "after": after, "made_at": time.time()}
