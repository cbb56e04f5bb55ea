"""Where a label's evidence stands in a stretch of text, in any form of its words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from lessontag.language.folding import fold, fold_with_offsets
from lessontag.language.terms import UNSPACED, term

_UNIT = re.compile(f"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[^\\W_])+")
_POSSESSIVE = re.compile(r"['’]s\b")


class Marker:
    """Finds phrases of several kinds. Where two kinds overlap, the later one is shown."""

    def __init__(self, phrases: Mapping[str, Iterable[str]]) -> None:
        self._kinds = ["", *phrases]
        self._by_first: defaultdict[str, list[tuple[list[str], int]]] = defaultdict(list)
        for rank, found in enumerate(phrases.values(), 1):
            for phrase in set(found):
                if terms := [unit for unit, _, _ in _units(phrase)]:
                    self._by_first[terms[0]].append((terms, rank))

    def pieces(self, text: str) -> Iterator[tuple[str, str]]:
        """The whole text, each piece with its kind, or with "" if it is no evidence."""
        ranks, units = [0] * len(text), _units(text) if self._by_first else []
        terms = [unit for unit, _, _ in units]
        for at, first in enumerate(terms):
            for wanted, rank in self._by_first.get(first, ()):
                if terms[at : at + len(wanted)] == wanted:
                    start, end = units[at][1], units[at + len(wanted) - 1][2]
                    ranks[start:end] = [max(rank, other) for other in ranks[start:end]]
        done = 0
        for rank, run in groupby(ranks):
            yield text[done : (done := done + len(list(run)))], self._kinds[rank]


def _units(text: str) -> list[tuple[str, int, int]]:
    """Each word's term, or each Chinese character, with its start and end."""
    folded = fold(text)
    offsets = range(len(text) + 1) if len(folded) == len(text) else fold_with_offsets(text)[1]
    return [
        (term(found[0]), offsets[found.start()], offsets[found.end()])
        for found in _UNIT.finditer(_POSSESSIVE.sub("  ", folded))
    ]
