"""Which resources and points a graph or a report is about."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, exists, or_, select

from lessontag.catalogue.access import Actor, can_see
from lessontag.catalogue.parts import below
from lessontag.catalogue.tables import courses, labels, resources, sources
from lessontag.curriculum.lookup import find_point
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError, NotFoundError
from lessontag.tagging.labels import SURE

SURE_POINT = (labels.c.facet == "point", labels.c.status.in_(SURE))


@dataclass(frozen=True)
class Scope:
    curriculum: str
    chapter: str | None = None
    """Or a section: its id, name or alias."""
    course: str | None = None
    source: str | None = None
    """The course's, where several have a course of that name."""

    def points(self, curriculum: Curriculum) -> list[Point]:
        return list(curriculum.walk(find_point(curriculum, self.chapter) if self.chapter else None))


def countable(actor: Actor) -> list[ColumnElement[bool]]:
    """An exam paper carries its questions' points, so it is the questions that count, as a package's members do."""
    return [can_see(actor), resources.c.kind.not_in(("exam", "package"))]


def visible_courses(actor: Actor) -> Select[Any]:
    """Those that the actor belongs to, or sees something in."""
    query = select(courses, sources.c.name.label("source")).join(sources)
    if actor.role == "lms":
        return query.where(courses.c.source_id == actor.source_id)
    if actor.role == "author":
        shows_something = exists().where(resources.c.course_id == courses.c.id, can_see(actor))
        return query.where(or_(courses.c.id.in_(actor.course_ids), shows_something))
    return query


def find_course(connection: Connection, actor: Actor, scope: Scope) -> Any:
    """The row of the scope's course, if it names one."""
    if scope.course is None:
        return None
    query = visible_courses(actor).where(courses.c.name == scope.course)
    if scope.source:
        query = query.where(sources.c.name == scope.source)
    found = connection.execute(query.order_by(sources.c.name)).all()
    if not found:
        raise NotFoundError(f"There is no course '{scope.course}' that you can see.")
    if len(found) > 1:
        names = ", ".join(row.source for row in found)
        raise InvalidError(f"Several sources have a course '{scope.course}'. Give one as the source: {names}.")
    return found[0]


def find_holder(
    connection: Connection, actor: Actor, scope: Scope, resource_id: int | None
) -> tuple[Any, ColumnElement[bool]]:
    """The course, if there is one, and what picks its resources, or the one resource with its parts."""
    if resource_id is None:
        course = find_course(connection, actor, scope)
        return course, resources.c.course_id == course.id
    query = select(courses).join_from(resources, courses).where(resources.c.id == resource_id, can_see(actor))
    return connection.execute(query).first(), below([resource_id], inclusive=True)
