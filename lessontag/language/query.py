"""A search box's text as terms. Punctuation only separates words: there are no operators."""

from dataclasses import dataclass

from lessontag.errors import InvalidError
from lessontag.language import chinese
from lessontag.language.analysis import analyse
from lessontag.language.terms import FUNCTION_WORDS, UNSPACED, other_terms, term

MOST_WORDS = 64


@dataclass(frozen=True)
class QueryWord:
    word: str
    readings: tuple[tuple[str, ...], ...]
    """A text holds the word if it holds all the terms of any one reading."""


def parse_query(text: str) -> list[QueryWord]:
    """The words that a result must all hold. Function words count only when there are no others."""
    words = list(dict.fromkeys(analyse(text).words))
    words = [word for word in words if word not in FUNCTION_WORDS] or words
    if len(words) > MOST_WORDS:
        raise InvalidError(f"A search can have {MOST_WORDS} different words; this one has {len(words)}.")
    return [QueryWord(word, _readings(word)) for word in words]


def _readings(word: str) -> tuple[tuple[str, ...], ...]:
    if UNSPACED.match(word) and len(word) > 2:
        return ((word,), chinese.pairs(word))
    return tuple((found,) for found in (term(word), *other_terms(word)))
