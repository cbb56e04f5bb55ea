"""How an upload is getting on, and whether it is a new version."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from lessontag.catalogue.access import Actor, can_change, can_see
from lessontag.catalogue.tables import courses, resources
from lessontag.reading.document import tidy

_MOST_FAILURES = 20


@dataclass(frozen=True)
class Failure:
    id: int
    name: str
    error: str


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    failures: list[Failure]


def member_progress(connection: Connection, actor: Actor, resource_id: int) -> Progress:
    inside = (resources.c.root_id == resource_id, can_see(actor))
    counts = dict(connection.execute(select(resources.c.status, func.count()).where(*inside).group_by("status")).all())
    name = func.coalesce(resources.c.own_title, resources.c.filename, resources.c.part)
    failed = select(resources.c.id, name, resources.c.error).where(*inside, resources.c.status == "failed")
    failures = [Failure(*row) for row in connection.execute(failed.order_by(resources.c.id).limit(_MOST_FAILURES))]
    return Progress(counts.get("tagged", 0) + counts.get("failed", 0), sum(counts.values()), failures)


def earlier_version(connection: Connection, actor: Actor, filename: str, course: str | None) -> str | None:
    """The external id of the actor's own last upload of this name to this course."""
    query = (
        select(resources.c.external_id)
        .outerjoin(courses)
        .where(resources.c.owner_id == actor.id, resources.c.filename == tidy(filename), can_change(actor))
        .where(resources.c.external_id.is_not(None), courses.c.name.is_not_distinct_from(tidy(course or "") or None))
    )
    found: str | None = connection.scalar(query.order_by(resources.c.id.desc()).limit(1))
    return found
