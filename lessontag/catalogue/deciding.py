"""A person's decision on labels, and taking a change back."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select, update

from lessontag.catalogue import jobs, parts, tables
from lessontag.catalogue.access import Actor, can_use_course
from lessontag.catalogue.changes import as_rows, differing, note_retagging, record_labels, slot, slots
from lessontag.catalogue.editing import follow_part, lock, requeue, store_details, store_labels
from lessontag.catalogue.examples import taught_subjects
from lessontag.catalogue.labels import Choice, corrected, load_rows
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import changes
from lessontag.catalogue.verdicts import drop_verdicts, record_verdicts
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import ForbiddenError, InvalidError, LessontagError, NotFoundError


class AlreadyDecidedError(InvalidError):
    """Two people were asked about one guess, and the other answered first."""


@dataclass(frozen=True)
class Decision:
    change_id: int | None
    """To undo it by. None if the labels were so already."""
    queue: jobs.Queue | None
    """To wake. A parent's subject and age guide its parts, so deciding one gives work."""


def correct_labels(
    catalogue: Catalogue, actor: Actor, resource_id: int, confirm: Choice, reject: Choice
) -> jobs.Queue | None:
    """Returns the queue to wake."""
    return decide(catalogue, actor, resource_id, confirm, reject).queue


def decide(
    catalogue: Catalogue, actor: Actor, resource_id: int, confirm: Choice, reject: Choice, asked: Choice | None = None
) -> Decision:
    """An answer about the guess that was `asked` is refused if another person has answered since."""
    with catalogue.database.writing() as connection:
        row = lock(connection, actor, resource_id)
        _check(connection, catalogue.shelf(connection), confirm, reject)
        before = load_rows(connection, [resource_id])[resource_id]
        if asked:
            open_slots = {(facet, value if facet == "point" else "") for facet, value in asked.keys()}  # noqa: SIM118
            if any(each.decided_by not in (None, actor.id) and slot(each) in open_slots for each in before):
                raise AlreadyDecidedError("Someone else has just decided this label, so their decision stays.")
        after = corrected(before, confirm, reject, actor.id)
        if not differing(after, before):
            return Decision(None, None)
        store_labels(connection, resource_id, after)
        change_id = record_labels(connection, actor, row, before, after)
        record_verdicts(connection, change_id, row, before, after)
        follow_part(connection, row)
        is_guide = row.kind in ("exam", "package") and any(choice.subject or choice.age for choice in (confirm, reject))
        return Decision(change_id, requeue(connection, row) if is_guide else None)


def undo(catalogue: Catalogue, actor: Actor, resource_id: int, change_id: int) -> None:
    """Put back what one change replaced, and leave all else. It may queue the resource."""
    with catalogue.database.writing() as connection:
        row = lock(connection, actor, resource_id)
        note_retagging(connection, row)
        since = select(changes).where(changes.c.resource_id == resource_id, changes.c.id >= change_id)
        found = connection.execute(since.order_by(changes.c.id)).all()
        if not found or found[0].id != change_id:
            raise NotFoundError(f"Resource {resource_id} has no change {change_id}.")
        change, *later = found
        overtaken = any(each.undone_at is None and slots(each) & slots(change) for each in later)
        if refusal := why_not_undo(actor, row, change, overtaken):
            raise refusal
        if change.kind == "details":
            store_details(catalogue, connection, row, change.before)
        else:
            _restore_labels(catalogue, connection, row, change)
        connection.execute(update(changes).filter_by(id=change_id).values(undone_at=time.time()))


def why_not_undo(actor: Actor, resource: Any, change: Any, overtaken: bool) -> LessontagError | None:
    """For an actor who may change the resource. A change is `overtaken` by a later one to the same thing."""
    if change.account_id != actor.id and actor.role != "admin":
        return ForbiddenError("Only an admin or the person who made a change can undo it.")
    if change.undone_at is not None:
        return InvalidError("That change has been undone already.")
    # A package hands its details down, over whatever its members had.
    if change.kind in ("import", "version") or (change.kind, resource.kind) == ("details", "package"):
        return InvalidError("That kind of change cannot be undone.")
    if change.kind == "details":
        overtaken |= any(getattr(resource, name) != value for name, value in change.after.items())
        if (course := change.before.get("course_id")) and not can_use_course(actor, course):
            return ForbiddenError("You are no longer a member of the course that it came from.")
    return InvalidError("It has been changed again since, and undoing this would lose that.") if overtaken else None


def known_subjects(connection: Connection, shelf: Shelf) -> list[str]:
    return list(dict.fromkeys([*shelf.subjects(), *taught_subjects(connection)]))


def _check(connection: Connection, shelf: Shelf, confirm: Choice, reject: Choice) -> None:
    for choice in (confirm, reject):
        is_unusual = choice.subject is not None and choice.subject not in shelf.subjects()
        if is_unusual and choice.subject not in (subjects := known_subjects(connection, shelf)):
            raise InvalidError(f"'{choice.subject}' is not a subject. Choose from {', '.join(subjects)}.")
        for reference in choice.points:
            if shelf.point(reference)[1].retired and choice is confirm:
                raise InvalidError(f"The point '{reference}' is no longer in its curriculum.")


def _restore_labels(catalogue: Catalogue, connection: Connection, row: Any, change: Any) -> None:
    touched, restored, shelf = slots(change), as_rows(change.before), catalogue.shelf(connection)
    for each in restored:
        if each.facet == "point":
            shelf.point(each.value)
    rows = [each for each in load_rows(connection, [row.id])[row.id] if slot(each) not in touched] + restored
    store_labels(connection, row.id, parts.with_parts_points(connection, row.id, rows) if row.kind == "exam" else rows)
    drop_verdicts(connection, row.id, change.id)
    follow_part(connection, row)
    is_guide = row.kind in ("exam", "package") and any(facet != "point" for facet, _ in touched)
    # A worker that holds the job has read the decision, and would look for points by it.
    has_job = connection.scalar(select(tables.jobs.c.resource_id).filter_by(resource_id=row.id))
    if is_guide or has_job or (change.retagged and row.kind != "package"):
        requeue(connection, row)
