"""Why a search found nothing, and the nearest searches that find something."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlalchemy import func, select

from lessontag.catalogue.access import can_see
from lessontag.catalogue.filters import Filters
from lessontag.catalogue.matching import Matcher, Search
from lessontag.catalogue.tables import jobs, resources
from lessontag.language.query import MOST_WORDS, typed_words

_MOST_WORDS_TRIED, _MOST_TRIED_ALONE = 8, 3

_Changes = Iterator[tuple[str, list[str], Search]]


@dataclass(frozen=True)
class WayOut:
    without: str
    """A filter's name, or all `filters`; some `words`, or all of `q`; the `advanced` options; or the `rest` but `q`."""
    words: list[str]
    """Those that are left out."""
    q: str
    """The words to search for then."""
    total: int


@dataclass(frozen=True)
class Emptiness:
    unknown_words: list[str]
    """Those that no resource holds, of all that the caller may see."""
    ways_out: list[WayOut]
    waiting: int
    """Resources that are still being tagged, and cannot be found by words or labels until then."""


def explain(matcher: Matcher, wanted: Search, most: int) -> Emptiness:
    words = typed_words(wanted.text)
    unknown = [word for word in words[:_MOST_WORDS_TRIED] if not matcher.count(Search(word), 1)]

    def tried(changes: _Changes) -> list[WayOut]:
        return [
            WayOut(name, out, each.text, total) for name, out, each in changes if (total := matcher.count(each, most))
        ]

    ways = tried(_nearest(wanted, words, unknown)) or tried(_further(wanted, words, unknown))
    waiting = select(func.count()).join_from(jobs, resources).where(resources.c.status == "queued")
    return Emptiness(unknown, ways, matcher.connection.scalar(waiting.where(can_see(matcher.actor))) or 0)


def _nearest(wanted: Search, words: list[str], unknown: list[str]) -> _Changes:
    """The search with one thing taken away. While it has an unknown word, no change of a filter can help."""
    if not wanted.exact:
        for left_out in [unknown] if unknown else ([word] for word in words[:_MOST_WORDS_TRIED]):
            if kept := [word for word in words if word not in left_out]:
                yield "words", left_out, replace(wanted, text=" ".join(kept))
    if unknown:
        return
    if wanted.patterns and len(words) <= MOST_WORDS:
        yield "advanced", [], replace(wanted, exact=False, match_case=False, fields=())
    for name, value in vars(wanted.filters).items():
        if value:
            yield name, [], replace(wanted, filters=replace(wanted.filters, **{name: None}))


def _further(wanted: Search, words: list[str], unknown: list[str]) -> _Changes:
    if wanted.text and wanted.filters != Filters():
        yield "q", [], replace(wanted, text="")
        if not unknown:
            yield "filters", [], replace(wanted, filters=Filters(), copies_of=None)
    for word in [word for word in words if word not in unknown][:_MOST_TRIED_ALONE]:
        yield "rest", [], Search(word, collapse=wanted.collapse)
