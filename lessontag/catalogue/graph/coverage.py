"""Which points of a curriculum a course or an exam covers, and which it misses."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, bindparam, false, func, select

from lessontag.ages import ADULT, AgeRange, parse_range, stage_span
from lessontag.catalogue.access import Actor, can_see
from lessontag.catalogue.curricula import find_curriculum
from lessontag.catalogue.filters import Filters, conditions
from lessontag.catalogue.graph.network import Node, node_of
from lessontag.catalogue.graph.scope import SURE_POINT, Scope, countable, find_holder
from lessontag.catalogue.graph.tally import Tally
from lessontag.catalogue.parts import is_cut
from lessontag.catalogue.resources import Resource, get_resource, load_resources
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import labels, resources
from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Point
from lessontag.errors import InvalidError
from lessontag.tagging.labels import SURE

MOST_GAPS_FILLED, FILLERS, MOST_OUTSIDE = 300, 3, 100
_HOLDERS_COMPARED = 30


@dataclass(frozen=True)
class Mention:
    id: int
    title: str
    age: AgeRange | None


@dataclass(frozen=True)
class Question:
    id: int
    number: str | None
    """As its paper writes it."""


@dataclass(frozen=True)
class Line(Node):
    covered: int
    total: int
    """The points under a heading; 1 for a point."""
    questions: list[Question]
    """For an exam: those of its questions that have the point."""
    fillers: list[Mention] | None
    """For a missed point: resources from elsewhere that have it. Null where none were looked for."""


@dataclass(frozen=True)
class Coverage:
    curriculum: str
    age: AgeRange | None
    covered: int
    total: int
    resources: int
    """How many were looked at. An exam paper counts as its questions."""
    resources_without_points: int
    nodes: list[Line]
    points_outside_age: list[Node]
    """Covered, but taught at another age, and so not among the nodes."""
    resources_outside_age: list[Mention]
    resources_outside_age_total: int


def coverage(
    catalogue: Catalogue, actor: Actor, scope: Scope, resource_id: int | None = None, age: str | None = None
) -> Coverage:
    """Of the scope's course, or of a resource with its parts. `age` is a range or `all`; by default, the course's."""
    if (scope.course is None) == (resource_id is None):
        raise InvalidError("Give either a course or a resource.")
    own_ages = None if resource_id is None else _stage_ages(get_resource(catalogue, actor, resource_id))
    with catalogue.database.reading() as connection:
        shelf = catalogue.shelf(connection)
        tree = find_curriculum(shelf, scope.curriculum)
        course, inside = find_holder(connection, actor, scope, resource_id)
        course_ages = AgeRange(course.age_min, course.age_max) if course and course.age_min is not None else None
        ages = None if age == "all" else parse_range(age) if age else course_ages or own_ages

        query = select(*resources.c["id", "points", "kind", "number"]).where(inside, *countable(actor))
        rows = connection.execute(query.order_by(*resources.c["parent_id", "position", "id"])).all()
        tally = Tally(tree, [row.points or "" for row in rows])
        shown = scope.points(tree)
        leaves = [point for point in shown if tree.is_leaf(point)]
        taught = {point.id: point for point in leaves if _is_taught(point, ages)}

        misfit = _outside(ages, shelf)
        gaps = [f"{tree.name}:{key}" for key in taught if not tally.counts[key]][:MOST_GAPS_FILLED]
        # Each gap is a query of its own, so "not from this upload" must be cheap to plan.
        upload = func.coalesce(resources.c.root_id, resources.c.id)
        own = (
            inside
            if resource_id is None
            else upload == connection.scalar(select(upload).where(resources.c.id == resource_id))
        )
        fillers = _fillers(connection, gaps, [*countable(actor), own.is_not(True), misfit.is_not(True)])
        query = select(resources.c.id).where(inside, can_see(actor), _outside(course_ages or ages, shelf))
        if resource_id is None:
            query = query.where(~is_cut())  # its paper stands for it
        outside = connection.scalars(query.order_by(resources.c.id)).all()
        mentioned = {*outside[:MOST_OUTSIDE], *(key for keys in fillers.values() for key in keys)}
        mentions = {
            found.id: Mention(found.id, found.title, found.age.ages if found.age and found.age.status in SURE else None)
            for found in load_resources(catalogue, connection, actor, list(mentioned))
        }
    filled = {gap.partition(":")[2]: [mentions[key] for key in keys] for gap, keys in fillers.items()}
    questions = _questions(tally, rows) if resource_id is not None else {}
    return Coverage(
        tree.name,
        ages,
        covered=sum(tally.counts[key] > 0 for key in taught),
        total=len(taught),
        resources=len(rows),
        resources_without_points=len(rows) - tally.resources,
        nodes=_lines(tally, shown, list(taught.values()), questions, filled),
        points_outside_age=[node_of(tally, p) for p in leaves if p.id not in taught and tally.counts[p.id]],
        resources_outside_age=[mentions[key] for key in outside[:MOST_OUTSIDE]],
        resources_outside_age_total=len(outside),
    )


def _stage_ages(paper: Resource) -> AgeRange | None:
    """A paper may examine all that its school stage teaches, and not only its own year's points."""
    if paper.kind != "exam" or not paper.age or paper.age.status not in SURE:
        return None
    spans = [stage_span(stage, paper.language) for stage in paper.age.ages.stages(paper.language)]
    return AgeRange(spans[0][0], spans[-1][1]) if spans[-1][1] <= ADULT else None


