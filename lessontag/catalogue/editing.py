"""Changing a resource's details, trying it again and deleting it."""

import time
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, func, select, update

from lessontag.catalogue import jobs, parts
from lessontag.catalogue.access import Actor, can_change, can_see
from lessontag.catalogue.changes import record_details
from lessontag.catalogue.courses import usable_course_id
from lessontag.catalogue.examples import release_example
from lessontag.catalogue.labels import LabelRow, load_rows, search_columns, store_rows
from lessontag.catalogue.packages import settle
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import files, resources, texts
from lessontag.errors import ForbiddenError, InvalidError, NotFoundError

# Details that the labels or the index depend on.
_TAGGED_FROM = {"title", "description", "author", "publication", "curriculum", "course_id", "split"}


def change_details(catalogue: Catalogue, actor: Actor, resource_id: int, changes: Mapping[str, Any]) -> None:
    """Set details, `course` or `shared`; None clears one. What tagging depends on queues the resource again."""
    with catalogue.database.writing() as connection:
        row = lock(connection, actor, resource_id)
        if row.is_cut:
            raise InvalidError(f"A question has the details and the audience of resource {row.parent_id}. Change that.")
        if row.root_id is not None and "course" in changes:
            raise InvalidError(f"A member is in the course of its package, resource {row.root_id}. Change that.")
        values = dict(changes)
        if "course" in values:
            course = values.pop("course")
            values["course_id"] = course and usable_course_id(connection, actor, row.source_id, course)
        if values.get("year", 0) is None:
            values["year"] = time.gmtime(row.created_at).tm_year
        if changed := store_details(catalogue, connection, row, values):
            record_details(connection, actor, row, changed)


def store_details(catalogue: Catalogue, connection: Connection, row: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """Returns those that were not so already."""
    if values.get("curriculum"):
        catalogue.shelf(connection).get(values["curriculum"])
    # Unsharing always reaches the members, since one may have been shared by itself.
    hiding = {"shared": False} if values.get("shared") is False else {}
    changed = {name: value for name, value in values.items() if value != getattr(row, name)}
    parts.hand_down(connection, row.id, changed | hiding)
    if changed:
        connection.execute(update(resources).filter_by(id=row.id).values(updated_at=time.time(), **changed))
    if _TAGGED_FROM & changed.keys():
        _start_again(connection, row)
    return changed


def retry(catalogue: Catalogue, actor: Actor, resource_id: int) -> jobs.Queue:
    """Queue a failed resource again, and of a package its members. Returns the queue to wake."""
    with catalogue.database.writing() as connection:
        row = lock(connection, actor, resource_id)
        return _start_again(connection, row) if row.status == "failed" else "tagging"


def delete_resource(catalogue: Catalogue, actor: Actor, resource_id: int) -> None:
    """Remove it with its parts, text, labels and job, and its file unless another resource has the same one."""
    with catalogue.database.writing() as connection:
        row = lock(connection, actor, resource_id)
        released = parts.remove(connection, [resource_id])
        if row.example_id is not None:
            release_example(connection, row.example_id)
        if row.parent_id is not None:
            parts.drop(connection, row.parent_id, row.part, row.file_digest)
        follow_part(connection, row)
    catalogue.files.release(catalogue.database, released)


def follow_part(connection: Connection, part: Any) -> None:
    if part.is_cut:
        rows = load_rows(connection, [part.parent_id])[part.parent_id]
        store_labels(connection, part.parent_id, parts.with_parts_points(connection, part.parent_id, rows))
    else:
        settle(connection, [part.parent_id])


def store_labels(connection: Connection, resource_id: int, rows: list[LabelRow]) -> None:
    store_rows(connection, {resource_id: rows})
    values = {"updated_at": time.time(), **search_columns(rows)}
    connection.execute(update(resources).filter_by(id=resource_id).values(values))


def lock(connection: Connection, actor: Actor, resource_id: int) -> Any:
    """The row of a resource that the actor may change."""
    parts.lock_families(connection, [resource_id])
    query = select(resources, can_change(actor).label("allowed"), parts.is_cut().label("is_cut"))
    row = connection.execute(query.where(resources.c.id == resource_id, can_see(actor))).first()
    if row is None:
        raise missing(resource_id)
    if not row.allowed:
        raise ForbiddenError("Only an admin, an author of its course or the person who added it can change this.")
    return row


def requeue(connection: Connection, row: Any) -> jobs.Queue:
    size = connection.scalar(select(files.c.size).filter_by(digest=row.file_digest))
    characters = connection.scalar(select(func.length(texts.c.text)).filter_by(resource_id=row.id))
    queue = jobs.queue_for(size=size or 0) if characters is None else jobs.queue_for(characters=characters)
    if row.kind == "package":
        jobs.enqueue_all(connection, parts.below([row.id]) & ~parts.is_cut(), jobs.Priority.BATCH, afresh=True)
    jobs.enqueue(connection, [jobs.Job(row.id, queue, jobs.Priority.UPLOAD)])
    return queue


def missing(resource_id: int) -> NotFoundError:
    return NotFoundError(f"There is no resource {resource_id} that you can see.")


def _start_again(connection: Connection, row: Any) -> jobs.Queue:
    again = {"status": "queued", "error": None if row.file_digest else row.error}
    connection.execute(update(resources).filter_by(id=row.id).values(again))
    return requeue(connection, row)
