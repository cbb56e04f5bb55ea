"""Storing a package's members. Each is then read and tagged as a job of its own, so that a bad one fails alone."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from lessontag.catalogue import jobs, parts
from lessontag.catalogue.files import IncomingFile
from lessontag.catalogue.tables import resources, texts
from lessontag.reading.document import Document
from lessontag.reading.exams.versions import same_questions
from lessontag.reading.package import Member, Package

_UPDATE = update(resources).where(resources.c.id == bindparam("key"))
_ADD = insert(resources).returning(resources.c.id, sort_by_parameter_order=True)


@dataclass(frozen=True)
class Unpacked:
    package: Package
    files: dict[str, IncomingFile]
    """By member's name."""


def store_members(connection: Connection, parent_id: int, unpacked: Unpacked, priority: jobs.Priority) -> set[str]:
    """Make these the package's only members, but for any that a person deleted. Returns the digests of files let go."""
    parent = connection.execute(select(resources).filter_by(id=parent_id)).one()
    query = select(*resources.c["id", "part", "kind", "file_digest", "status"]).filter_by(parent_id=parent_id)
    stored = {row.part: row for row in connection.execute(query)}
    dropped = set(parent.dropped or ())
    members = [member for member in unpacked.package.members if member.name not in dropped]
    earlier = _earlier(connection, parent_id, members, stored)
    released = parts.remove(connection, {row.id for row in stored.values()} - {row.id for row in earlier.values()})

    ids, fresh, now = {name: row.id for name, row in earlier.items()}, parts.new_part(parent), time.time()
    added: list[dict[str, Any]] = []
    changed: list[dict[str, Any]] = []
    unchanged: list[dict[str, Any]] = []
    for position, member in enumerate(members, 1):
        row, old = _row(member, position, unpacked.files.get(member.name)), earlier.get(member.name)
        if old is None:
            kind = {"kind": "question", "split": False} if member.is_question else {"kind": "document", "split": None}
            added.append(fresh | row | kind | {"error": member.error})
        elif old.file_digest and old.file_digest == row["file_digest"]:
            unchanged.append(row | {"key": old.id})
        else:
            waiting = {"status": "queued", "error": member.error, "needs_ocr": False, "updated_at": now}
            changed.append(row | waiting | {"key": old.id})
            released.update(filter(None, [old.file_digest]))
    for rows in filter(None, (changed, unchanged)):
        connection.execute(_UPDATE, rows)
    for some in batched((row["key"] for row in changed), 5000, strict=False):
        connection.execute(delete(texts).where(texts.c.resource_id.in_(some)))
    if added:
        ids.update(zip((row["part"] for row in added), connection.scalars(_ADD, added), strict=True))
    parts.store_texts(connection, {ids[member.name]: member.document for member in members if member.document})
    if members:
        # Behind single uploads. One whose file is the same is not read again, but its setting may have changed.
        turn = max(priority, jobs.Priority.BATCH)
        queues = (_queue(member, unpacked.files.get(member.name)) for member in members)
        jobs.enqueue(connection, [jobs.Job(ids[m.name], queue, turn) for m, queue in zip(members, queues, strict=True)])
    return released


def _earlier(
    connection: Connection, parent_id: int, members: Sequence[Member], stored: dict[str, Any]
) -> dict[str, Any]:
    """The stored row of each member that has one. A question with no id is known by its words, if lightly edited."""
    found = {member.name: stored[member.name] for member in members if member.name in stored}
    left = [row for name, row in stored.items() if name not in found and row.kind == "question"]
    new = [(m.name, m.document) for m in members if m.name not in found and m.is_question and m.document]
    if left and new:
        documents = parts.part_documents(connection, [parent_id])[parent_id]
        before = [documents.get(row.id, Document.of("")) for row in left]
        found |= {new[at][0]: left[old] for at, old in same_questions(before, [each for _, each in new]).items()}
    return found


def _row(member: Member, position: int, file: IncomingFile | None) -> dict[str, Any]:
    return {
        "part": member.name,
        "position": position,
        "own_title": member.title,
        "description": member.description,
        "section": member.section,
        "filename": member.filename,
        "file_digest": file and file.digest,
    }


def _queue(member: Member, file: IncomingFile | None) -> jobs.Queue:
    return jobs.queue_for(size=file.size if file else 0, characters=len(member.document.text) if member.document else 0)
