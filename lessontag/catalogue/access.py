"""Who sees and who changes what. Every query of resources takes its rule from here."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, and_, or_, true

from lessontag.catalogue.tables import resources

Role = Literal["admin", "author", "lms"]


@dataclass(frozen=True)
class Actor:
    """The person or key behind a request."""

    id: int
    name: str
    role: Role
    source_id: int
    course_ids: frozenset[int]


def can_see(actor: Actor) -> ColumnElement[bool]:
    if actor.role != "author":
        return can_change(actor)
    return or_(resources.c.course_id.is_(None), resources.c.shared, _in_own_course(actor))


def can_change(actor: Actor) -> ColumnElement[bool]:
    if actor.role == "admin":
        return true()
    if actor.role == "lms":
        return resources.c.source_id == actor.source_id
    return or_(_in_own_course(actor), and_(resources.c.course_id.is_(None), resources.c.owner_id == actor.id))


def can_use_course(actor: Actor, course_id: int) -> bool:
    """For a course of the source that the actor is acting on."""
    return actor.role != "author" or course_id in actor.course_ids


def _in_own_course(actor: Actor) -> ColumnElement[bool]:
    return resources.c.course_id.in_(sorted(actor.course_ids))
