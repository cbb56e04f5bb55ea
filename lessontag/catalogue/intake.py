"""Storing uploads and queueing them."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from lessontag.catalogue import jobs, parts
from lessontag.catalogue.access import Actor, can_change
from lessontag.catalogue.changes import record_details
from lessontag.catalogue.courses import usable_course_id
from lessontag.catalogue.database import upsert
from lessontag.catalogue.files import IncomingFile
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import resources, texts
from lessontag.errors import ForbiddenError, InvalidError, LessontagError, TooLargeError
from lessontag.reading.document import MOST_CHARACTERS

DETAILS = ("title", "description", "section", "author", "publication", "url", "curriculum", "split", "year")
_OF_CONTENT = ("filename", "file_digest", "text_digest", "encoding", "status", "updated_at")

_ADD = insert(resources).returning(resources.c.id, sort_by_parameter_order=True)
_ADD_TEXT = insert(texts)


@dataclass(frozen=True)
class Upload:
    """When it updates a resource, a detail that it leaves out stays as it was."""

    content: str | IncomingFile
    external_id: str | None = None
    course: str | None = None
    title: str | None = None
    author: str | None = None
    publication: str | None = None
    url: str | None = None
    curriculum: str | None = None
    encoding: str | None = None
    split: bool | None = None
    description: str | None = None
    section: str | None = None
    priority: jobs.Priority = jobs.Priority.UPLOAD
    year: int | None = None

    @property
    def queue(self) -> jobs.Queue:
        if isinstance(self.content, str):
            return jobs.queue_for(characters=len(self.content))
        return jobs.queue_for(size=self.content.size)


def submit(catalogue: Catalogue, actor: Actor, upload: Upload) -> int:
    """Store one upload and return its resource's id."""
    (outcome,) = submit_many(catalogue, actor, [upload], all_or_nothing=True)
    assert isinstance(outcome, int)
    return outcome


def submit_many(
    catalogue: Catalogue, actor: Actor, uploads: Sequence[Upload], *, all_or_nothing: bool = False
) -> list[int | LessontagError]:
    """Store uploads in one transaction. Each gets its resource's id, or the reason that it was refused."""
    while True:
        with suppress(_DeletedMeanwhileError), catalogue.database.writing() as connection:
            intake = _Intake(catalogue, connection, actor)
            outcomes = intake.store(uploads)
            if all_or_nothing and (errors := [outcome for outcome in outcomes if not isinstance(outcome, int)]):
                raise errors[0]
            break
    catalogue.files.release(catalogue.database, intake.replaced_files)
    return outcomes


def _dated(row: dict[str, Any]) -> dict[str, Any]:
    return row | {"year": row["year"] or time.gmtime(row["created_at"]).tm_year}


class _DeletedMeanwhileError(Exception):
    """A resource went between the insert that met it and its lock. Inserting now would take locks out of order."""


