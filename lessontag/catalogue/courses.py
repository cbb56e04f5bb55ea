"""Sources and their courses. Both come into being when first named."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, Table, delete, exists, func, select, update

from lessontag.ages import AgeRange
from lessontag.catalogue.access import Actor, can_use_course
from lessontag.catalogue.database import upsert
from lessontag.catalogue.tables import accounts, courses, memberships, resources, sources
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import ForbiddenError, InvalidError, NotFoundError
from lessontag.reading.document import tidy

LOCAL_SOURCE = "local"
LONGEST_NAME = 500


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


@dataclass(frozen=True)
class CourseEntry(Course):
    id: int
    source: str
    authors: int
    resources: int

    @property
    def caption(self) -> str:
        return self.title or self.name


def checked_name(given: str) -> str:
    """On one line, as it will be stored."""
    if not (name := " ".join(tidy(given).split())):
        raise InvalidError("The name is empty.")
    if len(name) > LONGEST_NAME:
        raise InvalidError(f"The name is too long: the limit is {LONGEST_NAME} characters.")
    return name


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
    values = {"title": course.title and checked_name(course.title), "curriculum": course.curriculum, **ages}
    connection.execute(update(courses).where(courses.c.id == key).values(values))


def list_courses(connection: Connection) -> list[CourseEntry]:
    """Of every source, for an admin."""
    members = select(memberships.c.course_id, func.count()).join(accounts).where(accounts.c.kind == "person")
    authors = dict(connection.execute(members.group_by(memberships.c.course_id)).all())
    held = dict(connection.execute(select(resources.c.course_id, func.count()).group_by("course_id")).all())
    found = []
    for row in connection.execute(select(courses, sources.c.name.label("source")).join(sources)):
        ages = None if row.age_min is None else AgeRange(row.age_min, row.age_max)
        counts = authors.get(row.id, 0), held.get(row.id, 0)
        found.append(CourseEntry(row.name, row.title, ages, row.curriculum, row.id, row.source, *counts))
    return sorted(found, key=lambda each: (each.source != LOCAL_SOURCE, each.source, each.caption.casefold()))


def get_course(connection: Connection, key: int) -> CourseEntry:
    if found := next((course for course in list_courses(connection) if course.id == key), None):
        return found
    raise NotFoundError("There is no such course.")


def add_course(connection: Connection, source: str, course: Course, shelf: Shelf) -> None:
    name, source_key = checked_name(course.name), _find(connection, sources, name=tidy(source))
    if source_key is None and source != LOCAL_SOURCE:
        raise InvalidError("There is no such connection.")
    source_key = source_key or source_id(connection, source)
    if _find(connection, courses, source_id=source_key, name=name):
        raise InvalidError(f"There is already a course called '{name}'.")
    describe_course(connection, course_id(connection, source_key, name), course, shelf)


def remove_course(connection: Connection, key: int) -> None:
    is_used = exists().where(resources.c.course_id == key)
    connection.execute(select(courses.c.id).filter_by(id=key).with_for_update())  # waits for an upload into it
    if connection.scalar(select(is_used)):
        raise InvalidError("A course that has resources cannot be removed.")
    connection.execute(delete(courses).filter_by(id=key))


def of_one_source(connection: Connection, ids: Collection[int]) -> tuple[str | None, list[str]]:
    """The source of these courses, and their names. An account uploads to one source, so they must share it."""
    rows = connection.execute(select(sources.c.name, courses.c.name).join(courses).where(courses.c.id.in_(ids))).all()
    if len({source for source, _ in rows}) > 1:
        raise InvalidError("Choose courses from one group only: an author works either in one LMS or outside them.")
    return rows[0][0] if rows else None, [name for _, name in rows]


def course_titles(connection: Connection, kind: str) -> defaultdict[int, list[str]]:
    """Of each account of this kind."""
    title = func.coalesce(courses.c.title, courses.c.name)
    query = select(accounts.c.id, title).select_from(
        memberships.join(accounts).join(courses, courses.c.id == memberships.c.course_id)
    )
    found: defaultdict[int, list[str]] = defaultdict(list)
    for account, name in connection.execute(query.where(accounts.c.kind == kind).order_by(title)):
        found[account].append(name)
    return found


def _find(connection: Connection, table: Table, **values: object) -> int | None:
    found: int | None = connection.scalar(select(table.c.id).filter_by(**values))
    return found


def _find_or_add(connection: Connection, table: Table, **values: object) -> int:
    while (found := _find(connection, table, **values)) is None:
        connection.execute(upsert(connection, table).values(values).on_conflict_do_nothing())
    return found
