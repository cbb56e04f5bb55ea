"""Storing a package's members. Each is then read and tagged as a job of its own, so that a bad one fails alone."""

import time
from collections import defaultdict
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
_ADD = insert(resources).returning(resources.c.part, resources.c.id)


@dataclass(frozen=True)
class Unpacked:
    package: Package
    files: dict[str, IncomingFile]
    """By member's name."""

    @property
    def digest(self) -> int | None:
        """Of all that it holds. Its own text is only an outline, which two different packages may share."""
        contents = [member.document.text for member in self.package.members if member.document]
        digests = [file.digest for file in self.files.values()]
        return parts.text_digest("\n".join((self.package.outline.text, *contents, *digests)))


def store_members(connection: Connection, parent_id: int, unpacked: Unpacked, priority: jobs.Priority) -> set[str]:
    """Make these the package's only members, but for any that a person deleted. Returns the digests of files let go."""
    parent = connection.execute(select(resources).filter_by(id=parent_id)).one()
    query = select(*resources.c["id", "part", "kind", "file_digest", "filename", "description", "shared"]).filter_by(
        parent_id=parent_id
    )
    stored = {row.part: row for row in connection.execute(query)}
    dropped = set(parent.dropped or ())
    members = [member for member in unpacked.package.members if member.name not in dropped]
    digests = {name: file.digest for name, file in unpacked.files.items()}
    earlier = _earlier(connection, parent_id, members, digests, stored)
    members = [member for member in members if member.name in earlier or digests.get(member.name) not in dropped]
    released = parts.remove(connection, {row.id for row in stored.values()} - {row.id for row in earlier.values()})

    ids, fresh, now = {name: row.id for name, row in earlier.items()}, parts.new_part(parent), time.time()
    # A new member may be a hidden one, renamed and edited.
    fresh["shared"] &= all(row.shared for row in stored.values())
    added: list[dict[str, Any]] = []
    changed: list[dict[str, Any]] = []
    unchanged: list[dict[str, Any]] = []
    for position, member in enumerate(members, 1):
        row, old = _row(member, position, unpacked.files.get(member.name)), earlier.get(member.name)
        row["description"] = member.description or (old and old.description)
        if old is None:
            kind = {"kind": "question", "split": False} if member.is_question else {"kind": "document", "split": None}
            added.append(fresh | row | kind | {"error": member.error})
        elif old.file_digest and old.file_digest == row["file_digest"]:
            unchanged.append(row | {"key": old.id})
        else:
            waiting = {"status": "queued", "error": member.error, "needs_ocr": False, "updated_at": now}
            changed.append(row | waiting | {"key": old.id, "text_digest": None})
            released.update(filter(None, [old.file_digest]))
    for rows in filter(None, (changed, unchanged)):
        connection.execute(_UPDATE, rows)
    for some in batched((row["key"] for row in changed), 5000, strict=False):
        connection.execute(delete(texts).where(texts.c.resource_id.in_(some)))
    if added:
        ids.update(connection.execute(_ADD, added).all())
    parts.store_texts(connection, {ids[member.name]: member.document for member in members if member.document})
    if members:
        # Behind single uploads. One whose file is the same is not read again, but its setting may have changed.
        turn = max(priority, jobs.Priority.BATCH)
        queues = (_queue(member, unpacked.files.get(member.name)) for member in members)
        jobs.enqueue(connection, [jobs.Job(ids[m.name], queue, turn) for m, queue in zip(members, queues, strict=True)])
    return released


def _earlier(
    connection: Connection, parent_id: int, members: Sequence[Member], digests: dict[str, str], stored: dict[str, Any]
) -> dict[str, Any]:
    """Each member's stored row. A file that has moved is known by its content or name, and a question by its words."""
    found = {member.name: stored[member.name] for member in members if member.name in stored}
    for column, keys in (("file_digest", digests), ("filename", {m.name: m.filename for m in members if m.filename})):
        taken, spare = {row.id for row in found.values()}, defaultdict(list)
        for row in stored.values():
            if row.id not in taken:
                spare[getattr(row, column)].append(row)
        for name in (member.name for member in members if member.name in keys and member.name not in found):
            if len(alike := spare[keys[name]]) == 1 or (alike and column == "file_digest"):
                found[name] = alike.pop()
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
        "section": member.section,
        "filename": member.filename,
        "file_digest": file and file.digest,
    }


def _queue(member: Member, file: IncomingFile | None) -> jobs.Queue:
    return jobs.queue_for(size=file.size if file else 0, characters=len(member.document.text) if member.document else 0)
