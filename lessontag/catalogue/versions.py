"""Trainings and the model versions that they make. Like a job, a training is claimed under a lease."""

import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import Connection, func, insert, select, update

from lessontag.catalogue.examples import last_decision
from lessontag.catalogue.tables import versions
from lessontag.errors import InvalidError, NotFoundError

Cause = Literal["request", "corrections"]
Status = Literal["queued", "working", "done", "refused", "failed", "removed"]

MOST_ATTEMPTS = 2
KEPT = 10  # versions whose files stay, beside the live one
_USABLE = ("done", "refused")
_ADVISORY_LOCK = 0x1E551
_LIVE = select(versions.c.id).where(versions.c.live)


@dataclass(frozen=True)
class Check:
    """How a version did, and what it had to match. Each is a share of labels that were right."""

    name: Literal["built-in", "held-out"]
    labels: int
    score: float
    to_match: float


@dataclass(frozen=True)
class ModelVersion:
    id: int
    cause: Cause
    status: Status
    """Refused: it did worse on a check, so it did not go live. Removed: its files have made way for newer ones."""
    live: bool
    method: str | None
    curriculum: str | None
    examples: int | None
    checks: list[Check]
    reason: str | None
    """Why it was refused or failed; while it is working, the step that it is on."""
    created_at: datetime
    read_at: datetime | None
    """When it read the examples and corrections."""


def request_training(
    connection: Connection, cause: Cause, method: str | None = None, curriculum: str | None = None
) -> int:
    """A training that is still waiting will read the newer examples too, so it serves."""
    same = {"cause": cause, "status": "queued", "method": method, "curriculum": curriculum}
    waiting: int | None = connection.scalar(select(versions.c.id).filter_by(**same))
    added = insert(versions).values(created_at=time.time(), **same).returning(versions.c.id)
    return waiting or int(connection.execute(added).scalar_one())


def request_corrections(connection: Connection) -> int:
    """By the method of the live version."""
    live = connection.execute(select(versions.c.method, versions.c.curriculum).where(versions.c.live)).first()
    return request_training(connection, "corrections", *(live or ()))


def corrections_are_due(connection: Connection, quiet_seconds: float) -> bool:
    """People have decided something since the last training read the labels, and have paused."""
    latest, now = last_decision(connection), time.time()
    last = connection.execute(select(versions).order_by(versions.c.id.desc()).limit(1)).first()
    if latest is None or (
        last and (last.status in ("queued", "working") or latest <= (last.read_at or last.created_at))
    ):
        return False
    if is_rolled_back(connection):
        return False
    # Steady reviewing never pauses, and training may take at most a fifth of the long worker's time.
    since = now - (last.ended_at or last.created_at) if last else now
    took = last.ended_at - last.read_at if last and last.ended_at and last.read_at else 0
    return bool(since >= 4 * took and (now - latest >= quiet_seconds or (last and since >= 60 * quiet_seconds)))


def is_rolled_back(connection: Connection) -> bool:
    """Learning from corrections waits meanwhile, or the next one would bring back what a person set aside."""
    newer = select(versions.c.id).where(versions.c.status == "done", versions.c.id > live_number(connection))
    return connection.scalar(newer.limit(1)) is not None


def claim_training(
    connection: Connection, lease_seconds: float, number: int | None = None
) -> tuple[ModelVersion, str] | None:
    """The next training, or a given one, with its token."""
    query = select(versions).filter_by(status="queued").order_by(versions.c.id).limit(1)
    row = connection.execute(
        (query.filter_by(id=number) if number else query).with_for_update(skip_locked=True)
    ).first()
    if row is None:
        return None
    token, now = secrets.token_hex(16), time.time()
    held = {"token": token, "lease_until": now + lease_seconds, "attempts": row.attempts + 1, "read_at": now}
    connection.execute(update(versions).filter_by(id=row.id).values(status="working", **held))
    return _version(row), token


def renew_training(connection: Connection, token: str, lease_seconds: float, step: str | None) -> None:
    connection.execute(
        update(versions).filter_by(token=token).values(lease_until=time.time() + lease_seconds, reason=step)
    )


