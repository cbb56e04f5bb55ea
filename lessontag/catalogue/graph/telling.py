"""A text's telling words, weighed by how rare they are among the resources that the caller may see."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from sqlalchemy import Connection, Select, func, select

from lessontag.catalogue.fulltext import index_of
from lessontag.catalogue.tables import resources
from lessontag.language.analysis import Analysis
from lessontag.language.query import QueryWord
from lessontag.language.terms import FUNCTION_WORDS

_MOST_TERMS = 24
_MOST_HOLDERS = 200
_LEAST_CATALOGUE = 50  # in a smaller one, every word would seem common


@dataclass(frozen=True)
class Telling:
    weights: dict[str, float]
    """Each term's IDF, the rarest first."""
    held: dict[int, set[str]]
    """The terms that resources are known to hold. A common term is followed only to its newest holders."""
    unheld: int
    """How many of the text's terms no resource holds."""


def content_terms(analysis: Analysis) -> set[str]:
    return {term for word, term in set(zip(analysis.words, analysis.terms, strict=True)) if _has_content(word)}


def telling_words(connection: Connection, analysis: Analysis, among: Select[int]) -> Telling:
    """`among` selects the ids of the resources to compare with."""
    counts = analysis.counts
    terms = sorted(content_terms(analysis), key=lambda term: (-counts[term], -len(term.encode()), term))[:_MOST_TERMS]
    newest = connection.scalar(select(func.max(resources.c.id))) or 0
    size = max(newest - (connection.scalar(select(func.min(resources.c.id))) or 0), _LEAST_CATALOGUE) + 1
    weights, held, common = {}, defaultdict(set), []
    for term in terms:
        holders = _holders(connection, among, [term])
        frequency: float = len(holders)
        if frequency == _MOST_HOLDERS:
            frequency *= size / (newest - holders[-1] + 1)  # as dense in the rest as among the newest
            common.append(term)
        if holders:
            weights[term] = log(1 + size / frequency)
        for key in holders:
            held[key].add(term)
    # An old resource that shares only common words is found by holding several of them at once.
    common.sort(key=weights.__getitem__, reverse=True)
    for length in (2, 4, 8):
        if len(common) > length // 2:
            for key in _holders(connection, among, common[:length]):
                held[key].update(common[:length])
    return Telling(dict(sorted(weights.items(), key=lambda item: -item[1])), dict(held), len(terms) - len(weights))


def _holders(connection: Connection, among: Select[int], terms: Sequence[str]) -> Sequence[int]:
    query = index_of(connection).matching(among, [QueryWord(term, ((term,),)) for term in terms])
    return connection.scalars(query.limit(_MOST_HOLDERS)).all()


def _has_content(word: str) -> bool:
    return word.isalpha() and len(word) > 1 and word not in FUNCTION_WORDS
