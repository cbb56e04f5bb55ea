"""Reading, changing, correcting and deleting a resource."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, and_, case, exists, func, select, update

from lessontag.catalogue import jobs, parts, tables
from lessontag.catalogue.access import Actor, can_change, can_see
from lessontag.catalogue.courses import usable_course_id
from lessontag.catalogue.examples import release_example, taught_subjects
from lessontag.catalogue.labels import Choice, LabelRow, as_labels, corrected, load_rows, search_columns, store_rows
from lessontag.catalogue.packages import settle
from lessontag.catalogue.parts import Kind
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import courses, files, resources, sources, texts
from lessontag.errors import ForbiddenError, InvalidError, NotFoundError
from lessontag.tagging.labels import AgeLabel, PointLabel, SubjectLabel

State = Literal["queued", "working", "tagged", "failed"]

_TITLE_LENGTH = 80
# Details that the labels or the index depend on.
_TAGGED_FROM = {"title", "description", "author", "publication", "curriculum", "course_id", "split"}

_claimed = exists().where(tables.jobs.c.resource_id == resources.c.id, tables.jobs.c.token.is_not(None))
STATE: ColumnElement[str] = case((and_(resources.c.status == "queued", _claimed), "working"), else_=resources.c.status)


@dataclass(frozen=True)
class Resource:
    id: int
    status: State
    error: str | None
    notice: str | None
    title: str
    description: str | None
    kind: Kind
    parent: int | None
    section: str | None
    """The headings or folders above it, in its package or its imported folder."""
    number: str | None
    """Of a question, as its paper writes it."""
    position: int | None
    parts: int
    split: bool | None
    source: str
    external_id: str | None
    course: str | None
    shared: bool
    author: str | None
    publication: str | None
    url: str | None
    year: int | None
    curriculum: str | None
    filename: str | None
    size: int | None
    created_at: datetime
    updated_at: datetime
    language: str | None
    subject: SubjectLabel | None
    age: AgeLabel | None
    points: tuple[PointLabel, ...]


def get_resource(catalogue: Catalogue, actor: Actor, resource_id: int) -> Resource:
    with catalogue.database.reading() as connection:
        found = load_resources(catalogue, connection, actor, [resource_id])
    if not found:
        raise missing(resource_id)
    return found[0]


def load_resources(catalogue: Catalogue, connection: Connection, actor: Actor, ids: Sequence[int]) -> list[Resource]:
    """Those that the actor may see, in the order given."""
    untitled = and_(*(column.is_(None) for column in resources.c["title", "own_title", "filename"]))
    opening = select(func.substr(texts.c.text, 1, _TITLE_LENGTH)).where(texts.c.resource_id == resources.c.id)
    query = (
        select(resources, STATE.label("state"), files.c.size, sources.c.name.label("source"))
        .add_columns(courses.c.name.label("course"), case((untitled, opening.scalar_subquery())).label("opening"))
        .select_from(resources.join(sources).outerjoin(courses, courses.c.id == resources.c.course_id).outerjoin(files))
        .where(resources.c.id.in_(ids), can_see(actor))
    )
    rows = {row.id: row for row in connection.execute(query)}
    label_rows, shelf = load_rows(connection, rows), catalogue.shelf(connection)
    counts = parts.part_counts(connection, [key for key, row in rows.items() if row.kind in ("exam", "package")])
    return [
        _resource(rows[key], counts.get(key, 0), vars(as_labels(label_rows[key], rows[key].language, shelf)))
        for key in ids
        if key in rows
    ]


def original(catalogue: Catalogue, actor: Actor, resource_id: int) -> tuple[str, Path | str]:
    """The file's name and where it is kept; for a resource that was sent as text, a name and that text."""
    query = select(*resources.c["filename", "file_digest", "status", "guarded"], can_change(actor).label("allowed"))
    with catalogue.database.reading() as connection:
        if (row := connection.execute(query.where(resources.c.id == resource_id, can_see(actor))).first()) is None:
            raise missing(resource_id)
        if not row.file_digest:
            return f"{resource_id}.txt", connection.scalar(
                select(texts.c.text).filter_by(resource_id=resource_id)
            ) or ""
        if not row.allowed and (why := _why_guarded(connection, actor, resource_id, row)):
            raise ForbiddenError(f"This file {why}, so only those who can change the resource can download it.")
    return row.filename, catalogue.files.path(row.file_digest)


def _why_guarded(connection: Connection, actor: Actor, resource_id: int, row: Any) -> str | None:
    # Until a file has been read, nobody knows that it is not a course backup.
    if row.guarded or row.status != "tagged":
        return "may hold students' data" if row.guarded else "has not been read"
    withheld = ~can_see(actor) | (resources.c.dropped.is_not(None) & (resources.c.kind == "package"))
    family = (
        select(resources.c.id).where(withheld, each)
        for each in (resources.c.id == resource_id, parts.below([resource_id]))
    )
    return (
        "holds a member that is hidden or deleted" if any(connection.scalar(each.limit(1)) for each in family) else None
    )