def give_back_training(connection: Connection, token: str) -> None:
    again = {"status": "queued", "token": None, "reason": None, "attempts": versions.c.attempts - 1}
    connection.execute(update(versions).filter_by(token=token).values(again))


def expire_trainings(connection: Connection) -> bool:
    """Take back those whose worker has died, and say whether any is waiting."""
    lost = (
        update(versions).where(versions.c.status == "working", versions.c.lease_until < time.time()).values(token=None)
    )
    reason = f"Its worker stopped {MOST_ATTEMPTS} times. It may have run out of memory."
    connection.execute(lost.where(versions.c.attempts >= MOST_ATTEMPTS).values(status="failed", reason=reason))
    connection.execute(lost.values(status="queued", reason=None))
    return connection.scalar(select(versions.c.id).filter_by(status="queued").limit(1)) is not None


def end_training(
    connection: Connection, token: str, status: Status, examples: int, checks: list[Check], reason: str | None
) -> bool:
    """False if the claim no longer holds."""
    _take_turn(connection)
    ending = {"status": status, "examples": examples, "checks": list(map(vars, checks)), "reason": reason}
    ended = update(versions).filter_by(token=token).values(token=None, ended_at=time.time(), **ending)
    return bool(connection.execute(ended).rowcount)


def make_live(connection: Connection, number: int) -> None:
    """0 is the shipped models."""
    _take_turn(connection)
    if number and (status := get_version(connection, number).status) not in _USABLE:
        raise InvalidError(f"Model {number} cannot be used: it is {status}.")
    connection.execute(
        update(versions).where(versions.c.live | (versions.c.id == number)).values(live=versions.c.id == number)
    )


def call_off_trainings(connection: Connection, reason: str) -> None:
    under_way = update(versions).where(versions.c.status.in_(("queued", "working")))
    connection.execute(under_way.values(status="failed", token=None, reason=reason, ended_at=time.time()))


def live_number(connection: Connection) -> int:
    return connection.scalar(_LIVE) or 0


def get_version(connection: Connection, number: int) -> ModelVersion:
    if not 0 < number < 2**63 or (row := connection.execute(select(versions).filter_by(id=number)).first()) is None:
        raise NotFoundError(f"There is no model {number}.")
    return _version(row)


def list_versions(connection: Connection, most: int = 50) -> list[ModelVersion]:
    """The newest first. The live one is there however old it is."""
    newest = select(versions.c.id).order_by(versions.c.id.desc()).limit(most)
    query = select(versions).where(versions.c.live | versions.c.id.in_(newest)).order_by(versions.c.id.desc())
    return list(map(_version, connection.execute(query)))


def previous_number(connection: Connection) -> int:
    """The newest version before the live one that has been live, or 0."""
    if not live_number(connection):
        raise InvalidError("The shipped models are live, and there is nothing earlier.")
    earlier = select(func.max(versions.c.id)).where(
        versions.c.status == "done", versions.c.id < live_number(connection)
    )
    return connection.scalar(earlier) or 0


def retire_old(connection: Connection) -> list[int]:
    """The versions whose files may now go. Refused ones do not push out those that have been live."""
    old: list[int] = []
    for status, kept in (("done", KEPT), ("refused", 1)):
        spare = select(versions.c.id).filter_by(status=status, live=False).order_by(versions.c.id.desc())
        old += connection.scalars(spare.offset(kept))
    connection.execute(update(versions).where(versions.c.id.in_(old)).values(status="removed"))
    return old


def _take_turn(connection: Connection) -> None:
    """Two changes of the live version at once must not leave two live. SQLite has one writer anyway."""
    if connection.dialect.name != "sqlite":
        connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))


def _version(row: Any) -> ModelVersion:
    values: dict[str, Any] = {name: row._mapping[name] for name in ModelVersion.__dataclass_fields__}
    checks = [Check(**check) for check in row.checks or ()]
    values |= {name: values[name] and datetime.fromtimestamp(values[name], UTC) for name in ("created_at", "read_at")}
    values["checks"] = checks
    return ModelVersion(**values)
