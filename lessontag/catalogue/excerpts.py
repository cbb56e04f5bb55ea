"""A screenful of a resource's text, so that a book opens as quickly as a worksheet."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from sqlalchemy import Connection, func, select

from lessontag.catalogue.access import Actor, can_see
from lessontag.catalogue.tables import resources, texts
from lessontag.reading.document import Passage, Place

SCREENFUL = 6000
_LEAD = 300
_BREAKS = (re.compile(r"\n"), re.compile(r"[。！？]|[.!?]\s"), re.compile(r"\s"))


@dataclass(frozen=True)
class Excerpt:
    passages: list[Passage]
    start: int
    end: int
    length: int
    """Of the whole text."""
    places: list[tuple[int, Place]]
    """Where each of the whole text's pages, slides or sections starts."""


def excerpt(
    connection: Connection,
    actor: Actor,
    resource_id: int,
    start: int = 0,
    *,
    end: int | None = None,
    size: int = SCREENFUL,
) -> Excerpt | None:
    """About `size` characters from `start`, or up to `end`. The other side is cut at a page, a line or a word."""
    start = start if end is None else max(end - size, 0)
    query = select(func.substr(texts.c.text, start + 1, 2 * size), func.length(texts.c.text), texts.c.places)
    row = connection.execute(query.join(resources).where(resources.c.id == resource_id, can_see(actor))).first()
    if row is None or not row[1]:
        return None
    (text, length, stored), offset = row, start
    if start >= length:  # a link into an earlier, longer version
        return excerpt(connection, actor, resource_id, size=size)
    places = [(at, Place(kind, number)) for at, kind, number in stored or ()]
    starts = [at for at, _ in places]
    if end is not None:
        start, end = start and _cut(text, offset, start, size // 2, starts), min(end, length)
    else:
        end = length if length - start <= size * 3 // 2 else _cut(text, offset, start + size, size // 2, starts)
    cuts = [start, *(at for at in starts if start < at < end), end]
    passages = [
        Passage(
            text[first - offset : last - offset], places[at - 1][1] if (at := bisect_right(starts, first)) else None
        )
        for first, last in pairwise(cuts)
    ]
    return Excerpt(passages, start, end, length, places)


def find_place(connection: Connection, actor: Actor, resource_id: int, numbers: Sequence[str]) -> int | None:
    """Where the first page, slide or section that has one of these numbers starts."""
    query = select(texts.c.places).join(resources).where(resources.c.id == resource_id, can_see(actor))
    starts = {number: at for at, _, number in reversed(connection.scalar(query) or ())}
    return next((starts[number] for number in numbers if number in starts), None)


def find_mention(
    connection: Connection, actor: Actor, resource_id: int, phrases: Sequence[str], after: int = 0
) -> int | None:
    """A little before the next of these phrases, at the start of its line or of a word."""
    query = select(texts.c.text).join(resources).where(resources.c.id == resource_id, can_see(actor))
    text: str = connection.scalar(query) or ""
    first = len(text)
    for form in {form for phrase in phrases for form in (phrase, phrase.lower(), phrase.capitalize())}:
        if (at := text.find(form, after, first + len(form))) >= 0:
            first = min(first, at)
    if first == len(text):
        return None
    lead = max(first - _LEAD, 0)
    line = text.rfind("\n", lead, first)
    return line + 1 if line >= 0 else lead and _cut(text, 0, lead, _LEAD - 1, ())


def _cut(text: str, offset: int, least: int, slack: int, starts: Sequence[int]) -> int:
    if (at := bisect_right(starts, least - 1)) < len(starts) and starts[at] <= least + slack:
        return starts[at]
    found = (each.search(text, least - offset, least - offset + slack) for each in _BREAKS)
    return next((offset + each.end() for each in found if each), least)
