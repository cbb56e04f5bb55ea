"""Resources that are parts of another, as questions are of an exam paper.

A part has its parent's details and audience, and the parent has its parts' points. Whoever writes a part holds its
parent's lock. A parent is older than its parts, so that is the usual order of locks, by id.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from lessontag.catalogue.database import upsert
from lessontag.catalogue.fulltext import index_of
from lessontag.catalogue.labels import LabelRow, load_rows
from lessontag.catalogue.tables import resources, texts
from lessontag.reading.document import Document, Place
from lessontag.tagging.documents import handed_up
from lessontag.tagging.locating import merge

Kind = Literal["document", "exam", "question"]

_INHERITED = ("source_id", "course_id", "owner_id", "shared", "author", "publication", "url", "curriculum")


@dataclass(frozen=True)
class Part:
    name: str
    """Unique within its parent."""
    kind: Kind
    number: str
    title: str
    document: Document
    earlier_id: int | None = None
    """The resource that it was in the parent's last version."""


def lock_families(connection: Connection, ids: Collection[int]) -> None:
    """Lock these resources, their parents and their parts, in one pass by id."""
    if connection.dialect.name == "sqlite":
        return  # its one writer holds everything
    family = (
        select(resources.c.id)
        .where(resources.c.id.in_(ids))
        .union(
            select(resources.c.parent_id).where(resources.c.id.in_(ids)),
            select(resources.c.id).where(resources.c.parent_id.in_(ids)),
        )
    )
    members = sorted(filter(None, connection.scalars(family)))
    connection.execute(select(resources.c.id).where(resources.c.id.in_(members)).order_by("id").with_for_update())


def part_documents(connection: Connection, parent_ids: Collection[int]) -> defaultdict[int, dict[int, Document]]:
    """Each parent's parts, in order."""
    query = (
        select(resources.c.parent_id, resources.c.id, texts.c.text, texts.c.places)
        .join_from(resources, texts)
        .where(resources.c.parent_id.in_(parent_ids))
        .order_by(resources.c.position)
    )
    found: defaultdict[int, dict[int, Document]] = defaultdict(dict)
    for parent_id, key, text, places in connection.execute(query) if parent_ids else ():
        found[parent_id][key] = Document.of(text, places)
    return found


def part_counts(connection: Connection, parent_ids: Collection[int]) -> Mapping[int, int]:
    query = select(resources.c.parent_id, func.count()).where(resources.c.parent_id.in_(parent_ids))
    return dict(connection.execute(query.group_by(resources.c.parent_id)).all()) if parent_ids else {}


def store_parts(connection: Connection, parent_id: int, parts: Sequence[Part]) -> dict[str, int]:
    """Make these the parent's only parts, leaving out any that a person deleted. Returns their ids by name."""
    parent = connection.execute(select(resources).filter_by(id=parent_id)).one()
    stored = set(connection.scalars(select(resources.c.id).filter_by(parent_id=parent_id)))
    dropped = set(parent.dropped or ())
    parts = [p for p in parts if (p.name not in dropped if p.earlier_id is None else p.earlier_id in stored)]
    ids = {part.name: part.earlier_id for part in parts if part.earlier_id is not None}
    remove(connection, stored.difference(ids.values()))
    rows: list[dict[str, Any]] = [
        {"part": part.name, "position": position, "kind": part.kind, "number": part.number, "title": part.title}
        for position, part in enumerate(parts, 1)
    ]
    if ids:
        # One part may take the name that another gives up.
        connection.execute(update(resources).filter_by(parent_id=parent_id).values(part=None))
        kept = [{"key": ids[row["part"]], **row} for row in rows if row["part"] in ids]
        connection.execute(update(resources).where(resources.c.id == bindparam("key")), kept)
    now = time.time()
    fresh = {"parent_id": parent_id, "status": "queued", "created_at": now, "updated_at": now, **_inherited(parent)}
    if added := [row | fresh for row in rows if row["part"] not in ids]:
        ids.update(connection.execute(insert(resources).returning(resources.c.part, resources.c.id), added).all())
    store_texts(connection, {ids[part.name]: part.document for part in parts})
    return ids


def store_texts(connection: Connection, documents: Mapping[int, Document]) -> None:
    rows = [
        {"resource_id": key, "text": d.text, "places": d.places, "notice": d.notice} for key, d in documents.items()
    ]
    if rows:
        row = upsert(connection, texts)
        connection.execute(row.on_conflict_do_update(index_elements=["resource_id"], set_=dict(row.excluded)), rows)


def hand_down(connection: Connection, parent_id: int) -> None:
    """Call in the transaction that changes a parent, so that its parts are never seen by anyone else."""
    parent = connection.execute(select(resources).filter_by(id=parent_id)).one()
    connection.execute(update(resources).filter_by(parent_id=parent_id).values(_inherited(parent)))


def with_parts_points(connection: Connection, parent_id: int, rows: Sequence[LabelRow]) -> list[LabelRow]:
    """The parent's labels, with its parts' points in place of its own. What a person decided of it stays."""
    query = select(resources.c.id, resources.c.number).filter_by(parent_id=parent_id).order_by(resources.c.position)
    places = {key: Place("question", number) for key, number in connection.execute(query)}
    labelled = load_rows(connection, places)
    found = (
        (place, row)
        for key, place in places.items()
        for row in handed_up([row for row in labelled[key] if row.facet == "point"])
    )
    points = {
        row.value: replace(row, status=status, places=where, decided_by=None, decided_at=None)
        for row, status, where in merge(found, lambda row: row.value)
    }
    for row in rows:
        if row.facet == "point" and row.is_decided:
            points[row.value] = replace(row, places=points[row.value].places if row.value in points else ())
    return [*(row for row in rows if row.facet != "point"), *points.values()]


def drop(connection: Connection, parent_id: int, name: str) -> None:
    """Remember that a person deleted a part, so that tagging its parent again does not bring it back."""
    dropped = connection.scalar(select(resources.c.dropped).filter_by(id=parent_id))
    connection.execute(update(resources).filter_by(id=parent_id).values(dropped=[*(dropped or ()), name]))


def remove(connection: Connection, ids: Collection[int]) -> None:
    """Delete resources and their parts. Foreign keys take all that they own, except SQLite's full-text rows."""
    if ids:
        parts = connection.scalars(select(resources.c.id).where(resources.c.parent_id.in_(ids))).all()
        index_of(connection).remove(connection, [*ids, *parts])
        connection.execute(delete(resources).where(resources.c.id.in_(ids)))


def _inherited(parent: Any) -> dict[str, Any]:
    return {name: getattr(parent, name) for name in _INHERITED}
