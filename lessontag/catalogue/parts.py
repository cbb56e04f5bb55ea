"""Resources that are parts of another: an exam paper's questions, or a package's members.

A part has its parent's details and audience. Whoever writes a part holds the lock of its root, the upload that it
came in, and roots are locked by id.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import batched
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, func, insert, select, union_all, update

from lessontag.catalogue.database import upsert
from lessontag.catalogue.fulltext import index_of
from lessontag.catalogue.labels import LabelRow, load_rows
from lessontag.catalogue.tables import resources, texts
from lessontag.reading.document import Document, Place
from lessontag.tagging.documents import handed_up
from lessontag.tagging.locating import merge

Kind = Literal["document", "exam", "question", "package"]

_INHERITED = ("source_id", "course_id", "owner_id", "shared", "author", "publication", "url", "curriculum", "year")
_UPDATE = update(resources).where(resources.c.id == bindparam("key"))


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
    if connection.dialect.name == "sqlite":
        return  # its one writer holds everything
    roots = set(
        connection.scalars(select(func.coalesce(resources.c.root_id, resources.c.id)).where(resources.c.id.in_(ids)))
    )
    connection.execute(select(resources.c.id).where(resources.c.id.in_(roots)).order_by("id").with_for_update())


def below(parent_ids: Collection[int], *, inclusive: bool = False) -> ColumnElement[bool]:
    """The parts of these resources, and their parts; if `inclusive`, themselves too."""
    part = resources.alias()
    first = (part.c.id if inclusive else part.c.parent_id).in_(parent_ids)
    found = select(part.c.id).where(first).cte(recursive=True, nesting=True)
    found = found.union_all(select(part.c.id).where(part.c.parent_id == found.c.id))
    return resources.c.id.in_(select(found.c.id))


def is_cut() -> ColumnElement[bool]:
    """A question that was cut from a paper. It is tagged only with that paper."""
    paper = resources.alias()
    return exists().where(paper.c.id == resources.c.parent_id, paper.c.kind == "exam")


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
        connection.execute(_UPDATE, kept)
    fresh = new_part(parent)
    if added := [row | fresh for row in rows if row["part"] not in ids]:
        ids.update(connection.execute(insert(resources).returning(resources.c.part, resources.c.id), added).all())
    store_texts(connection, {ids[part.name]: part.document for part in parts})
    return ids


def new_part(parent: Any) -> dict[str, Any]:
    now = time.time()
    family = {"parent_id": parent.id, "root_id": parent.root_id or parent.id}
    return (
        family
        | {"status": "queued", "created_at": now, "updated_at": now}
        | {n: parent._mapping[n] for n in _INHERITED}
    )


def store_texts(connection: Connection, documents: Mapping[int, Document]) -> None:
    rows = [
        {"resource_id": key, "text": d.text, "places": d.places, "notice": d.notice} for key, d in documents.items()
    ]
    if rows:
        row = upsert(connection, texts)
        connection.execute(row.on_conflict_do_update(index_elements=["resource_id"], set_=dict(row.excluded)), rows)
        connection.execute(_UPDATE, [{"key": key, "text_digest": text_digest(d.text)} for key, d in documents.items()])


def text_digest(text: str) -> int | None:
    """The same for copies that differ only in spaces and line breaks, as one lesson does in two formats."""
    words = b" ".join(text.encode(errors="replace").split())
    return int.from_bytes(blake2b(words, digest_size=8).digest(), signed=True) if words else None


def hand_down(connection: Connection, parent_id: int, changes: Mapping[str, Any]) -> None:
    """Call in the transaction that changes a parent, so that its parts are never seen by anyone else."""
    if values := {name: value for name, value in changes.items() if name in _INHERITED}:
        connection.execute(update(resources).where(below([parent_id])).values(values))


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


def drop(connection: Connection, parent_id: int, *names: str | None) -> None:
    """Remember that a person deleted a part, so that tagging its parent again does not bring it back."""
    dropped = connection.scalar(select(resources.c.dropped).filter_by(id=parent_id))
    connection.execute(
        update(resources).filter_by(id=parent_id).values(dropped=[*(dropped or ()), *filter(None, names)])
    )


def remove(connection: Connection, ids: Collection[int]) -> set[str]:
    """Delete resources and their parts, and return their files' digests, to be released after the commit."""
    digests: set[str] = set()
    for some in batched(ids, 5000, strict=False):
        family = select(resources.c.id, resources.c.file_digest)
        rows = connection.execute(union_all(family.where(resources.c.id.in_(some)), family.where(below(some)))).all()
        # Foreign keys take all that they own, except SQLite's full-text rows.
        for gone in batched((row.id for row in rows), 5000, strict=False):
            index_of(connection).remove(connection, gone)
        connection.execute(delete(resources).where(resources.c.id.in_(some)))
        digests.update(row.file_digest for row in rows if row.file_digest)
    return digests