class _Intake:
    def __init__(self, catalogue: Catalogue, connection: Connection, actor: Actor) -> None:
        self._catalogue, self._connection, self._actor = catalogue, connection, actor
        self._courses: dict[str, int] = {}
        self.replaced_files: set[str] = set()

    def store(self, uploads: Sequence[Upload]) -> list[int | LessontagError]:
        outcomes: dict[int, int | LessontagError] = {}
        rows: dict[int, dict[str, Any]] = {}
        # In the order of their courses, which two batches might otherwise create in opposite orders.
        for place in sorted(range(len(uploads)), key=lambda place: uploads[place].course or ""):
            try:
                rows[place] = self._row(uploads[place])
            except (InvalidError, TooLargeError, ForbiddenError) as error:
                outcomes[place] = error
        rows = dict(sorted(rows.items()))
        outcomes |= self._add_unnamed({place: row for place, row in rows.items() if not row["external_id"]})
        outcomes |= self._add_named({place: row for place, row in rows.items() if row["external_id"]})
        # Of two lines with one external id, the later wins.
        if latest := {key: uploads[place] for place in rows if isinstance(key := outcomes[place], int)}:
            self._store_content(latest)
        return [outcomes[place] for place in range(len(uploads))]

    def _row(self, upload: Upload) -> dict[str, Any]:
        if upload.curriculum:
            self._catalogue.shelf(self._connection).get(upload.curriculum)
        if upload.course and upload.course not in self._courses:
            source = self._actor.source_id
            self._courses[upload.course] = usable_course_id(self._connection, self._actor, source, upload.course)
        file = None
        if isinstance(upload.content, IncomingFile):
            file = upload.content
            self._catalogue.files.reserve(self._connection, [file])
        elif not upload.content:
            raise InvalidError("The text is empty.")
        elif len(upload.content) > MOST_CHARACTERS:
            raise TooLargeError(f"The text is too large: the limit is {MOST_CHARACTERS:,} characters.")
        now = time.time()
        return {
            **{name: getattr(upload, name) for name in (*DETAILS, "external_id", "encoding")},
            "source_id": self._actor.source_id,
            "owner_id": self._actor.id,
            "course_id": self._courses.get(upload.course or ""),
            "filename": file and file.name,
            "file_digest": file and file.digest,
            "text_digest": parts.text_digest(upload.content) if isinstance(upload.content, str) else None,
            "status": "queued",
            "created_at": now,
            "updated_at": now,
        }

    def _add_unnamed(self, rows: dict[int, dict[str, Any]]) -> dict[int, int]:
        if not rows:
            return {}
        return dict(zip(rows, self._connection.scalars(_ADD, list(map(_dated, rows.values()))), strict=True))

    def _add_named(self, rows: dict[int, dict[str, Any]]) -> dict[int, int | LessontagError]:
        """Rows with an external id. The unique index makes two simultaneous posts one resource."""
        if not rows:
            return {}

        def name(place: int) -> str:
            return str(rows[place]["external_id"])

        groups = {key: list(places) for key, places in groupby(sorted(rows, key=name), key=name)}
        statement = upsert(self._connection, resources).on_conflict_do_nothing()
        firsts = [_dated(rows[places[0]]) for places in groups.values()]
        added = self._connection.execute(statement.returning(resources.c.external_id, resources.c.id), firsts)
        outcomes: dict[int, int | LessontagError] = {groups[key][0]: found for key, found in added}
        if updates := {place: row for place, row in rows.items() if place not in outcomes}:
            outcomes |= self._update(updates)
        return outcomes

    def _update(self, rows: dict[int, dict[str, Any]]) -> dict[int, int | LessontagError]:
        query = (
            select(resources)
            .add_columns(can_change(self._actor).label("allowed"))
            .where(resources.c.source_id == self._actor.source_id)
            .where(resources.c.external_id.in_({row["external_id"] for row in rows.values()}))
            .order_by(resources.c.id)
            .with_for_update()
        )
        stored = {found.external_id: found for found in self._connection.execute(query)}
        outcomes: dict[int, int | LessontagError] = {}
        for place, row in rows.items():
            found = stored.get(row["external_id"])
            if found is None:
                raise _DeletedMeanwhileError
            if not found.allowed:
                outcomes[place] = ForbiddenError(f"The external id '{row['external_id']}' belongs to someone else.")
            else:
                values = {name: row[name] for name in (*DETAILS, "course_id") if row[name] is not None}
                record_details(self._connection, self._actor, found, values, "version")
                values |= {name: row[name] for name in _OF_CONTENT}
                self._connection.execute(
                    update(resources).filter_by(id=found.id).values(error=None, needs_ocr=False, **values)
                )
                self._connection.execute(delete(texts).filter_by(resource_id=found.id))
                if found.kind != "document":
                    parts.hand_down(self._connection, found.id, values)
                if found.file_digest:
                    self.replaced_files.add(found.file_digest)
                outcomes[place] = found.id
        return outcomes

    def _store_content(self, uploads: dict[int, Upload]) -> None:
        given = [{"resource_id": key, "text": u.content} for key, u in uploads.items() if isinstance(u.content, str)]
        if given:
            self._connection.execute(_ADD_TEXT, given)
        jobs.enqueue(self._connection, [jobs.Job(key, u.queue, u.priority) for key, u in uploads.items()])
        self._catalogue.files.keep(u.content for u in uploads.values() if isinstance(u.content, IncomingFile))
