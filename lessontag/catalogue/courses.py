"""Sources and their courses. Both come into being when first named."""

from dataclasses import dataclass

from sqlalchemy import Connection, Table, select, update

from lessontag.ages import AgeRange
from lessontag.catalogue.access import Actor, can_use_course
from lessontag.catalogue.database import upsert
from lessontag.catalogue.tables import courses, sources
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import ForbiddenError

LOCAL_SOURCE = "local"


@dataclass(frozen=True)
class Course:
    name: str
    title: str | None
    ages: AgeRange | None
    curriculum: str | None


@dataclass(frozen=True)
class OpenCourse:
    name: str
    title: str
    is_own: bool
    """Whether the actor is a member."""


def source_id(connection: Connection, name: str) -> int:
    return _find_or_add(connection, sources, name=name)


def course_id(connection: Connection, source: int, name: str) -> int:
    return _find_or_add(connection, courses, source_id=source, name=name)


def usable_course_id(connection: Connection, actor: Actor, source: int, name: str) -> int:
    """A course that the actor may put resources in. An author's slip of the pen makes no new course."""
    found = _find(connection, courses, source_id=source, name=name)
    if found is None and actor.role != "author":
        found = course_id(connection, source, name)
    if found is None or not can_use_course(actor, found):
        raise ForbiddenError(f"You are not a member of the course '{name}'. An admin can invite you to it.")
    return found


def open_courses(connection: Connection, actor: Actor) -> list[OpenCourse]:
    """The courses that the actor may upload to."""
    query = select(courses.c.id, courses.c.name, courses.c.title).where(courses.c.source_id == actor.source_id)
    rows = connection.execute(query.where(courses.c.id.in_(actor.course_ids)) if actor.role == "author" else query)
    found = (OpenCourse(name, title or name, key in actor.course_ids) for key, name, title in rows)
    return sorted(found, key=lambda course: course.title.casefold())


def describe_course(connection: Connection, key: int, course: Course, shelf: Shelf) -> None:
    """Set what tagging knows about a course: its full name, its pupils' ages and its curriculum."""
    if course.curriculum:
        shelf.get(course.curriculum)
    ages = {"age_min": course.ages and course.ages.min, "age_max": course.ages and course.ages.max}
    values = {"title": course.title, "curriculum": course.curriculum, **ages}
    connection.execute(update(courses).where(courses.c.id == key).values(values))


def _find(connection: Connection, table: Table, **values: object) -> int | None:
    found: int | None = connection.scalar(select(table.c.id).filter_by(**values))
    return found


def _find_or_add(connection: Connection, table: Table, **values: object) -> int:
    while (found := _find(connection, table, **values)) is None:
        connection.execute(upsert(connection, table).values(values).on_conflict_do_nothing())
    return found
