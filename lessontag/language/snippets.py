"""The stretch of a text that best shows why a search found it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from lessontag.language.folding import fold, fold_with_offsets
from lessontag.language.query import QueryWord
from lessontag.language.terms import UNSPACED, other_terms, term

_LENGTH = 200
_LEAD = 50
_BLOCK = 2000
_BLOCKS_COMPARED = 8
_SCANNED = 50_000


@dataclass(frozen=True)
class Snippet:
    text: str
    """Plain text, never markup."""
    highlights: tuple[tuple[int, int], ...]
    """The start and end of each match, in code points."""


def snippet(text: str, query: Sequence[QueryWord], pattern: str | None = None) -> Snippet:
    """An exact search's `pattern` is shown in place of the words."""
    if pattern:
        start = found.start() if (found := re.search(pattern, text)) else 0
    else:
        start = _best_place(text, query) if query else 0
    last = found.end() if pattern and found else 0
    if start > _LEAD:
        space = text.find(" ", start - _LEAD, start)
        start = space + 1 if space >= 0 else start - _LEAD // 2
    else:
        start = 0
    end = max(start + _LENGTH, last)
    if end < len(text) and (space := text.rfind(" ", max(end - 20, last), end)) >= 0:
        end = space
    shown = "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))
    return highlighted(shown, query, pattern)


def highlighted(text: str, query: Sequence[QueryWord], pattern: str | None = None) -> Snippet:
    """All of a short text, such as a title."""
    if pattern:
        return Snippet(text, tuple(found.span() for found in re.finditer(pattern, text)))
    return Snippet(text, _highlights(text, query) if query else ())


def leaving_out(shown: Snippet, words: str, *, is_cut: bool, anywhere: bool) -> Snippet:
    """The snippet without these words at its start, or `anywhere`. A gap is marked, unless it is a whole opening."""
    start = shown.text.find(words)
    if start < 0 or (start and not anywhere):
        return shown
    head, rest = shown.text[:start] + "…" * bool(start or is_cut), shown.text[start + len(words) :]
    rest = rest if start else rest.lstrip()
    end, shift = len(shown.text) - len(rest), len(head) + len(rest) - len(shown.text)
    before = ((a, min(b, start)) for a, b in shown.highlights if a < start)
    after = ((max(a, end) + shift, b + shift) for a, b in shown.highlights if b > end)
    return Snippet(head + rest, (*before, *after))


def _highlights(text: str, query: Sequence[QueryWord]) -> tuple[tuple[int, int], ...]:
    folded, offsets = fold_with_offsets(text)
    spans: list[tuple[int, int]] = []
    for start, end in sorted(span for word in query for span in _matches(folded, word)):
        if spans and offsets[start] <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(spans[-1][1], offsets[end]))
        else:
            spans.append((offsets[start], offsets[end]))
    return tuple(spans)


def _best_place(text: str, query: Sequence[QueryWord]) -> int:
    """Where most query words stand together, among the first blocks that hold any."""
    best, place = 0, 0
    for block_start, folded, hits in islice(_blocks_with_hits(text, query), _BLOCKS_COMPARED):
        for start, _ in hits:
            together = len({word for at, word in hits if start <= at < start + _LENGTH - _LEAD})
            if together > best:
                block = text[block_start : block_start + _BLOCK + _LEAD]
                offset = start if len(block) == len(folded) else fold_with_offsets(block)[1][start]
                best, place = together, block_start + offset
        if best == len(query):
            break
    return place


def _blocks_with_hits(text: str, query: Sequence[QueryWord]) -> Iterator[tuple[int, str, list[tuple[int, str]]]]:
    # Folding a whole book for each result is slow, so past its opening only places that look like a word are tried.
    forms = {
        form for word in query for form in (word.word, word.word[:6], word.word[:6].capitalize(), word.word.upper())
    }
    further = sorted(max(place - _LEAD, 0) for form in forms if (place := text.find(form, _SCANNED)) >= 0)
    for start in (*range(0, min(len(text), _SCANNED), _BLOCK), *further):
        folded = fold(text[start : start + _BLOCK + _LEAD])
        hits = [(at, word.word) for word in query for at, _ in islice(_matches(folded, word), 10)]
        if hits:
            yield start, folded, sorted(hits)


def _matches(folded: str, word: QueryWord) -> Iterator[tuple[int, int]]:
    if UNSPACED.match(word.word):
        whole = word.word in folded
        pattern = word.word if whole else "|".join(word.readings[-1])
        yield from (found.span() for found in re.finditer(pattern, folded))
        return
    wanted = {reading[0] for reading in word.readings}
    # Inflection rarely changes a word's first two letters, so only such words are lemmatised.
    starts = "|".join(sorted({re.escape(form[:2]) for form in (word.word, *wanted)}))
    letter = f"(?:(?!{UNSPACED.pattern})[^\\W_])"
    for found in re.finditer(f"(?:{starts}){letter}*", folded):
        before = folded[found.start() - 1 : found.start()]
        starts_word = not before.isalnum() or UNSPACED.match(before)
        if starts_word and (term(found[0]) in wanted or wanted.intersection(other_terms(found[0]))):
            yield found.span()
