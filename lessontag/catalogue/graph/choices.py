"""What a person can choose to see the graph or the coverage of, and what to show before they choose."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from lessontag.ages import AgeRange
from lessontag.catalogue.access import Actor, can_change, can_see
from lessontag.catalogue.fulltext import index_of
from lessontag.catalogue.graph.scope import Scope, find_holder, visible_courses
from lessontag.catalogue.resources import Resource, load_resources
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import resources
from lessontag.curriculum.shelf import Shelf
from lessontag.language.folding import fold
from lessontag.language.query import parse_query

MOST_OFFERED = 20
_SAMPLED = 2000


@dataclass(frozen=True)
class CourseChoice:
    name: str
    title: str
    ages: AgeRange | None
    source: str | None
    """Only where it takes that to tell two courses apart."""


@dataclass(frozen=True)
class Choices:
    courses: list[CourseChoice]
    papers: list[Resource]
    """Exam papers and packages, the newest first."""
    has_more: bool


@dataclass(frozen=True)
class Usage:
    curricula: list[str]
    """Those that the resources have points of, the most used first."""
    course: CourseChoice | None = None


def choices(catalogue: Catalogue, actor: Actor, typed: str = "") -> Choices:
    """The actor's own courses come first."""
    words = fold(typed).split()
    with catalogue.database.reading() as connection:
        rows = connection.execute(visible_courses(actor)).all()
        query = select(resources.c.id).where(can_see(actor), resources.c.kind.in_(("exam", "package")))
        if wanted := parse_query(typed):
            query = index_of(connection).matching(query, wanted)
        else:
            query = query.order_by(resources.c.id.desc())
        ids = connection.scalars(query.limit(MOST_OFFERED + 1)).all()
        papers = load_resources(catalogue, connection, actor, ids[:MOST_OFFERED])
    names = Counter(row.name for row in rows)
    found = [row for row in rows if all(word in fold(f"{row.title or ''} {row.name}") for word in words)]
    found.sort(key=lambda row: (row.id not in actor.course_ids, (row.title or row.name).casefold()))
    courses = [_choice(row, names[row.name] > 1) for row in found[:MOST_OFFERED]]
    return Choices(courses, papers, max(len(found), len(ids)) > MOST_OFFERED)


def usage(catalogue: Catalogue, actor: Actor, scope: Scope, resource_id: int | None = None) -> Usage:
    """Of a course or a resource; with neither, of the actor's own resources, and then of those that they see."""
    with catalogue.database.reading() as connection:
        shelf = catalogue.shelf(connection)
        if scope.course is None and resource_id is None:
            own = _most_used(connection, shelf, can_change(actor))
            seen = _most_used(connection, shelf, can_see(actor)) if actor.role == "author" else []
            return Usage(list(dict.fromkeys(own + seen)))
        course, inside = find_holder(connection, actor, scope, resource_id)
        used = _most_used(connection, shelf, inside & can_see(actor))
    if course and course.curriculum in shelf.names():
        used.insert(0 if resource_id is None else len(used), course.curriculum)
    return Usage(list(dict.fromkeys(used)), course and _choice(course, is_ambiguous=False))


def _most_used(connection: Connection, shelf: Shelf, among: ColumnElement[bool]) -> list[str]:
    query = select(resources.c.points).where(among, resources.c.points != "").order_by(resources.c.id.desc())
    counts = Counter(
        name
        for points in connection.scalars(query.limit(_SAMPLED))
        for name in dict.fromkeys(reference.partition(":")[0] for reference in points.split("\n"))
    )
    names = shelf.names()
    return [name for name, _ in counts.most_common() if name in names]


def _choice(row: Any, is_ambiguous: bool) -> CourseChoice:
    ages = None if row.age_min is None else AgeRange(row.age_min, row.age_max)
    return CourseChoice(row.name, row.title or row.name, ages, row.source if is_ambiguous else None)
