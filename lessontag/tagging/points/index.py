"""Finding a curriculum's names, aliases and terms in a text, and scoring its points by them."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ahocorasick_rs import AhoCorasick, MatchKind

from lessontag.curriculum.tree import Curriculum
from lessontag.language.analysis import Analysis, phrase_key
from lessontag.language.terms import FUNCTION_WORDS, UNSPACED, term

# What one mention is worth: of a name or an alias, and of a term.
_NAME, _TERM = 2.0, 0.6
_IN_HEADING = 2  # a mention in the heading counts as so many more


@dataclass(frozen=True)
class Traces:
    """What a text holds of one curriculum."""

    scores: dict[int, float]
    """By the point's place in `PointIndex.points`."""
    counts: dict[str, int]
    """Of each phrase that was found."""
    firsts: dict[str, float]
    """How far through the text each was first found, from 0 to 1."""


class PointIndex:
    def __init__(self, curriculum: Curriculum) -> None:
        self.curriculum = curriculum
        # A built-in chapter's name ("Forces") is too broad to offer.
        self.points = [
            point
            for point in curriculum.points
            if not point.retired and (curriculum.is_leaf(point) or not curriculum.built_in)
        ]
        self.names = [_keys((point.name, *point.aliases)) for point in self.points]
        self.terms = [_keys(point.terms) - names for point, names in zip(self.points, self.names, strict=True)]
        named, using = _inverted(self.names), _inverted(self.terms)
        # A phrase counts for less the more points share it.
        self._worth: dict[str, list[tuple[int, float]]] = {}
        for key in sorted(named.keys() | using.keys()):
            sharers = len(named[key]) + len(using[key])
            self._worth[key] = [(place, _NAME / sharers**0.3) for place in named[key]]
            self._worth[key] += [(place, _TERM / sharers**0.5) for place in using[key]]
        self._keys = list(self._worth)
        self._beginnings = _beginnings(name for point in self.points for name in (point.name, *point.aliases))
        # Longest first, so that 速度 is not also found in 平均速度.
        patterns = [key.replace(" ", "  ").removeprefix(" ").removesuffix(" ") for key in self._keys]
        self._matcher = AhoCorasick(patterns, MatchKind.LeftmostLongest, store_patterns=False)

    def is_broad(self, place: int, traces: Traces) -> bool:
        """Whether each of the point's names that the text holds is also part of another point's name."""
        return self._inner_names.issuperset(self.names[place] & traces.counts.keys())

    def has_alias(self, place: int, traces: Traces) -> bool:
        return not _keys(self.points[place].aliases).isdisjoint(traces.counts)

    @cached_property
    def _inner_names(self) -> set[str]:
        names = sorted(set().union(*self.names))
        matcher = AhoCorasick(names)
        return {inner for name in names for inner in matcher.find_matches_as_strings(name, True) if inner != name}

    def traces(self, analysis: Analysis) -> Traces:
        counts: dict[str, int] = {}
        firsts: dict[str, float] = {}
        heading_end = analysis.heading_end
        heading_end += analysis.line.count(" ", 0, heading_end) - 1
        # Spaces are doubled so that two phrases side by side each have their own.
        line = analysis.line.replace(" ", "  ")
        for pattern, start, _ in self._matcher.find_matches_as_indexes(line):
            key = self._keys[pattern]
            # A lone Chinese character counts only where it is a word: 力 is not in 努力.
            if (len(key) > 1 or key in analysis.counts) and self._beginnings.get(key, "") in analysis.folded:
                counts[key] = counts.get(key, 0) + 1 + _IN_HEADING * (start < heading_end)
                firsts.setdefault(key, start / len(line))
        scores: defaultdict[int, float] = defaultdict(float)
        for key, count in counts.items():
            times = 1 + 0.8 * math.log(count)
            for place, worth in self._worth[key]:
                scores[place] += worth * times
        return Traces(scores, counts, firsts)

    def evidence(self, place: int, traces: Traces) -> list[str]:
        """The point's phrases that the text holds, names first."""
        return [key.strip() for keys in (self.names, self.terms) for key in traces.counts if key in keys[place]]


def _beginnings(names: Iterable[str]) -> dict[str, str]:
    """A stemmer cuts "socialisation" down to "social". Such a name counts only where more of it is written."""
    words = (name.lower() for name in names if name.isascii() and name.isalpha())
    return {f" {term(word)} ": word[: len(term(word)) + 1] for word in words if len(word) > len(term(word)) + 3}


def _inverted(keys_by_place: Iterable[set[str]]) -> defaultdict[str, list[int]]:
    places = defaultdict(list)
    for place, keys in enumerate(keys_by_place):
        for key in keys:
            places[key].append(place)
    return places


def _keys(phrases: Iterable[str]) -> set[str]:
    def tells(word: str) -> bool:
        return word not in FUNCTION_WORDS and not word.isdigit() and (len(word) > 1 or bool(UNSPACED.match(word)))

    return {key for key in map(phrase_key, phrases) if tells(key.strip())}
