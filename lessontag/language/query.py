"""A search box's text as terms. Punctuation only separates words: there are no operators."""

import re
from dataclasses import dataclass

from lessontag.errors import InvalidError
from lessontag.language import chinese
from lessontag.language.analysis import analyse
from lessontag.language.cues import find_cue
from lessontag.language.folding import fold
from lessontag.language.terms import FUNCTION_WORDS, UNSPACED, other_terms, runs, segment, term

MOST_WORDS = 64

# Other cues, such as GCSE, 高考 or ЕГЭ, are words that a person means to find.
_GRADE = re.compile(r"年级|^[初高]中?[一二三四1-4]$|岁|кл|klas|лет|года|year|yr|gr|ks|stage|age")


@dataclass(frozen=True)
class QueryWord:
    word: str
    readings: tuple[tuple[str, ...], ...]
    """A text holds the word if it holds all the terms of any one reading."""


def parse_query(text: str) -> list[QueryWord]:
    """The words that a result must all hold. Function words count only when there are no others."""
    words = _telling_words(text)
    if len(words) > MOST_WORDS:
        raise InvalidError(f"A search can have {MOST_WORDS} different words; this one has {len(words)}.")
    return [QueryWord(word, _readings(word)) for word in words]


def parse_phrase(text: str) -> list[QueryWord]:
    """What a text must hold to be worth checking for a phrase. Chinese may be cut another way round the phrase."""
    return [
        QueryWord(word, ((word,), tuple(word)) if UNSPACED.match(word) else _readings(word))
        for word in _telling_words(text)[:MOST_WORDS]
    ]


def typed_words(text: str, *, every: bool = False) -> list[str]:
    """The different words, as they were typed. Function words are left out as in a query, unless `every`."""
    stretches, is_unspaced = runs(text.replace("\u0301", ""))
    words = [word for word in dict.fromkeys(segment(stretches) if is_unspaced else stretches) if fold(word)]
    return [word for word in words if every or fold(word) not in FUNCTION_WORDS] or words


def split_grade(text: str) -> tuple[str, str | None]:
    """The text without the school grade or the ages that it states, and those words."""
    cue = find_cue(text)
    if not cue or cue.ages.max is None or not _GRADE.search(fold(cue.words)) or find_cue(cue.words) != cue:
        return text, None
    rest = " ".join(text.replace(cue.words, " ", 1).split()).strip(" ,，、:：;.")
    rest = split_grade(rest)[0]  # in "KS3 Year 8" the narrower has been taken, and the wider adds nothing
    return "" if FUNCTION_WORDS.issuperset(analyse(rest).words) else rest, cue.words


def _telling_words(text: str) -> list[str]:
    words = list(dict.fromkeys(analyse(text).words))
    return [word for word in words if word not in FUNCTION_WORDS] or words


def _readings(word: str) -> tuple[tuple[str, ...], ...]:
    if UNSPACED.match(word):
        # Never one of its characters alone: 物理 is not in 合理.
        return ((word,), chinese.pairs(word)) if len(word) > 2 else ((word,),)
    return tuple((found,) for found in (term(word), *other_terms(word)))
