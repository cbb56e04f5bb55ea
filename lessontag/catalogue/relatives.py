"""What a resource's own page shows around it: its parent, its parts and its copies, as far as the actor sees them."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, func, select

from lessontag.catalogue.access import Actor, can_change, can_see
from lessontag.catalogue.editing import missing
from lessontag.catalogue.parts import is_cut
from lessontag.catalogue.resources import Resource, load_resources, why_withheld
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import courses, resources

_MOST_PARTS, _MOST_COPIES = 50, 10


@dataclass(frozen=True)
class Some:
    items: list[Resource]
    total: int


@dataclass(frozen=True)
class Relatives:
    parent: Resource | None
    parts: Some
    copies: Some
    source_id: int
    course_title: str | None
    own_title: str | None
    """As a person gave it, where `Resource.title` falls back on the file's."""
    is_cut: bool
    """A question of a paper, which has that paper's details."""
    can_change: bool
    can_download: bool


def relatives(catalogue: Catalogue, connection: Connection, actor: Actor, resource_id: int) -> Relatives:
    def some(which: ColumnElement[bool], most: int) -> Some:
        query = select(resources.c.id, func.count().over()).where(which, can_see(actor))
        rows = connection.execute(query.order_by(resources.c.position, resources.c.id).limit(most)).all()
        return Some(load_resources(catalogue, connection, actor, [key for key, _ in rows]), rows[0][1] if rows else 0)

    query = select(resources, can_change(actor).label("allowed"), is_cut().label("is_cut"))
    query = query.add_columns(func.coalesce(courses.c.title, courses.c.name).label("course_title")).outerjoin(courses)
    if (row := connection.execute(query.where(resources.c.id == resource_id, can_see(actor))).first()) is None:
        raise missing(resource_id)
    # A package's text is only its name.
    has_text = row.text_digest is not None and row.kind != "package"
    is_copy = (resources.c.text_digest == row.text_digest) & (resources.c.id != resource_id)
    return Relatives(
        next(iter(load_resources(catalogue, connection, actor, [row.parent_id])), None) if row.parent_id else None,
        some(resources.c.parent_id == resource_id, _MOST_PARTS),
        some(is_copy & (resources.c.kind != "package"), _MOST_COPIES) if has_text else Some([], 0),
        row.source_id,
        row.course_title,
        row.title,
        bool(row.is_cut),
        bool(row.allowed),
        not why_withheld(connection, actor, row),
    )
