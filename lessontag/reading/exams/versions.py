"""Which questions of a paper's new version are the same as before, though renumbered or lightly edited."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from lessontag.reading.document import Document

_TOKEN = re.compile(r"[\u2e80-\u9fff]|[^\W_\u2e80-\u9fff]+|[-+*/=<>×÷^]")
_MARKS = re.compile(r"[(（\[]\s?\d+\s?(?:分|marks?|points?|балл[а-я]*)?\s?[)）\]]")
_ALIKE, _STEMS_ALIKE = 0.72, 0.5
_COMMON = 20  # questions that a pair of words is in, past which it tells nothing
_CANDIDATES = 5


def fingerprints(questions: Sequence[Document]) -> list[str]:
    """A name for each that depends on its words alone. A repeat gets a count."""
    seen: Counter[str] = Counter()
    names = []
    for question in questions:
        digest = hashlib.sha256(" ".join(_tokens(question.text)).encode()).hexdigest()[:16]
        seen[digest] += 1
        names.append(f"{digest}-{seen[digest]}")
    return names


def same_questions(before: Sequence[Document], after: Sequence[Document]) -> dict[int, int]:
    """For each place in `after` that has one, the place in `before` of the same question."""
    earlier = {name: place for place, name in enumerate(fingerprints(before))}
    same = {place: earlier.pop(name) for place, name in enumerate(fingerprints(after)) if name in earlier}
    left = {place: _features(before[place]) for place in earlier.values()}
    holders = defaultdict(list)
    for place, (own, _) in left.items():
        for feature in own:
            holders[feature].append(place)
    pairs = []
    for place in (place for place in range(len(after)) if left and place not in same):
        own, stem = _features(after[place])
        near = Counter(old for feature in sorted(own) if len(holders[feature]) <= _COMMON for old in holders[feature])
        for old, _ in near.most_common(_CANDIDATES):
            likeness = _dice(own, left[old][0])
            if likeness >= _ALIKE and (not stem or not left[old][1] or _dice(stem, left[old][1]) >= _STEMS_ALIKE):
                pairs.append((-likeness, place, old))
    for _, place, old in sorted(pairs):
        if place not in same and old in left:
            del left[old]
            same[place] = old
    return same


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_MARKS.sub("", text).lower())


def _features(question: Document) -> tuple[set[str], set[str]]:
    """Words and pairs of words, of its own text and of its stem. Other figures leave it the same question."""
    *stem, own = (["0" if t.isdigit() else t for t in _tokens(passage.text)] for passage in question.passages)
    return {*own, *map(" ".join, pairwise(own))}, {token for part in stem for token in part}


def _dice(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))
