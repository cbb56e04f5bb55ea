"""The work queue. The catalogue owns it; a broker's message only says that there is work."""

import secrets
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Literal

from sqlalchemy import ColumnElement, Connection, case, delete, func, literal, select, update

from lessontag.catalogue.database import Upsert, upsert
from lessontag.catalogue.tables import jobs, resources, texts

Queue = Literal["tagging", "long", "ocr"]
QUEUES: tuple[Queue, ...] = ("tagging", "long", "ocr")

MOST_ATTEMPTS = 3
BATCH = 64
_LONG_FROM_BYTES = 2 << 20
_LONG_FROM_CHARACTERS = 200_000


class Priority(IntEnum):
    """Lowest first."""

    UPLOAD = 0
    BATCH = 1
    BACKFILL = 2
    RETAG = 3


@dataclass(frozen=True)
class Job:
    resource_id: int
    queue: Queue
    priority: Priority


@dataclass(frozen=True)
class Claim:
    token: str
    resource_ids: tuple[int, ...]
    attempts: int
    """Counting this one. A claim with more than one attempt behind it holds one resource."""
    priority: Priority


def queue_for(*, size: int = 0, characters: int = 0) -> Queue:
    """Large work has a queue of its own, so that it never holds up a worksheet."""
    return "long" if size > _LONG_FROM_BYTES or characters > _LONG_FROM_CHARACTERS else "tagging"


def enqueue(connection: Connection, wanted: Sequence[Job]) -> None:
    """Queue, or queue afresh. That voids a claim, so a result from the older content is never written."""
    fresh = {"attempts": 0, "token": None, "lease_until": None, "queued_at": time.time()}
    rows = [
        {"resource_id": job.resource_id, "queue": job.queue, "priority": int(job.priority), **fresh} for job in wanted
    ]
    connection.execute(_replacing(upsert(connection, jobs)), rows)


@cache
def _replacing(row: Upsert) -> Upsert:
    """Built once: building it takes longer than running it."""
    return row.on_conflict_do_update(index_elements=[jobs.c.resource_id], set_=dict(row.excluded.items()[1:]))


def enqueue_all(
    connection: Connection, which: ColumnElement[bool], priority: Priority, *, afresh: bool = False
) -> None:
    """Queue resources, and leave their status as it is. Unless `afresh`, any job that they have stays too."""
    characters = select(func.length(texts.c.text)).where(texts.c.resource_id == resources.c.id).scalar_subquery()
    queue = case((characters > _LONG_FROM_CHARACTERS, "long"), else_="tagging")
    wanted = select(resources.c.id, queue, literal(int(priority)), literal(0), literal(time.time())).where(which)
    columns = ["resource_id", "queue", "priority", "attempts", "queued_at"]
    rows = upsert(connection, jobs).from_select(columns, wanted)
    void = {"attempts": 0, "token": None, "lease_until": None}
    connection.execute(
        rows.on_conflict_do_update(index_elements=["resource_id"], set_=void)
        if afresh
        else rows.on_conflict_do_nothing()
    )


def enqueue_stale(connection: Connection, analysis_version: int) -> None:
    """Queue, behind all uploads, the resources that an older analysis indexed."""
    enqueue_all(connection, resources.c.analysis_version < analysis_version, Priority.BACKFILL)


def claim(connection: Connection, queue: Queue, lease_seconds: float) -> Claim | None:
    """Take the next jobs and count the attempt. A retry is taken alone, so a file that kills workers fails alone."""
    waiting = connection.execute(
        select(jobs.c.resource_id, jobs.c.attempts, jobs.c.priority)
        .where(jobs.c.queue == queue, jobs.c.token.is_(None))
        .order_by(jobs.c.priority, jobs.c.resource_id)
        .limit(BATCH)
        .with_for_update(skip_locked=True)
    ).all()
    if not waiting:
        return None
    first = waiting[0]
    if first.attempts or queue != "tagging":
        ids = [first.resource_id]
    else:
        # One priority at a time: a fresh upload does not wait for a batch of backfill to fill its claim.
        ids = [row.resource_id for row in waiting if not row.attempts and row.priority == first.priority]
    token = secrets.token_hex(16)
    connection.execute(
        update(jobs)
        .where(jobs.c.resource_id.in_(ids))
        .values(token=token, lease_until=time.time() + lease_seconds, attempts=jobs.c.attempts + 1)
    )
    return Claim(token, tuple(ids), first.attempts + 1, Priority(first.priority))


def renew(connection: Connection, token: str, lease_seconds: float) -> None:
    _change(connection, jobs.c.token == token, lease_until=time.time() + lease_seconds)


def give_back(
    connection: Connection, token: str, ids: Collection[int] | None = None, queue: Queue | None = None
) -> None:
    """Return a claim's jobs, or some of them, without counting the attempt."""
    which = jobs.c.token == token
    if ids is not None:
        which &= jobs.c.resource_id.in_(ids)
    _change(
        connection,
        which,
        token=None,
        lease_until=None,
        attempts=jobs.c.attempts - 1,
        queue=queue or jobs.c.queue,
    )


def abandon(connection: Connection, token: str) -> None:
    """Return a claim's jobs with the attempt counted."""
    _change(connection, jobs.c.token == token, token=None, lease_until=None)


def expire(connection: Connection) -> int:
    """Take back the jobs of workers that have stopped renewing."""
    overdue = jobs.c.token.is_not(None) & (jobs.c.lease_until < time.time())
    return _change(connection, overdue, token=None, lease_until=None)


def finish(connection: Connection, token: str, ids: Collection[int]) -> set[int]:
    """Lock the resources and end their jobs. Results may be written only for the ids returned."""
    connection.execute(select(resources.c.id).where(resources.c.id.in_(ids)).order_by(resources.c.id).with_for_update())
    ended = delete(jobs).where(jobs.c.token == token, jobs.c.resource_id.in_(ids)).returning(jobs.c.resource_id)
    return set(connection.scalars(ended))


def waiting_queues(connection: Connection) -> list[Queue]:
    def has_work(queue: Queue) -> bool:
        waiting = select(jobs.c.resource_id).where(jobs.c.queue == queue, jobs.c.token.is_(None)).limit(1)
        return connection.scalar(waiting) is not None

    return [queue for queue in QUEUES if has_work(queue)]


def _change(connection: Connection, which: ColumnElement[bool], **values: object) -> int:
    # A locked job is being finished or queued afresh, so skipping it is right, and avoids deadlock.
    free = select(jobs.c.resource_id).where(which).with_for_update(skip_locked=True)
    return connection.execute(update(jobs).where(jobs.c.resource_id.in_(free)).values(values)).rowcount
