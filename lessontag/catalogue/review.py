"""The tagger's guesses that a person may settle, the most useful first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, Select, and_, case, exists, false, func, or_, select, tuple_

from lessontag.catalogue.access import Actor, can_change
from lessontag.catalogue.excerpts import Excerpt, excerpt, find_mention, find_place
from lessontag.catalogue.labels import Facet
from lessontag.catalogue.parts import is_cut
from lessontag.catalogue.resources import Resource, load_resources
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import labels, resources
from lessontag.tagging.labels import AgeLabel, PointLabel, SubjectLabel

MOST_COUNTED = 1000
_AT_ONCE, _SHORTLIST = 12, 500
_SHOWN = 900  # characters

# The filters that a resource is missing from. The subject comes first, since it decides which points are tried.
_NEED = (
    case((resources.c.text_digest.is_(None), 0), else_=8)  # with no text, there is little to judge by
    + case((resources.c.subject.is_(None), 4), else_=0)
    + case((resources.c.age_sure == false(), 2), else_=0)
    + case((resources.c.points.is_(None), 1), else_=0)
)


@dataclass(frozen=True)
class Guess:
    resource: Resource
    facet: Facet
    label: SubjectLabel | AgeLabel | PointLabel


@dataclass(frozen=True)
class Guesses:
    items: list[Guess]
    next: tuple[int, int] | None
    """Where the following ones start."""


def guesses(
    catalogue: Catalogue, actor: Actor, facet: Facet | None = None, after: tuple[int, int] | None = None
) -> Guesses:
    """Of a few resources: the neediest, then the newest. A resource's guesses come together, so it is read once."""
    ranked = select(resources.c.id).where(*_open(actor)).order_by(_NEED.desc(), resources.c.id.desc())
    if after:
        ranked = ranked.where(tuple_(_NEED, resources.c.id) < after)
    has_guess = exists(_asked(facet).where(labels.c.resource_id == resources.c.id).correlate(resources))
    query = ranked.add_columns(_NEED.label("need"), is_cut().label("is_cut")).where(has_guess).limit(_AT_ONCE)
    with catalogue.database.reading() as connection:
        # The neediest nearly always have guesses, which spares a look at every resource's labels.
        neediest = connection.scalars(ranked.limit(_SHORTLIST)).all()
        rows = {row.id: row for row in connection.execute(query.where(resources.c.id.in_(neediest)))}
        if len(rows) < _AT_ONCE and len(neediest) == _SHORTLIST:
            rows = {row.id: row for row in connection.execute(query)}
        found = load_resources(catalogue, connection, actor, list(rows))
    items = [guess for each in found for guess in _of(each, rows[each.id].is_cut) if facet in (None, guess.facet)]
    return Guesses(items, (rows[found[-1].id].need, found[-1].id) if len(found) == _AT_ONCE else None)


def count_guesses(connection: Connection, actor: Actor, facet: Facet | None = None) -> int:
    """Stops at one over MOST_COUNTED."""
    some = _asked(facet).join_from(labels, resources).where(*_open(actor)).limit(MOST_COUNTED + 1)
    return connection.scalar(select(func.count()).select_from(some.subquery())) or 0


def excerpts_for(connection: Connection, actor: Actor, asked: Sequence[Guess]) -> list[Excerpt | None]:
    """Each text's opening; for a point in a long text, the place that it was found in."""
    openings = {key: excerpt(connection, actor, key, size=_SHOWN) for key in {guess.resource.id for guess in asked}}

    def shown(key: int, label: object) -> Excerpt | None:
        opening = openings[key]
        if opening is None or opening.end == opening.length or not isinstance(label, PointLabel):
            return opening
        start = find_place(connection, actor, key, [place.number for place in label.where])
        start = find_mention(connection, actor, key, label.evidence, start or 0) or start
        return excerpt(connection, actor, key, start, size=_SHOWN) if start else opening

    return [shown(guess.resource.id, guess.label) for guess in asked]


def _open(actor: Actor) -> tuple[ColumnElement[bool], ...]:
    return can_change(actor), resources.c.status == "tagged", resources.c.kind != "package"


def _asked(facet: Facet | None) -> Select[int]:
    """A paper is asked its subject and age, and its questions their points."""
    is_point = labels.c.facet == "point"
    is_own = or_(and_(is_point, resources.c.kind != "exam"), and_(~is_point, ~is_cut().correlate(resources)))
    query = select(labels.c.resource_id).where(labels.c.status == "suggested", is_own)
    return query.where(labels.c.facet == facet) if facet else query


def _of(resource: Resource, is_question: bool) -> Iterator[Guess]:
    found = [Guess(resource, "point", point) for point in resource.points if resource.kind != "exam"]
    if resource.age and not is_question:
        found.insert(0, Guess(resource, "age", resource.age))
    if resource.subject and not is_question:
        found.insert(0, Guess(resource, "subject", resource.subject))
    return (guess for guess in found if guess.label.status == "suggested")
