"""Reading a resource. The functions that change one are offered from here too."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, and_, case, exists, func, select

from lessontag.catalogue import parts, tables
from lessontag.catalogue.access import Actor, can_change, can_see
from lessontag.catalogue.deciding import correct_labels as correct_labels
from lessontag.catalogue.editing import change_details as change_details
from lessontag.catalogue.editing import delete_resource as delete_resource
from lessontag.catalogue.editing import missing as missing
from lessontag.catalogue.editing import retry as retry
from lessontag.catalogue.labels import as_labels, load_rows
from lessontag.catalogue.parts import Kind
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import courses, files, resources, sources, texts
from lessontag.errors import ForbiddenError
from lessontag.tagging.labels import AgeLabel, PointLabel, SubjectLabel

State = Literal["queued", "working", "tagged", "failed"]

_TITLE_LENGTH = 80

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
    query = select(resources, can_change(actor).label("allowed"))
    with catalogue.database.reading() as connection:
        if (row := connection.execute(query.where(resources.c.id == resource_id, can_see(actor))).first()) is None:
            raise missing(resource_id)
        if not row.file_digest:
            return f"{resource_id}.txt", connection.scalar(
                select(texts.c.text).filter_by(resource_id=resource_id)
            ) or ""
        if why := why_withheld(connection, actor, row):
            raise ForbiddenError(f"This file {why}, so only those who can change the resource can download it.")
    return row.filename, catalogue.files.path(row.file_digest)


def why_withheld(connection: Connection, actor: Actor, row: Any) -> str | None:
    """Why the actor, who may see this resource, may not have its file."""
    if row.allowed or not row.file_digest:
        return None
    # Until a file has been read, nobody knows that it is not a course backup.
    if row.guarded or row.status != "tagged":
        return "may hold students' data" if row.guarded else "has not been read"
    withheld = ~can_see(actor) | (resources.c.dropped.is_not(None) & (resources.c.kind == "package"))
    family = (
        select(resources.c.id).where(withheld, each) for each in (resources.c.id == row.id, parts.below([row.id]))
    )
    return (
        "holds a member that is hidden or deleted" if any(connection.scalar(each.limit(1)) for each in family) else None
    )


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
