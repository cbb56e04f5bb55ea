"""Tagging the whole catalogue again. It is ordinary jobs behind all others, so it resumes by itself after a stop."""

import time
from dataclasses import dataclass

from sqlalchemy import Connection, delete, func, insert, select

from lessontag.catalogue.jobs import Priority, enqueue_all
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
    enqueue_all(connection, (resources.c.status == "tagged") & (resources.c.kind != "question"), Priority.RETAG)
    connection.execute(delete(retaggings))
    connection.execute(insert(retaggings).values(total=_waiting(connection), started_at=time.time()))
    return retagging(connection)


def retagging(connection: Connection) -> Retagging:
    total = connection.scalar(select(func.max(retaggings.c.total))) or 0
    return Retagging(total, max(total - _waiting(connection), 0))


def _waiting(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(jobs.c.priority == int(Priority.RETAG))) or 0
