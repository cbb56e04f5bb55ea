"""What an admin does to people. Here a person is known by id, so a namesake is never taken for them."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, delete, func, select, update

from lessontag.catalogue.access import Actor, Role
from lessontag.catalogue.accounts import add_account, close, join_courses, moment, new_invitation
from lessontag.catalogue.courses import LOCAL_SOURCE, checked_name, course_titles, of_one_source, source_id
from lessontag.catalogue.tables import accounts, credentials, memberships, sources
from lessontag.errors import InvalidError, NotFoundError

_PEOPLE = accounts.c.kind == "person"


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    role: Role
    source: str
    courses: list[str]
    is_signed_in: bool
    invited_until: datetime | None
    """When their unused link expires."""


@dataclass(frozen=True)
class Standing:
    name: str
    role: Literal["admin", "author"]
    course_ids: Collection[int]


def list_people(connection: Connection) -> list[Person]:
    held = select(credentials.c.account_id, credentials.c.kind, func.max(credentials.c.expires_at))
    held = held.where(credentials.c.expires_at > time.time()).group_by("account_id", "kind")
    ends = {(person, kind): moment(until) for person, kind, until in connection.execute(held)}
    titles = course_titles(connection, "person")
    query = select(accounts.c.id, accounts.c.name, accounts.c.role, sources.c.name).join(sources).where(_PEOPLE)
    found = (
        Person(key, name, role, source, titles[key], (key, "session") in ends, ends.get((key, "invitation")))
        for key, name, role, source in connection.execute(query)
    )
    return sorted(found, key=lambda person: (person.name.casefold(), person.id))


def get_person(connection: Connection, key: int) -> Person:
    if found := next((person for person in list_people(connection) if person.id == key), None):
        return found
    raise NotFoundError("There is no such person.")


def course_ids(connection: Connection, person: int) -> set[int]:
    return set(connection.scalars(select(memberships.c.course_id).filter_by(account_id=person)))


def add_person(connection: Connection, wanted: Standing) -> str:
    """Always someone new. Returns their invitation."""
    _take_turn(connection)
    source, courses = of_one_source(connection, wanted.course_ids)
    source_key = source_id(connection, source or LOCAL_SOURCE)
    person = add_account(connection, "person", _free_name(connection, wanted.name), wanted.role, source_key)
    join_courses(connection, person, source_key, courses)
    return new_invitation(connection, person)


def change_person(connection: Connection, actor: Actor, key: int, wanted: Standing) -> None:
    """A person moves to the source of their courses, so that they can upload to them."""
    admins = _take_turn(connection)
    person, name = get_person(connection, key), checked_name(wanted.name)
    if wanted.role != "admin":
        _keep_an_admin(admins, actor, key)
    source, courses = of_one_source(connection, wanted.course_ids)
    if (name, source or person.source) != (person.name, person.source):
        _free_name(connection, name, key)
    source_key = source_id(connection, source or person.source)
    connection.execute(update(accounts).filter_by(id=key).values(name=name, role=wanted.role, source_id=source_key))
    connection.execute(delete(memberships).filter_by(account_id=key))
    join_courses(connection, key, source_key, courses)


def invite_again(connection: Connection, key: int) -> str:
    _take_turn(connection)
    return new_invitation(connection, get_person(connection, key).id)


def sign_out(connection: Connection, actor: Actor, key: int) -> None:
    """End their sessions and their unused link."""
    _keep_an_admin(_take_turn(connection), actor, key)
    connection.execute(delete(credentials).filter_by(account_id=get_person(connection, key).id))


def remove_person(connection: Connection, actor: Actor, key: int) -> None:
    _keep_an_admin(_take_turn(connection), actor, key)
    close(connection, [get_person(connection, key).id])


def _take_turn(connection: Connection) -> dict[int, str]:
    """Lock the admins, so that two cannot remove each other or give out one name at once. Returns each one's kind."""
    admins = select(accounts.c.id, accounts.c.kind).filter_by(role="admin").order_by(accounts.c.id)
    return dict(connection.execute(admins.with_for_update(key_share=True)).all())


def _keep_an_admin(admins: dict[int, str], actor: Actor, person: int) -> None:
    """Whoever does it is signed in and stays an admin. An invited admin who never came is not enough."""
    is_last = [key for key, kind in admins.items() if kind == "person"] == [person]
    if person == actor.id or actor.id not in admins or is_last:
        raise InvalidError("Only another admin can do this, so that someone is always left to let people in.")


def _free_name(connection: Connection, given: str, owner: int | None = None) -> str:
    name = checked_name(given)
    others = connection.scalars(select(accounts.c.name).where(_PEOPLE, accounts.c.id != owner))
    if name.casefold() in map(str.casefold, others):
        raise InvalidError(
            f"There is already a person called '{name}'. "
            "If it is the same person, give them a new link; if not, add an initial or a subject to the name."
        )
    return name