def change_details(catalogue: Catalogue, actor: Actor, resource_id: int, changes: Mapping[str, Any]) -> None:
    """Set details, `course` or `shared`; None clears one. What tagging depends on queues the resource again."""
    with catalogue.database.writing() as connection:
        row = _lock(connection, actor, resource_id)
        if row.is_cut:
            raise InvalidError(f"A question has the details and the audience of resource {row.parent_id}. Change that.")
        if row.root_id is not None and "course" in changes:
            raise InvalidError(f"A member is in the course of its package, resource {row.root_id}. Change that.")
        values = dict(changes)
        if "course" in values:
            course = values.pop("course")
            values["course_id"] = course and usable_course_id(connection, actor, row.source_id, course)
        if values.get("curriculum"):
            catalogue.shelf(connection).get(values["curriculum"])
        # Unsharing always reaches the members, since one may have been shared by itself.
        hiding = {"shared": False} if values.get("shared") is False else {}
        values = {name: value for name, value in values.items() if value != getattr(row, name)}
        parts.hand_down(connection, resource_id, values | hiding)
        if _TAGGED_FROM & values.keys():
            values |= {"status": "queued", "error": None if row.file_digest else row.error}
            _requeue(connection, row)
        if values:
            connection.execute(update(resources).filter_by(id=resource_id).values(updated_at=time.time(), **values))


def correct_labels(
    catalogue: Catalogue, actor: Actor, resource_id: int, confirm: Choice, reject: Choice
) -> jobs.Queue | None:
    """A parent's subject and age guide its parts, so deciding one gives work to the queue that is returned."""
    with catalogue.database.writing() as connection:
        row = _lock(connection, actor, resource_id)
        shelf = catalogue.shelf(connection)
        for choice in (confirm, reject):
            if choice.subject is not None and choice.subject not in shelf.subjects():
                subjects = dict.fromkeys([*shelf.subjects(), *taught_subjects(connection)])
                if choice.subject not in subjects:
                    raise InvalidError(f"'{choice.subject}' is not a subject. Choose from {', '.join(subjects)}.")
            for reference in choice.points:
                if shelf.point(reference)[1].retired and choice is confirm:
                    raise InvalidError(f"The point '{reference}' is no longer in its curriculum.")
        rows = corrected(load_rows(connection, [resource_id])[resource_id], confirm, reject, actor.id)
        _store_labels(connection, resource_id, rows)
        _follow_part(connection, row)
        is_guide = row.kind in ("exam", "package") and any(choice.subject or choice.age for choice in (confirm, reject))
        return _requeue(connection, row) if is_guide else None


def retry(catalogue: Catalogue, actor: Actor, resource_id: int) -> jobs.Queue:
    """Queue a failed resource again, and of a package its members. Returns the queue to wake."""
    with catalogue.database.writing() as connection:
        row = _lock(connection, actor, resource_id)
        if row.status != "failed":
            return "tagging"
        again = {"status": "queued", "error": None if row.file_digest else row.error}
        connection.execute(update(resources).filter_by(id=resource_id).values(again))
        return _requeue(connection, row)


def delete_resource(catalogue: Catalogue, actor: Actor, resource_id: int) -> None:
    """Remove it with its parts, text, labels and job, and its file unless another resource has the same one."""
    with catalogue.database.writing() as connection:
        row = _lock(connection, actor, resource_id)
        released = parts.remove(connection, [resource_id])
        if row.example_id is not None:
            release_example(connection, row.example_id)
        if row.parent_id is not None:
            parts.drop(connection, row.parent_id, row.part, row.file_digest)
        _follow_part(connection, row)
    catalogue.files.release(catalogue.database, released)


def _follow_part(connection: Connection, part: Any) -> None:
    if part.is_cut:
        rows = load_rows(connection, [part.parent_id])[part.parent_id]
        _store_labels(connection, part.parent_id, parts.with_parts_points(connection, part.parent_id, rows))
    else:
        settle(connection, [part.parent_id])


def _store_labels(connection: Connection, resource_id: int, rows: list[LabelRow]) -> None:
    store_rows(connection, {resource_id: rows})
    values = {"updated_at": time.time(), **search_columns(rows)}
    connection.execute(update(resources).filter_by(id=resource_id).values(values))


def _lock(connection: Connection, actor: Actor, resource_id: int) -> Any:
    parts.lock_families(connection, [resource_id])
    query = select(resources, can_change(actor).label("allowed"), parts.is_cut().label("is_cut"))
    row = connection.execute(query.where(resources.c.id == resource_id, can_see(actor))).first()
    if row is None:
        raise missing(resource_id)
    if not row.allowed:
        raise ForbiddenError("Only an admin, an author of its course or the person who added it can change this.")
    return row


def _requeue(connection: Connection, row: Any) -> jobs.Queue:
    size = connection.scalar(select(files.c.size).filter_by(digest=row.file_digest))
    characters = connection.scalar(select(func.length(texts.c.text)).filter_by(resource_id=row.id))
    queue = jobs.queue_for(size=size or 0) if characters is None else jobs.queue_for(characters=characters)
    if row.kind == "package":
        jobs.enqueue_all(connection, parts.below([row.id]) & ~parts.is_cut(), jobs.Priority.BATCH, afresh=True)
    jobs.enqueue(connection, [jobs.Job(row.id, queue, jobs.Priority.UPLOAD)])
    return queue


def missing(resource_id: int) -> NotFoundError:
    return NotFoundError(f"There is no resource {resource_id} that you can see.")


def _resource(row: Any, part_count: int, labels: dict[str, Any]) -> Resource:
    stated = row.title or row.own_title or PurePath(row.filename or "").stem
    derived = {
        "status": row.state,
        "parent": row.parent_id,
        "parts": part_count,
        "title": stated or (row.opening or "").partition("\n")[0],
        "created_at": datetime.fromtimestamp(row.created_at, UTC),
        "updated_at": datetime.fromtimestamp(row.updated_at, UTC),
    }
    values = row._asdict() | derived | labels
    return Resource(*map(values.__getitem__, Resource.__dataclass_fields__))
