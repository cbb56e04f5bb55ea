"""Resources that were read while OCR was not installed."""

from sqlalchemy import Connection, delete, func, select, true, update

from lessontag.catalogue import jobs, parts
from lessontag.catalogue.tables import resources, texts

_WAITING = resources.c.needs_ocr == true()


def scans_are_waiting(connection: Connection) -> bool:
    return connection.scalar(select(resources.c.id).where(_WAITING).limit(1)) is not None


def count_scans(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(_WAITING)) or 0


def retry_scans(connection: Connection) -> int:
    """Queue some of them to be read again, and return how many."""
    ids = connection.scalars(select(resources.c.id).where(_WAITING).order_by(resources.c.id).limit(500)).all()
    parts.lock_families(connection, ids)
    again = (
        update(resources).where(resources.c.id.in_(ids), _WAITING).values(needs_ocr=False, status="queued", error=None)
    )
    if held := connection.scalars(again.returning(resources.c.id)).all():
        connection.execute(delete(texts).where(texts.c.resource_id.in_(held)))
        jobs.enqueue(connection, [jobs.Job(key, "ocr", jobs.Priority.BACKFILL) for key in held])
    return len(ids)
