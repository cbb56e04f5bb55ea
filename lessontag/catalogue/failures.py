"""The resources that could not be read or tagged."""

from collections.abc import Sequence
from itertools import batched

from sqlalchemy import Connection, case, func, select, update

from lessontag.catalogue import jobs, parts
from lessontag.catalogue.access import Actor, can_change
from lessontag.catalogue.tables import files, resources, texts

PAGE = 50
_FAILED = resources.c.status == "failed"


def failed_ids(connection: Connection, actor: Actor) -> Sequence[int]:
    """The latest failure first."""
    query = select(resources.c.id).where(_FAILED, can_change(actor))
    return connection.scalars(query.order_by(resources.c.updated_at.desc(), resources.c.id.desc())).all()


def retry_failures(connection: Connection, actor: Actor) -> int:
    """Queue them all, behind fresh uploads, and return how many."""
    ids = sorted(failed_ids(connection, actor))
    size = select(files.c.size).where(files.c.digest == resources.c.file_digest).scalar_subquery()
    characters = select(func.length(texts.c.text)).where(texts.c.resource_id == resources.c.id).scalar_subquery()
    # With no file to read again, the error is all that says why there is no text.
    again = {"status": "queued", "error": case((resources.c.file_digest.is_(None), resources.c.error))}
    for some in batched(ids, 2000, strict=False):
        parts.lock_families(connection, some)
        held = update(resources).where(resources.c.id.in_(some), _FAILED).values(again).returning(resources.c.id)
        sizes = select(resources.c.id, size, characters).where(resources.c.id.in_(connection.scalars(held).all()))
        queued = [
            jobs.Job(key, jobs.queue_for(size=size or 0, characters=characters or 0), jobs.Priority.BATCH)
            for key, size, characters in connection.execute(sizes)
        ]
        if queued:
            jobs.enqueue(connection, queued)
    return len(ids)
