"""Tagging the whole catalogue again. It is ordinary jobs behind all others, so it resumes by itself after a stop."""

import time
from dataclasses import dataclass

from sqlalchemy import Connection, delete, func, insert, select

from lessontag.catalogue.jobs import Priority, enqueue_all
from lessontag.catalogue.parts import is_cut
from lessontag.catalogue.tables import jobs, resources, retaggings


@dataclass(frozen=True)
class Retagging:
    total: int
    done: int

    @property
    def is_running(self) -> bool:
        return self.done < self.total


def start_retagging(connection: Connection) -> Retagging:
    """Resources stay searchable under their old labels meanwhile. A paper's questions are tagged with it."""
    enqueue_all(connection, (resources.c.status == "tagged") & ~is_cut(), Priority.RETAG)
    now = time.time()
    connection.execute(delete(retaggings))
    connection.execute(insert(retaggings).values(total=_waiting(connection, now), started_at=now))
    return retagging(connection)


def retagging(connection: Connection) -> Retagging:
    """It counts those that were already waiting for their first labels, but not later uploads."""
    last = connection.execute(select(retaggings)).first()
    if last is None:
        return Retagging(0, 0)
    return Retagging(last.total, max(last.total - _waiting(connection, last.started_at), 0))


def _waiting(connection: Connection, since: float) -> int:
    return connection.scalar(select(func.count()).where(jobs.c.queued_at <= since)) or 0
