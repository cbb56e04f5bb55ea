"""A text as TF-IDF vectors over words, curriculum phrases and symbols. The subject and age models share them."""

import math
import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from ahocorasick_rs import AhoCorasick
from numpy.typing import NDArray

from lessontag.language.analysis import Analysis
from lessontag.language.terms import FUNCTION_WORDS, term

Array = NDArray[Any]

# A longer text is judged in parts of about this many words, which is the length of the training texts.
PART_WORDS = 400
_SYMBOL = re.compile("[=+×÷√∫∑∂∈∀∃≤≥<>∠△⊥°%→⇌↑{^−]")
_FUNCTION_TERMS = FUNCTION_WORDS | {term(word) for word in FUNCTION_WORDS if word.isascii()}
# Numbers count by kind, since which number it is says nothing.
_NUMBERS = {
    name: frozenset(map(str, numbers))
    for name, numbers in (("#small", range(21)), ("#large", range(21, 1001)), ("#year", range(1001, 2000)))
}
_UNREADABLE = _FUNCTION_TERMS | {*_NUMBERS, "{", "^"}


@dataclass(frozen=True)
class Vector:
    ids: Array
    values: Array
    """Of unit length."""
    known: float
    """The share of the part's different words that the vocabulary has."""


class Counting:
    """Counts a text's features by name."""

    def __init__(self, phrases: Sequence[str]) -> None:
        self.phrases = phrases
        self._matcher = AhoCorasick(phrases, store_patterns=True)

    def parts(self, analysis: Analysis) -> list[dict[str, int]]:
        terms, count = analysis.terms, round(len(analysis.terms) / PART_WORDS)
        if count <= 1:
            return [self._count(analysis.counts, analysis.line, analysis.folded)]
        pieces = zip(_cut(terms, count), _cut(analysis.line, count), _cut(analysis.folded, count), strict=True)
        return [self._count(Counter(words), line, folded) for words, line, folded in pieces]

    def _count(self, terms: Counter[str], line: str, folded: str) -> dict[str, int]:
        found = Counter(map(str.strip, self._matcher.find_matches_as_strings(line, overlapping=True)))
        found.update(_SYMBOL.findall(folded))
        for name, numbers in _NUMBERS.items():
            if count := len(numbers.intersection(terms)):
                found[name] = count
        return {**terms, **found}


class Vocabulary:
    def __init__(self, names: Sequence[str], idf: Array, counting: Counting) -> None:
        self.names, self.idf, self.counting = names, idf, counting
        self._ids = dict(zip(map(sys.intern, names), range(len(names)), strict=True))

    def idf_of(self, name: str, otherwise: float) -> float:
        return otherwise if (place := self._ids.get(name)) is None else float(self.idf[place])

    def vector(self, counts: dict[str, int]) -> Vector:
        ids = np.fromiter(map(self._ids.get, counts, repeat(-1)), np.intp, len(counts))
        known = ids >= 0
        ids = ids[known]
        values = (1 + np.log(np.fromiter(counts.values(), np.float32, len(counts))[known])) * self.idf.take(ids)
        # Numbers are no features, and no sign of a strange language either.
        named = len(counts) if 2 * len(ids) > len(counts) else len(counts) - sum(map(str.isdigit, counts))
        return Vector(ids, values / (math.sqrt(values @ values) or 1), len(ids) / max(1, named))

    def evidence(self, analysis: Analysis, ids: Array, contributions: Array, most: int) -> tuple[str, ...]:
        """The words that contributed most, as the text spells them."""
        if len(ids) > 2 * PART_WORDS:
            ids, places = np.unique(ids, return_inverse=True)
            contributions = np.bincount(places, contributions)
        best = contributions.argsort()[: -4 * most : -1]
        return readable(analysis, map(self.names.__getitem__, ids[best[contributions[best] > 0]].tolist()), most)


def readable(analysis: Analysis, names: Iterable[str], most: int) -> tuple[str, ...]:
    """Leaves out what would tell a teacher nothing: function words, single letters, parts of a phrase shown."""
    kept: list[str] = []
    for name in names:
        is_slight = name in _UNREADABLE or name.isdigit() or (len(name) == 1 and name.isalpha() and name < "\u3007")
        if not is_slight and not [other for other in kept if name in other or other in name]:
            kept.append(name)
            if len(kept) == most:
                break
    return tuple(map(analysis.spelling, kept))


def _cut(whole: Any, count: int) -> list[Any]:
    return [whole[start:end] for start, end in pairwise(len(whole) * part // count for part in range(count + 1))]


def joined_ids(vectors: Sequence[Vector]) -> Array:
    """In the order in which the models give their contributions."""
    return vectors[0].ids if len(vectors) == 1 else np.concatenate([vector.ids for vector in vectors])