def _is_taught(point: Point, ages: AgeRange | None) -> bool:
    """School years share their ends, so what is taught at 12-13 is not taught at 13-14."""
    if ages is None or point.ages is None:
        return True
    one, other = point.ages, ages
    only_touch = (one.max == other.min or other.max == one.min) and one.min != one.max and other.min != other.max
    return one.overlaps(other) and not only_touch


def _outside(ages: AgeRange | None, shelf: Shelf) -> ColumnElement[bool]:
    return and_(resources.c.age_sure, ~and_(*conditions(Filters(age=str(ages)), shelf))) if ages else false()


def _fillers(connection: Connection, gaps: list[str], wanted: Sequence[ColumnElement[bool]]) -> dict[str, list[int]]:
    """Of each gap's newest holders, the confirmed ones and then the surest."""
    query = (
        select(labels.c.status == "confirmed", labels.c.confidence, labels.c.resource_id)
        .join_from(labels, resources)
        .where(labels.c.value == bindparam("gap"), *SURE_POINT, *wanted)
        .order_by(labels.c.resource_id.desc())
        .limit(_HOLDERS_COMPARED)
    )
    best = {gap: nlargest(FILLERS, map(tuple, connection.execute(query, {"gap": gap}))) for gap in gaps}
    return {gap: [row[-1] for row in rows] for gap, rows in best.items()}


def _questions(tally: Tally, rows: Sequence[Any]) -> dict[str, list[Question]]:
    return {
        key: [Question(rows[place].id, rows[place].number) for place in places if rows[place].kind == "question"]
        for key, places in tally.holders().items()
    }


def _lines(
    tally: Tally,
    shown: Sequence[Point],
    taught: Sequence[Point],
    questions: dict[str, list[Question]],
    fillers: dict[str, list[Mention]],
) -> list[Line]:
    totals: Counter[str] = Counter()
    covered: Counter[str] = Counter()
    for point in taught:
        line = [point.id, *(above.id for above in tally.curriculum.ancestors(point))]
        totals.update(line)
        covered.update(line if tally.counts[point.id] else ())
    return [
        Line(
            **vars(node_of(tally, point)),
            covered=covered[point.id],
            total=totals[point.id],
            questions=questions.get(point.id, []),
            fillers=fillers.get(point.id),
        )
        for point in shown
        if totals[point.id]
    ]
