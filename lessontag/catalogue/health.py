"""Whether work is getting done: which parts are alive, and how long the oldest job has waited."""

import socket
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from threading import Thread
from typing import Literal

from sqlalchemy import Connection, delete, func, select

from lessontag.catalogue.database import Database, upsert
from lessontag.catalogue.jobs import QUEUES
from lessontag.catalogue.tables import jobs, pulses
from lessontag.errors import UnavailableError

PARTS = (*QUEUES, "sweeper")
_BEAT_SECONDS = 5
_SILENT_SECONDS = 30


@dataclass(frozen=True)
class Health:
    status: Literal["ok", "degraded"]
    """Degraded: uploads are stored, but a worker or the sweeper has gone quiet."""
    alive: dict[str, bool]
    waiting: int
    oldest_waiting_seconds: float | None


@dataclass(frozen=True)
class Part:
    name: str
    is_alive: bool
    waiting: int
    working: int
    oldest: datetime | None
    """When its oldest job was queued."""


def health(connection: Connection) -> Health:
    alive = alive_parts(connection)
    waiting, oldest = connection.execute(select(func.count(), func.min(jobs.c.queued_at))).one()
    status: Literal["ok", "degraded"] = "ok" if alive.issuperset(PARTS) else "degraded"
    return Health(status, {part: part in alive for part in PARTS}, waiting, oldest and round(time.time() - oldest, 1))


def list_parts(connection: Connection) -> list[Part]:
    counts = select(jobs.c.queue, func.count(), func.count(jobs.c.token), func.min(jobs.c.queued_at)).group_by("queue")
    queues = {
        queue: (total - claimed, claimed, datetime.fromtimestamp(oldest, UTC))
        for queue, total, claimed, oldest in connection.execute(counts)
    }
    alive = alive_parts(connection)
    return [Part(name, name in alive, *queues.get(name, (0, 0, None))) for name in PARTS]


def alive_parts(connection: Connection, host: str | None = None, since: float | None = None) -> set[str]:
    query = select(pulses.c.part).where(pulses.c.seen_at > (since or time.time() - _SILENT_SECONDS))
    return set(connection.scalars(query.filter_by(host=host) if host else query))


def keep_beating(database: Database, part: str) -> None:
    """Note, for as long as this process lives, that the part is alive on this host."""

    def beat() -> None:
        while True:
            with suppress(UnavailableError), database.writing() as connection:
                now = {"seen_at": time.time()}
                row = upsert(connection, pulses).values(part=part, host=socket.gethostname(), **now)
                connection.execute(row.on_conflict_do_update(index_elements=["part", "host"], set_=now))
            time.sleep(_BEAT_SECONDS)

    Thread(target=beat, daemon=True).start()


def forget_silent(connection: Connection) -> None:
    connection.execute(delete(pulses).where(pulses.c.seen_at < time.time() - _SILENT_SECONDS))
