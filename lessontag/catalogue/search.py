"""Search: ranked full text, filters, facet counts and stable paging."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, false, func, literal, select

from lessontag.catalogue import facets
from lessontag.catalogue.access import Actor, can_see
from lessontag.catalogue.filters import Filters, conditions
from lessontag.catalogue.fulltext import Index, index_of, score
from lessontag.catalogue.resources import Resource, load_resources
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import resources, texts
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import InvalidError
from lessontag.language.query import QueryWord, parse_query
from lessontag.language.snippets import Snippet, snippet

MOST_COUNTED = 10_000
_OPENING = 400


@dataclass(frozen=True)
class Search:
    text: str = ""
    filters: Filters = Filters()  # noqa: RUF009
    suggested_ages: bool = False
    """List the resources that the age filter leaves out, in place of those that it keeps."""
    limit: int = 20
    cursor: str | None = None


@dataclass(frozen=True)
class Hit(Resource):
    snippet: Snippet


@dataclass(frozen=True)
class Page:
    items: list[Hit]
    total: int
    total_exact: bool
    """False when more than `MOST_COUNTED` match. Only the newest so many are then counted and ranked."""
    facets: facets.Facets
    suggested_age_left_out: int
    """How many more would match the age filter if an age that is only suggested counted."""
    next: str | None


@dataclass(frozen=True)
class _Cursor:
    """The last result shown, and the newest resource that the first page could have held."""

    newest: int
    score: int
    id: int

    @classmethod
    def parse(cls, text: str) -> _Cursor:
        if not re.fullmatch(r"[0-9]{1,18}(\.[0-9]{1,18}){2}", text):
            raise InvalidError("The cursor is not one that a search gave as `next`.")
        return cls(*map(int, text.split(".")))

    def __str__(self) -> str:
        return f"{self.newest}.{self.score}.{self.id}"


def search(catalogue: Catalogue, actor: Actor, wanted: Search) -> Page:
    words = parse_query(wanted.text)
    cursor = _Cursor.parse(wanted.cursor) if wanted.cursor else None
    with catalogue.database.reading() as connection:
        shelf, index = catalogue.shelf(connection), index_of(connection)
        held = [resources.c.id <= cursor.newest] if cursor else []
        query = _matching(index, shelf, actor, wanted, words).where(*held)
        left_out = 0
        if wanted.filters.age and not wanted.suggested_ages:
            guessed = _matching(index, shelf, actor, replace(wanted, suggested_ages=True), words)
            left_out = _count(connection, guessed.where(*held))

        rank: ColumnElement[int] = score(index, words) if words else literal(0)
        if is_outline := wanted.filters.parent is not None and not words:
            rank = MOST_COUNTED - resources.c.position  # a parent's parts come in their own order
        scored = query.with_only_columns(*facets.COLUMNS, rank, resources.c.id)
        found = connection.execute(scored.limit(MOST_COUNTED + 1)).all()
        counted = found[:MOST_COUNTED]
        if cursor and not words and not is_outline:
            # Unranked results go on past those that are counted.
            later = query.where(resources.c.id < cursor.id).limit(wanted.limit + 1)
            ranking = [(0, key) for key in connection.scalars(later)]
        else:
            ranking = sorted(((row[-2], row[-1]) for row in counted), reverse=True)
            if cursor:
                ranking = [place for place in ranking if place < (cursor.score, cursor.id)]
        shown = ranking[: wanted.limit]
        more = len(ranking) > len(shown)
        return Page(
            items=_hits(catalogue, connection, actor, [key for _, key in shown], words),
            total=len(counted),
            total_exact=len(found) <= MOST_COUNTED,
            facets=facets.count_facets(connection, shelf, counted),
            suggested_age_left_out=left_out,
            next=str(_Cursor(cursor.newest if cursor else found[0][-1], *shown[-1])) if more else None,
        )


def all_found(catalogue: Catalogue, actor: Actor, wanted: Search) -> Sequence[int]:
    """The id of every match, with no cap or pages. Best first; with no words, each upload before its parts."""
    words, column = parse_query(wanted.text), resources.c
    with catalogue.database.reading() as connection:
        index = index_of(connection)
        query = _matching(index, catalogue.shelf(connection), actor, wanted, words).order_by(None)
        if words:
            query = query.order_by(score(index, words).desc(), column.id.desc())
        else:
            upload, parent = func.coalesce(column.root_id, column.id), func.coalesce(column.parent_id, 0)
            query = query.order_by(upload, parent, column.position, column.id)
        return array("q", connection.scalars(query.execution_options(yield_per=MOST_COUNTED)))


def _matching(index: Index, shelf: Shelf, actor: Actor, wanted: Search, words: Sequence[QueryWord]) -> Select[Any]:
    """The ids that a search finds, newest first."""
    query = select(resources.c.id).where(can_see(actor), *conditions(wanted.filters, shelf))
    if wanted.filters.age:
        query = query.where(resources.c.age_sure != wanted.suggested_ages)
    if wanted.text.strip() and not words:
        query = query.where(false())
    return index.matching(query, words) if words else query.order_by(resources.c.id.desc())


def _count(connection: Connection, query: Select[Any]) -> int:
    return connection.scalar(select(func.count()).select_from(query.order_by(None).limit(MOST_COUNTED).subquery())) or 0


def _hits(
    catalogue: Catalogue, connection: Connection, actor: Actor, ids: list[int], words: Sequence[QueryWord]
) -> list[Hit]:
    text = func.coalesce(func.nullif(texts.c.text, ""), resources.c.description, "")
    query = select(resources.c.id, text if words else func.substr(text, 1, _OPENING)).join_from(resources, texts)
    stored = connection.execute(query.where(resources.c.id.in_(ids)))
    snippets = {key: snippet(found, words) for key, found in stored}
    return [
        Hit(**vars(resource), snippet=snippets.get(resource.id, Snippet("", ())))
        for resource in load_resources(catalogue, connection, actor, ids)
    ]
