"""People, API keys, invitations and sessions. Only the digest of a secret is stored."""

import hashlib
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, insert, or_, select, update

from lessontag.catalogue.access import Actor, Role
from lessontag.catalogue.courses import LOCAL_SOURCE, course_id, source_id
from lessontag.catalogue.database import upsert
from lessontag.catalogue.tables import accounts, credentials, memberships, sources
from lessontag.errors import InvalidError, NotFoundError

DAY = 86_400
INVITATION_SECONDS = 7 * DAY
SESSION_SECONDS = 30 * DAY

Kind = Literal["key", "invitation", "session"]

_ACTOR = (
    select(accounts.c.id, accounts.c.name, accounts.c.role, accounts.c.source_id, memberships.c.course_id)
    .select_from(credentials.join(accounts).outerjoin(memberships))
    .where(credentials.c.digest == bindparam("digest"), credentials.c.kind == bindparam("kind"))
    .where(or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > bindparam("now")))
)


@dataclass(frozen=True)
class KeyEntry:
    name: str
    role: Role
    source: str
    created_at: float


def create_key(
    connection: Connection,
    name: str,
    role: Role,
    source: str | None = None,
    courses: Sequence[str] = (),
    seconds: float | None = None,
) -> str:
    """An LMS key with no source gets one of its own name, so that two systems never mix by accident."""
    if courses and role != "author":
        raise InvalidError(f"Courses limit only an author; the role {role} reaches every course of its source.")
    source_key = source_id(connection, source or (name if role == "lms" else LOCAL_SOURCE))
    account = _add_account(connection, "key", name, role, source_key)
    _join(connection, account, source_key, courses)
    return _issue(connection, account, "key", seconds)


def list_keys(connection: Connection) -> list[KeyEntry]:
    query = (
        select(accounts.c.name, accounts.c.role, sources.c.name, accounts.c.created_at)
        .select_from(credentials.join(accounts).join(sources))
        .where(credentials.c.kind == "key")
        .order_by(accounts.c.id)
    )
    return [KeyEntry(*row) for row in connection.execute(query)]


def revoke(connection: Connection, kind: Literal["key", "person"], name: str, source: str | None = None) -> None:
    """End the keys, or a person's sessions, invitations, memberships and role. What they uploaded stays."""
    query = select(accounts.c.id, sources.c.name).join(sources).where(accounts.c.kind == kind, accounts.c.name == name)
    named = dict(connection.execute(query.where(sources.c.name == source) if source else query).all())
    if not named:
        raise NotFoundError(f"There is no {kind} called '{name}'.")
    if len(found_in := sorted(set(named.values()))) > 1:
        raise InvalidError(f"There is a {kind} called '{name}' in {' and '.join(found_in)}. Choose with --source.")
    for table in (credentials, memberships):
        connection.execute(delete(table).where(table.c.account_id.in_(named)))
    connection.execute(update(accounts).where(accounts.c.id.in_(named)).values(role="author"))


def invite(
    connection: Connection,
    name: str,
    role: Role | None,
    source: str | None = None,
    courses: Sequence[str] = (),
) -> str:
    """A one-time token. The same name in the same source is the same person, who keeps their courses."""
    source_key = source_id(connection, source or LOCAL_SOURCE)
    person = connection.scalar(select(accounts.c.id).filter_by(kind="person", name=name, source_id=source_key))
    if person is None:
        person = _add_account(connection, "person", name, role or "author", source_key)
    elif role:
        connection.execute(update(accounts).where(accounts.c.id == person).values(role=role))
    _join(connection, person, source_key, courses)
    # A link that was printed earlier and never used stops working.
    connection.execute(delete(credentials).filter_by(account_id=person, kind="invitation"))
    return _issue(connection, person, "invitation", INVITATION_SECONDS)


def redeem(connection: Connection, invitation: str) -> str | None:
    """Spend an invitation for a session token."""
    person = connection.scalar(
        delete(credentials)
        .filter_by(digest=_digest(invitation), kind="invitation")
        .where(credentials.c.expires_at > time.time())
        .returning(credentials.c.account_id)
    )
    return None if person is None else _issue(connection, person, "session", SESSION_SECONDS)


def end_session(connection: Connection, token: str) -> None:
    connection.execute(delete(credentials).filter_by(digest=_digest(token), kind="session"))


def authenticate(connection: Connection, kind: Kind, secret: str) -> Actor | None:
    rows = connection.execute(_ACTOR, {"digest": _digest(secret), "kind": kind, "now": time.time()}).all()
    if not rows:
        return None
    account, name, role, source, _ = rows[0]
    return Actor(account, name, role, source, frozenset(row.course_id for row in rows) - {None})


def built_in_actor(connection: Connection, name: str) -> Actor:
    """An account with no credential, for a command that adds resources to a source."""
    source = source_id(connection, name)
    account = connection.scalar(select(accounts.c.id).filter_by(kind="command", source_id=source))
    return Actor(account or _add_account(connection, "command", name, "lms", source), name, "lms", source, frozenset())


def drop_expired(connection: Connection) -> None:
    connection.execute(delete(credentials).where(credentials.c.expires_at < time.time()))


def _add_account(connection: Connection, kind: str, name: str, role: Role, source: int) -> int:
    if not name.strip():
        raise InvalidError("The name is empty.")
    values = {"kind": kind, "name": name, "role": role, "source_id": source, "created_at": time.time()}
    return int(connection.execute(insert(accounts).values(values).returning(accounts.c.id)).scalar_one())


def _join(connection: Connection, account: int, source: int, courses: Sequence[str]) -> None:
    for name in sorted(courses):
        membership = {"account_id": account, "course_id": course_id(connection, source, name)}
        connection.execute(upsert(connection, memberships).values(membership).on_conflict_do_nothing())


def _issue(connection: Connection, account: int, kind: Kind, seconds: float | None) -> str:
    secret = "lt_" + secrets.token_urlsafe(32)
    expires_at = None if seconds is None else time.time() + seconds
    connection.execute(
        insert(credentials).values(digest=_digest(secret), kind=kind, account_id=account, expires_at=expires_at)
    )
    return secret


def _digest(secret: str) -> str:
    # The secrets are 256 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
