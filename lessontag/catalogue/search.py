"""Search: ranked full text, filters, facet counts and stable paging."""

from array import array
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import islice

from sqlalchemy import Connection, func, select

from lessontag.catalogue import facets
from lessontag.catalogue.access import Actor, can_see
from lessontag.catalogue.emptiness import Emptiness, explain
from lessontag.catalogue.matching import Matcher, Search
from lessontag.catalogue.ranking import Cursor, browse, collapsed, count_copies, is_ranked, place_columns
from lessontag.catalogue.resources import Resource, load_resources
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import resources, texts
from lessontag.language.snippets import Snippet, snippet

__all__ = ["MOST_COUNTED", "Hit", "Page", "Search", "all_found", "search", "with_copies"]

MOST_COUNTED = 10_000
_OPENING = 400


@dataclass(frozen=True)
class Hit(Resource):
    snippet: Snippet
    copies: int
    """How many other matches it stands for, where copies collapse."""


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
    why_empty: Emptiness | None


def search(catalogue: Catalogue, actor: Actor, wanted: Search) -> Page:
    cursor = Cursor.parse(wanted.cursor) if wanted.cursor else None
    after, held = (cursor.place, [resources.c.id <= cursor.newest]) if cursor else (None, [])
    with catalogue.database.reading() as connection:
        matcher = Matcher(connection, catalogue.shelf(connection), actor)
        query = matcher.query(wanted).where(*held)
        placed = query.with_only_columns(*facets.COLUMNS, *place_columns(connection, wanted))
        found = connection.execute(placed.limit(MOST_COUNTED + 1)).all()
        counted, is_exact = found[:MOST_COUNTED], len(found) <= MOST_COUNTED
        results = collapsed(counted)
        following = nlargest(wanted.limit + 1, (place for place in results if after is None or place < after))
        # The newest are the first in order, until they run out or the parts begin.
        if not is_exact and not is_ranked(wanted) and (len(following) <= wanted.limit or following[-1][1] < 0):
            following = list(islice(browse(connection, query, wanted, after), wanted.limit + 1))
        shown, has_more = following[: wanted.limit], len(following) > wanted.limit
        copies = {abs(key): results.get((rank, key), 0) for rank, key in shown}
        if wanted.collapse and not is_exact:
            copies |= count_copies(connection, query, copies)
        left_out = 0
        if wanted.is_aged and not wanted.suggested_ages:
            left_out = matcher.count(replace(wanted, suggested_ages=True), MOST_COUNTED, *held)
        digests = [row[-3] for row in counted] if len(results) < len(counted) else None
        return Page(
            items=_hits(catalogue, connection, actor, copies, wanted),
            total=len(results),
            total_exact=is_exact,
            facets=facets.count_facets(connection, matcher.shelf, counted, digests, wanted.most_values),
            suggested_age_left_out=left_out,
            next=str(Cursor(cursor.newest if cursor else abs(found[0][-1]), shown[-1])) if has_more else None,
            why_empty=explain(matcher, wanted, MOST_COUNTED) if wanted.explain and not found else None,
        )


def all_found(catalogue: Catalogue, actor: Actor, wanted: Search) -> Sequence[int]:
    """The id of every result, with no cap or pages. Best first; with no words, each upload before its parts."""
    column = resources.c
    with catalogue.database.reading() as connection:
        query = Matcher(connection, catalogue.shelf(connection), actor).query(wanted).order_by(None)
        digest, rank, key = place_columns(connection, wanted)
        if wanted.words:
            query = query.order_by(rank.desc(), column.id.desc())
        else:
            upload, parent = func.coalesce(column.root_id, column.id), func.coalesce(column.parent_id, 0)
            query = query.order_by(upload, parent, column.position, column.id)
        if not wanted.collapse:
            return array("q", connection.scalars(query.execution_options(yield_per=MOST_COUNTED)))
        rows = connection.execute(query.with_only_columns(digest, rank, key)).all()
    results = collapsed(rows)
    return array("q", (abs(row[-1]) for row in rows if row[1:] in results))


def with_copies(catalogue: Catalogue, actor: Actor, wanted: Search, ids: Collection[int]) -> list[int]:
    """These results of a search, and the matches that they stand for."""
    if not wanted.collapse:
        return sorted(ids)
    digests = select(resources.c.text_digest).where(resources.c.id.in_(ids), can_see(actor)).correlate(None)
    with catalogue.database.reading() as connection:
        query = Matcher(connection, catalogue.shelf(connection), actor).query(wanted)
        return sorted({*ids, *connection.scalars(query.where(resources.c.text_digest.in_(digests)))})


def _hits(
    catalogue: Catalogue, connection: Connection, actor: Actor, copies: Mapping[int, int], wanted: Search
) -> list[Hit]:
    text = func.coalesce(func.nullif(texts.c.text, ""), resources.c.description, "")
    query = select(resources.c.id, text if wanted.text else func.substr(text, 1, _OPENING)).join_from(resources, texts)
    stored = connection.execute(query.where(resources.c.id.in_(copies)))
    snippets = {key: snippet(found, wanted.words, wanted.marked) for key, found in stored}
    return [
        Hit(**vars(resource), snippet=snippets.get(resource.id, Snippet("", ())), copies=copies[resource.id])
        for resource in load_resources(catalogue, connection, actor, list(copies))
    ]
