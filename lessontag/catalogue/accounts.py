"""People, API keys, invitations and sessions. Only the digest of a secret is stored."""

import hashlib
import secrets
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, insert, or_, select, update

from lessontag.catalogue.access import Actor, Role
from lessontag.catalogue.courses import LOCAL_SOURCE, checked_name, course_id, course_titles, source_id
from lessontag.catalogue.database import upsert
from lessontag.catalogue.tables import accounts, credentials, memberships, sources
from lessontag.errors import InvalidError, NotFoundError

DAY = 86_400
INVITATION_SECONDS = 7 * DAY
SESSION_SECONDS = 30 * DAY  # from its last use
FRAMED_SECONDS = DAY // 2
PASS_SECONDS = 60

# A pass takes a signed-in person into an LMS's frame, which has cookies of its own, and gives a framed session.
Kind = Literal["key", "invitation", "session", "pass", "framed"]

_SESSIONS = ("session", "framed")
_GIVES: dict[str, tuple[Kind, int]] = {"invitation": ("session", SESSION_SECONDS), "pass": ("framed", FRAMED_SECONDS)}

_ACTOR = (
    select(*accounts.c["id", "name", "role", "source_id"], memberships.c.course_id, credentials.c.kind)
    .select_from(credentials.join(accounts).outerjoin(memberships))
    .where(credentials.c.digest == bindparam("digest"))
    .where(or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > bindparam("now")))
)


@dataclass(frozen=True)
class KeyEntry:
    id: int
    name: str
    role: Role
    source: str
    courses: list[str]
    created_at: datetime
    expires_at: datetime | None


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
    account = add_account(connection, "key", name, role, source_key)
    join_courses(connection, account, source_key, courses)
    return _issue(connection, account, "key", seconds)


def add_key(
    connection: Connection, name: str, role: Role, source: str | None = None, courses: Sequence[str] = ()
) -> str:
    """Like `create_key`, but it must be possible to tell the key from the others in a list."""
    name = checked_name(name)
    if any(key.name.casefold() == name.casefold() for key in list_keys(connection)):
        raise InvalidError(f"There is already a key called '{name}'.")
    return create_key(connection, name, role, source, courses)


def list_keys(connection: Connection) -> list[KeyEntry]:
    """Those that work, oldest first."""
    query = (
        select(accounts, sources.c.name.label("source"), credentials.c.expires_at.label("ends"))
        .select_from(credentials.join(accounts).join(sources))
        .where(credentials.c.kind == "key")
        .where(or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > time.time()))
        .order_by(accounts.c.id)
    )
    titles = course_titles(connection, "key")
    return [
        KeyEntry(r.id, r.name, r.role, r.source, titles[r.id], moment(r.created_at), r.ends and moment(r.ends))
        for r in connection.execute(query)
    ]


def revoke_key(connection: Connection, key: int) -> None:
    if connection.scalar(select(accounts.c.id).filter_by(id=key, kind="key")) is None:
        raise NotFoundError("There is no such key.")
    close(connection, [key])


def revoke(connection: Connection, kind: Literal["key", "person"], name: str, source: str | None = None) -> None:
    """Close the keys or the person of this name."""
    query = select(accounts.c.id, sources.c.name).join(sources).where(accounts.c.kind == kind, accounts.c.name == name)
    named = dict(connection.execute(query.where(sources.c.name == source) if source else query).all())
    if not named:
        raise NotFoundError(f"There is no {kind} called '{name}'.")
    if len(found_in := sorted(set(named.values()))) > 1:
        raise InvalidError(f"There is a {kind} called '{name}' in {' and '.join(found_in)}. Choose with --source.")
    close(connection, list(named))


def close(connection: Connection, ids: Collection[int]) -> None:
    """What they uploaded stays. A person's name is free again, and whoever takes it inherits nothing."""
    former = update(accounts).where(accounts.c.id.in_(ids), accounts.c.kind == "person")
    connection.execute(former.values(kind="former", role="author"))
    for table in (credentials, memberships):
        connection.execute(delete(table).where(table.c.account_id.in_(ids)))


