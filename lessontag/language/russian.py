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

    return MorphAnalyzer()


@lru_cache(maxsize=100_000)
def lemmas(word: str) -> tuple[str, ...]:
    """Every lemma that a word may have, likeliest first: белки is белка or белок."""
    return tuple(dict.fromkeys(parse.normal_form.replace("ё", "е") for parse in _morphology().parse(word)))


@lru_cache(maxsize=50_000)
def is_known(word: str) -> bool:
    return bool(_morphology().word_is_known(word))
