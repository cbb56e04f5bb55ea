"""The order of a search's results, and which of several identical copies stands for them: the first in that order."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, case, exists, func, literal, select

from lessontag.catalogue.fulltext import index_of, score
from lessontag.catalogue.matching import Search
from lessontag.catalogue.tables import resources
from lessontag.errors import InvalidError

Place = tuple[int, int]
"""A rank, then the id, which is negated where older comes first. The highest place is the first result."""

_TOP = 10**12
_id, _root, _digest = resources.c["id", "root_id", "text_digest"]


@dataclass(frozen=True)
class Cursor:
    """The newest resource that the first page could have held, and the last result shown."""

    newest: int
    place: Place

    @classmethod
    def parse(cls, text: str) -> Cursor:
        if not re.fullmatch(r"[0-9]{1,18}\.[0-9]{1,18}\.-?[0-9]{1,18}", text):
            raise InvalidError("The cursor is not one that a search gave as `next`.")
        newest, rank, key = map(int, text.split("."))
        return cls(newest, (rank, key))

    def __str__(self) -> str:
        return "{}.{}.{}".format(self.newest, *self.place)


def is_ranked(wanted: Search) -> bool:
    return bool(wanted.words) or wanted.filters.parent is not None


def place_columns(connection: Connection, wanted: Search) -> tuple[ColumnElement[Any], ...]:
    """The digest that copies share, if they collapse, and the place."""
    digest = _digest if wanted.collapse else literal(None)
    if wanted.words:
        return digest, score(index_of(connection), wanted.words), _id
    if wanted.filters.parent is not None:  # a parent's parts come in their own order
        return digest, _TOP - resources.c.position.cast(_digest.type), _id
    if wanted.uploads_first:
        return digest, func.coalesce(_root, _TOP), case((_root.is_(None), _id), else_=-_id)
    return digest, literal(0), _id


def collapsed(rows: Iterable[Any]) -> dict[Place, int]:
    """Each result's place, and how many other copies it stands for. From rows that end with `place_columns`."""
    results, groups = {}, dict[int, list[Place]]()
    for digest, rank, key in (row[-3:] for row in rows):
        if digest is None:
            results[rank, key] = 0
        else:
            groups.setdefault(digest, []).append((rank, key))
    return results | {max(places): len(places) - 1 for places in groups.values()}


def count_copies(connection: Connection, query: Select[Any], ids: Collection[int]) -> dict[int, int]:
    """For each of these results that has any, how many other matches have its text, with no cap."""
    other = resources.alias()
    has_copy = exists().where(other.c.text_digest == _digest, other.c.id != _id)
    if not (digests := dict(connection.execute(select(_id, _digest).where(_id.in_(ids), has_copy)).all())):
        return {}
    matches = query.with_only_columns(_digest, func.count()).where(_digest.in_(digests.values())).order_by(None)
    counts = dict(connection.execute(matches.group_by(_digest)).all())
    return {key: counts[digest] - 1 for key, digest in digests.items()}


def browse(connection: Connection, query: Select[Any], wanted: Search, after: Place | None) -> Iterator[Place]:
    """Unranked results in order, however far they go past those that are counted."""
    query, size = query.with_only_columns(*place_columns(connection, wanted)).order_by(None), wanted.limit + 1

    def rows_of(statement: Select[Any]) -> Sequence[Any]:
        return connection.execute(statement).all()

    for stretch, is_parts in _stretches(query, wanted):
        while rows := rows_of(stretch.where(*_after(after, is_parts)).limit(size)):
            digests = {digest for digest, _, _ in rows if digest is not None}
            copies = rows_of(query.where(_digest.in_(digests))) if digests else []
            results = collapsed([*copies, *(row for row in rows if row[0] is None)])
            yield from (row[1:] for row in rows if row[1:] in results)
            after = rows[-1][1:]
            # Stepping through thousands of copies of one text would read them all again at each step.
            if spent := [row[0] for row in copies if results.get(row[1:], 0) > size]:
                stretch = stretch.where(_digest.is_(None) | _digest.not_in(spent))
            size = min(2 * size, 2000)


def _stretches(query: Select[Any], wanted: Search) -> list[tuple[Select[Any], bool]]:
    """Each is in the order of an index, where one query of both would be sorted whole."""
    if not wanted.uploads_first:
        return [(query.order_by(_id.desc()), False)]
    uploads, parts = query.where(_root.is_(None)), query.where(_root.is_not(None))
    return [(uploads.order_by(_id.desc()), False), (parts.order_by(_root.desc(), _id), True)]


def _after(place: Place | None, is_parts: bool) -> list[ColumnElement[bool]]:
    if place is None:
        return []
    rank, key = place
    # Among the parts the id is negative, so no upload comes after one.
    return [_root <= rank, (_root < rank) | (_id > -key)] if is_parts else [_id < key]
