"""The full-text index: the one part of search that differs between SQLite and Postgres.

Both keep each resource's distinct terms with a weight from 1 to 99 that depends on that resource alone. So
both rank alike, and a result's score does not move between one page and the next.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any, Protocol

import numpy as np
from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Select,
    Text,
    and_,
    case,
    cast,
    column,
    delete,
    func,
    literal,
    or_,
    table,
)
from sqlalchemy.dialects.postgresql import ARRAY

from lessontag.catalogue.database import insert_many
from lessontag.catalogue.tables import resources
from lessontag.language.query import QueryWord

_USUAL_LENGTH = 500
_TEXT_WEIGHT, _TITLE_WEIGHT = 64, 35


@dataclass(frozen=True)
class Entry:
    terms: list[str]
    weights: bytes


def weigh(counts: Counter[str], title_terms: Collection[str]) -> Entry:
    """BM25's term-frequency part (k1 = 1.2, b = 0.75), plus a fixed step for a term of the title."""
    frequency = np.fromiter(counts.values(), float, len(counts))
    damping = 1.2 * (0.25 + 0.75 * frequency.sum() / _USUAL_LENGTH)
    weights = np.ceil(_TEXT_WEIGHT * frequency / (frequency + damping))
    weights += _TITLE_WEIGHT * np.fromiter(map(title_terms.__contains__, counts), bool, len(counts))
    return Entry(list(counts), weights.astype(np.uint8).tobytes())


class Index(Protocol):
    def store(self, connection: Connection, entries: Mapping[int, Entry]) -> None: ...

    def remove(self, connection: Connection, ids: Collection[int]) -> None: ...

    def matching(self, query: Select[Any], words: Sequence[QueryWord]) -> Select[Any]:
        """Narrow a query of resources to those that hold every word, newest first."""

    def weight(self, term: str) -> ColumnElement[int]:
        """A term's weight in a matched resource, or 0."""


def index_of(connection: Connection) -> Index:
    return _Fts5() if connection.dialect.name == "sqlite" else _Gin()


def score(index: Index, words: Sequence[QueryWord]) -> ColumnElement[int]:
    """The sum of the words' weights. A word counts in full as typed, and by half in its other readings."""
    parts: list[ColumnElement[int]] = []
    for word in words:
        first, *others = word.readings
        parts += [2 * index.weight(first[0]), *(index.weight(reading[0]) for reading in others)]
    return reduce(add, parts)


class _Fts5:
    _table = table("search_index", column("rowid", Integer), column("terms", Text), column("weights", Text))

    def store(self, connection: Connection, entries: Mapping[int, Entry]) -> None:
        rows = [
            (key, " ".join(entry.terms), "".join(map(" {}={:02}".format, entry.terms, entry.weights, strict=True)))
            for key, entry in entries.items()
        ]
        connection.exec_driver_sql("REPLACE INTO search_index (rowid, terms, weights) VALUES (?, ?, ?)", rows)

    def remove(self, connection: Connection, ids: Collection[int]) -> None:
        connection.execute(delete(self._table).where(self._table.c.rowid.in_(ids)))

    def matching(self, query: Select[Any], words: Sequence[QueryWord]) -> Select[Any]:
        # Terms hold only letters and digits, so quoting them is enough to keep them from being operators.
        def either(word: QueryWord) -> str:
            return " OR ".join("(" + " AND ".join(f'"{term}"' for term in terms) + ")" for terms in word.readings)

        expression = " AND ".join(f"({either(word)})" for word in words)
        joined = query.join_from(self._table, resources, resources.c.id == self._table.c.rowid)
        return joined.where(self._table.c.terms.match(expression)).order_by(self._table.c.rowid.desc())

    def weight(self, term: str) -> ColumnElement[int]:
        place = func.instr(self._table.c.weights, f" {term}=")
        return case((place == 0, 0), else_=cast(func.substr(self._table.c.weights, place + len(term) + 2, 2), Integer))


class _Gin:
    """An array, not a tsvector, which holds at most 1 MB and so would lose the end of a long book."""

    _table = table("search_index", column("resource_id"), column("terms", ARRAY(Text)), column("weights"))

    def store(self, connection: Connection, entries: Mapping[int, Entry]) -> None:
        self.remove(connection, entries)
        # Terms hold only small letters and digits, so quoting them makes an array literal.
        rows = [(key, '{"' + '","'.join(e.terms) + '"}' if e.terms else "{}", e.weights) for key, e in entries.items()]
        insert_many(connection, self._table.name, self._table.c.keys(), rows)

    def remove(self, connection: Connection, ids: Collection[int]) -> None:
        connection.execute(delete(self._table).where(self._table.c.resource_id.in_(ids)))

    def matching(self, query: Select[Any], words: Sequence[QueryWord]) -> Select[Any]:
        holds = self._table.c.terms.contains
        condition = and_(*(or_(*(holds(list(terms)) for terms in word.readings)) for word in words))
        joined = query.join_from(self._table, resources, resources.c.id == self._table.c.resource_id)
        return joined.where(condition).order_by(self._table.c.resource_id.desc())

    def weight(self, term: str) -> ColumnElement[int]:
        place = func.array_position(self._table.c.terms, literal(term, Text))
        return func.coalesce(func.get_byte(self._table.c.weights, place - 1), 0)