def invite(
    connection: Connection,
    name: str,
    role: Role | None,
    source: str | None = None,
    courses: Sequence[str] = (),
) -> str:
    """A one-time token. The same name in the same source is the same person, who keeps their courses."""
    name, source_key = checked_name(name), source_id(connection, source or LOCAL_SOURCE)
    person = connection.scalar(select(accounts.c.id).filter_by(kind="person", name=name, source_id=source_key))
    if person is None:
        person = add_account(connection, "person", name, role or "author", source_key)
    elif role:
        connection.execute(update(accounts).where(accounts.c.id == person).values(role=role))
    join_courses(connection, person, source_key, courses)
    return new_invitation(connection, person)


def new_invitation(connection: Connection, person: int) -> str:
    """An earlier one that was never used stops working."""
    connection.execute(delete(credentials).filter_by(account_id=person, kind="invitation"))
    return _issue(connection, person, "invitation", INVITATION_SECONDS)


def new_pass(connection: Connection, person: int) -> str:
    return _issue(connection, person, "pass", PASS_SECONDS)


def redeem(connection: Connection, token: str) -> str | None:
    """Spend an invitation or a pass for a session token."""
    spent = connection.execute(
        delete(credentials)
        .where(credentials.c.digest == _digest(token), credentials.c.kind.in_(_GIVES))
        .where(credentials.c.expires_at > time.time())
        .returning(credentials.c.account_id, credentials.c.kind)
    ).first()
    return None if spent is None else _issue(connection, spent.account_id, *_GIVES[spent.kind])


def is_ageing(connection: Connection, session: str) -> bool:
    """Whether a day has passed since it was last prolonged."""
    ends = connection.scalar(select(credentials.c.expires_at).filter_by(digest=_digest(session), kind="session"))
    return ends is not None and 0 < ends - time.time() < SESSION_SECONDS - DAY


def prolong(connection: Connection, session: str) -> None:
    held = update(credentials).filter_by(digest=_digest(session), kind="session")
    connection.execute(held.values(expires_at=time.time() + SESSION_SECONDS))


def end_session(connection: Connection, token: str) -> None:
    """The person's framed sessions end too, or the next user of a shared computer would find one open."""
    ended = delete(credentials).where(credentials.c.digest == _digest(token), credentials.c.kind.in_(_SESSIONS))
    if person := connection.scalar(ended.returning(credentials.c.account_id)):
        connection.execute(delete(credentials).filter_by(account_id=person, kind="framed"))


def authenticate(connection: Connection, kind: Kind, secret: str) -> Actor | None:
    rows = connection.execute(_ACTOR, {"digest": _digest(secret), "now": time.time()}).all()
    if not rows or rows[0].kind not in (_SESSIONS if kind == "session" else (kind,)):
        return None
    account, name, role, source, *_ = rows[0]
    return Actor(account, name, role, source, frozenset(row.course_id for row in rows) - {None})


def built_in_actor(connection: Connection, name: str) -> Actor:
    """An account with no credential, for a command that adds resources to a source."""
    source = source_id(connection, name)
    account = connection.scalar(select(accounts.c.id).filter_by(kind="command", source_id=source))
    return Actor(account or add_account(connection, "command", name, "lms", source), name, "lms", source, frozenset())


def drop_expired(connection: Connection) -> None:
    connection.execute(delete(credentials).where(credentials.c.expires_at < time.time()))


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def add_account(connection: Connection, kind: str, name: str, role: Role, source: int) -> int:
    values = {"kind": kind, "name": checked_name(name), "role": role, "source_id": source, "created_at": time.time()}
    return int(connection.execute(insert(accounts).values(values).returning(accounts.c.id)).scalar_one())


def join_courses(connection: Connection, account: int, source: int, courses: Sequence[str]) -> None:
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
