"""Russian: lemmas."""

from functools import cache, lru_cache
from typing import Any

FUNCTION_WORDS = frozenset(
    """и в во не что он на я с со как а то все весь она так его но да ты к у же вы за бы по только ее мне было
    вот от меня еще нет о об из ему когда ли если уже или ни быть был была были до для мы их чем без под этот
    это эта эти тот при они оно который какой свой такой также чтобы где есть мочь себя наш ваш мой""".split()
)


@cache
def _morphology() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer(result_type=None)  # plain tuples: word, tag, lemma, score, method


@lru_cache(maxsize=100_000)
def _listed(word: str) -> set[str]:
    """The word's lemmas in the dictionary, without the tags and their probabilities, which cost most."""
    morphology = _morphology()
    dictionary = morphology.dictionary
    return {
        dictionary.build_normal_form(paradigm, form, spelling).replace("ё", "е")
        for spelling, parses in dictionary.words.similar_items(word, morphology.char_substitutes)
        for paradigm, form in dict(parses).items()
    }


@lru_cache(maxsize=100_000)
def lemmas(word: str) -> tuple[str, ...]:
    """Every lemma that a word may have, likeliest first: белки is белка or белок."""
    if len(listed := _listed(word)) == 1:
        return tuple(listed)
    return tuple(dict.fromkeys(parse[2].replace("ё", "е") for parse in _morphology().parse(word)))


def is_known(word: str) -> bool:
    return bool(_listed(word))
