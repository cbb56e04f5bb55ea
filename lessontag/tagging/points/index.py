"""Finding a curriculum's names, aliases and terms in a text."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ahocorasick_rs import AhoCorasick

from lessontag.curriculum.tree import Curriculum, Point
from lessontag.language.analysis import Analysis, analyse, phrase_key
from lessontag.language.terms import FUNCTION_WORDS, UNSPACED


@dataclass
class Traces:
    """What a text holds of one point. Each is a phrase's key with its count."""

    names: dict[str, int] = field(default_factory=dict)
    terms: dict[str, int] = field(default_factory=dict)
    name_words: dict[str, int] = field(default_factory=dict)
    in_heading: bool = False


class PointIndex:
    def __init__(self, curriculum: Curriculum) -> None:
        self.curriculum = curriculum
        # A built-in chapter's name ("Forces") is too broad to offer.
        self.points = [
            point
            for point in curriculum.points
            if not point.retired and (curriculum.is_leaf(point) or not curriculum.built_in)
        ]
        self._named: defaultdict[str, list[int]] = defaultdict(list)
        self._using: defaultdict[str, list[int]] = defaultdict(list)
        self._worded: defaultdict[str, list[int]] = defaultdict(list)
        self.name_words = [set() if curriculum.built_in else _content_terms(point) for point in self.points]
        for place, point in enumerate(self.points):
            names = _keys((point.name, *point.aliases))
            for table, keys in (
                (self._named, names),
                (self._using, _keys(point.terms) - names),
                (self._worded, self.name_words[place]),
            ):
                for key in keys:
                    table[key].append(place)
        self._keys = sorted({*self._named, *self._using})
        self._matcher = AhoCorasick(self._keys, store_patterns=False)
        self._lone_characters = {key for key in self._keys if len(key) == 1}

    def sharers(self, key: str) -> int:
        """How many points use a phrase."""
        return len(self._named.get(key, ())) + len(self._using.get(key, ()))

    def word_sharers(self, word: str) -> int:
        return len(self._worded[word])

    def traces(self, analysis: Analysis, heading_end: int) -> dict[int, Traces]:
        """By the point's place in `points`. `heading_end` is a place in the analysis's line."""
        found: defaultdict[int, Traces] = defaultdict(Traces)
        counts, first = self._matches(analysis)
        for key, count in counts.items():
            for place in self._named.get(key, ()):
                found[place].names[key] = count
                found[place].in_heading |= first[key] < heading_end
            for place in self._using.get(key, ()):
                found[place].terms[key] = count
        if not self.curriculum.built_in:
            for word in self._worded.keys() & analysis.counts.keys():
                for place in self._worded[word]:
                    found[place].name_words[word] = analysis.counts[word]
        return found

    def _matches(self, analysis: Analysis) -> tuple[Counter[str], dict[str, int]]:
        """Each phrase's count and first place. One inside a longer phrase (速度 in 平均速度) is not counted."""
        counts: Counter[str] = Counter()
        first: dict[str, int] = {}
        reach = 0
        hits = self._matcher.find_matches_as_indexes(analysis.line, overlapping=True)
        for start, negative_end, pattern in sorted([(start, -end, pattern) for pattern, start, end in hits]):
            key = self._keys[pattern]
            # A lone Chinese character counts only where it is a word: 力 is not in 努力.
            if -negative_end > reach and (key not in self._lone_characters or key in analysis.counts):
                reach = -negative_end
                counts[key] += 1
                first.setdefault(key, start)
        return counts, first


def _keys(phrases: tuple[str, ...]) -> set[str]:
    keys = {phrase_key(phrase) for phrase in phrases}
    return {key for key in keys if _is_telling(key.strip())}


def _is_telling(word: str) -> bool:
    return word not in FUNCTION_WORDS and not word.isdigit() and (len(word) > 1 or bool(UNSPACED.match(word)))


def _content_terms(point: Point) -> set[str]:
    return set(filter(_is_telling, analyse(point.name).terms))
