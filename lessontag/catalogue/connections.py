"""LMS connections. One is a source with `lms` keys, or with the address of the LMS that it is."""

import re
from dataclasses import dataclass
from datetime import datetime

from pydantic import HttpUrl, ValidationError
from sqlalchemy import Connection, func, select, update

from lessontag.catalogue.accounts import KeyEntry, close, create_key, list_keys, moment
from lessontag.catalogue.courses import LOCAL_SOURCE, checked_name, source_id
from lessontag.catalogue.tables import accounts, resources, sources
from lessontag.errors import InvalidError, NotFoundError

# An origin goes into a header, where a space, a semicolon or a star would widen the policy.
_ORIGIN = re.compile(r"https?://[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::\d+)?(?=/|\Z)")
_RESERVED = (LOCAL_SOURCE, "demo")


@dataclass(frozen=True)
class LmsConnection:
    id: int
    name: str
    url: str | None
    keys: list[KeyEntry]
    sent: int
    """A package counts once."""
    failed: int
    last_sent_at: datetime | None
    """Of its newest resource."""


def origin_of(address: str) -> str | None:
    return found[0] if (found := _ORIGIN.match(address)) else None


def lms_addresses(connection: Connection) -> dict[str, str]:
    """Each connection's address, by its origin."""
    stored = connection.scalars(select(sources.c.url).where(sources.c.url.is_not(None)).order_by(sources.c.id))
    return {origin: url for url in stored if (origin := origin_of(url))}


def list_connections(connection: Connection) -> list[LmsConnection]:
    """One that was disconnected is listed for as long as something that it sent remains."""
    senders = select(accounts.c.id).filter_by(kind="key", role="lms")
    figures = func.count(), func.count().filter(resources.c.status == "failed"), func.max(resources.c.created_at)
    uploads = select(resources.c.source_id, *figures).where(
        resources.c.root_id.is_(None), resources.c.owner_id.in_(senders)
    )
    rows = connection.execute(uploads.group_by("source_id"))
    sent = {key: (count, failed, moment(last)) for key, count, failed, last in rows}
    keys = [key for key in list_keys(connection) if key.role == "lms"]
    found = (
        LmsConnection(key, name, url, [each for each in keys if each.source == name], *sent.get(key, (0, 0, None)))
        for key, name, url in connection.execute(
            select(sources.c.id, sources.c.name, sources.c.url).order_by(sources.c.name)
        )
    )
    return [each for each in found if each.url or each.keys or each.sent]


def connect(connection: Connection, name: str, address: str) -> str:
    """Returns its first key."""
    name = checked_name(name)
    if name.casefold() in (*_RESERVED, *(each.name.casefold() for each in list_connections(connection))):
        raise InvalidError(f"The name '{name}' is taken.")
    set_address(connection, key := source_id(connection, name), address)
    return add_lms_key(connection, key)[1]


def set_address(connection: Connection, key: int, address: str) -> None:
    """An empty one clears it."""
    _name(connection, key)
    connection.execute(update(sources).filter_by(id=key).values(url=_checked(address) if address.strip() else None))


def add_lms_key(connection: Connection, key: int) -> tuple[str, str]:
    """Its name and its secret. The older ones work until they are revoked, so the LMS is never without one."""
    source = _name(connection, key)
    earlier = connection.scalar(select(func.count()).select_from(accounts).filter_by(source_id=key, kind="key"))
    name = f"{source[:490]} {earlier + 1}" if earlier else source
    return name, create_key(connection, name, "lms", source)


def disconnect(connection: Connection, key: int) -> None:
    """Its resources, courses and people stay."""
    set_address(connection, key, "")
    close(connection, connection.scalars(select(accounts.c.id).filter_by(source_id=key, kind="key", role="lms")).all())


def _name(connection: Connection, key: int) -> str:
    if (name := connection.scalar(select(sources.c.name).filter_by(id=key))) is None:
        raise NotFoundError("There is no such connection.")
    return str(name)


def _checked(given: str) -> str:
    """As a browser would spell it."""
    try:
        address = str(HttpUrl(given.strip() if "://" in given else f"https://{given.strip()}"))
    except ValidationError:
        address = ""
    if not origin_of(address):
        raise InvalidError("That is not a web address: write one such as https://moodle.school.example.")
    return address
