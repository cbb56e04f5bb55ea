"""Words, and the term (lemma or stem) that stands for all the forms of each."""

import re

from lessontag.language import chinese, english, russian

# Scripts written without spaces. The segmenter gives Thai and kana letter by letter, which keeps them searchable.
_UNSPACED = f"{chinese.HAN}\u0e01-\u0e30\u3041-\u3096\u30a1-\u30fa"
UNSPACED = re.compile(f"[{_UNSPACED}]")
RUN = re.compile(f"[{_UNSPACED}]+|[^\\W_{_UNSPACED}]+")
_ASCII_BREAKS = {code: " " for code in range(128) if not chr(code).isalnum()}
_POSSESSIVE = re.compile(r"['’]s\b")

# Longer runs are hashes or encoded data; only their start is kept.
LONGEST_WORD = 48
_CACHED_WORDS = 300_000

FUNCTION_WORDS = chinese.FUNCTION_WORDS | russian.FUNCTION_WORDS | english.FUNCTION_WORDS


def is_cyrillic(word: str) -> bool:
    return "\u0400" <= word[0] <= "\u052f"


class _Terms(dict[str, str]):
    """A bounded cache whose hits cost one dictionary look-up and no Python call."""

    def __missing__(self, word: str) -> str:
        if len(word) > LONGEST_WORD:
            return word[:LONGEST_WORD]
        if len(self) >= _CACHED_WORDS:
            self.clear()
        found = word
        if is_cyrillic(word):
            found = russian.lemmas(word)[0]
        elif word.isascii():
            found = english.stem(word)
        self[word] = found
        return found


term = _Terms().__getitem__


def runs(folded: str) -> list[str]:
    """The words of spaced scripts, and the unbroken stretches of unspaced ones."""
    folded = _POSSESSIVE.sub("", folded)
    return folded.translate(_ASCII_BREAKS).split() if folded.isascii() else RUN.findall(folded)


def segment(run: str) -> list[str]:
    # Without the HMM an unknown name is cut the same way in every context, so a query finds it.
    return chinese.segmenter().cut(run, False) if UNSPACED.match(run) else [run]


def other_terms(word: str) -> tuple[str, ...]:
    """What a word is also indexed under: its less likely lemmas, or its sub-words."""
    if len(word) > LONGEST_WORD:
        return ()
    if is_cyrillic(word):
        return russian.lemmas(word)[1:]
    return chinese.sub_words(word) if UNSPACED.match(word) else ()
