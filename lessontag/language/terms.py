"""Words, and the term (lemma or stem) that stands for all the forms of each."""

import re
import sys
import unicodedata
from functools import lru_cache

from lessontag.language import chinese, english, russian

# Scripts written without spaces. The segmenter gives Thai and kana letter by letter, which keeps them searchable.
_UNSPACED = f"{chinese.HAN}\u0e01-\u0e30\u3041-\u3096\u30a1-\u30fa"
UNSPACED = re.compile(f"[{_UNSPACED}]")
_FIRST_UNSPACED = "\u0e01"
_SPACED_NOT_ASCII = re.compile(f"[^\x00-\x7f{_UNSPACED}]")
_RUN = re.compile(f"[{_UNSPACED}]+|[^\\W_{_UNSPACED}]+")
_ASCII_BREAKS = bytes(code if code > 127 or chr(code).isalnum() else ord(" ") for code in range(256))
_OTHER_BREAK = re.compile(r"[^\x00-\x7fа-я\w]")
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
        elif word < "\u0250":  # Latin: café is cafe
            found = english.stem("".join(filter(str.isalnum, unicodedata.normalize("NFD", word))))
        # Interned, as the models' names are, so that a look-up compares addresses and not letters.
        self[word] = found = sys.intern(found)
        return found


term = _Terms().__getitem__


def runs(folded: str) -> tuple[list[str], bool]:
    """The words of spaced scripts and the unbroken stretches of unspaced ones, and whether there are any of those."""
    if "'s" in folded or "’s" in folded:
        folded = _POSSESSIVE.sub("", folded)
    # Typeset punctuation is all that keeps most English from the quick way.
    for mark in "’‘“”–—•−":
        folded = folded.replace(mark, " ")
    if not folded.isascii():
        if UNSPACED.search(folded):
            return _RUN.findall(folded), True
        folded = _OTHER_BREAK.sub(" ", folded)
    return folded.encode().translate(_ASCII_BREAKS).decode().split(), False


def segment(stretches: list[str]) -> list[str]:
    # Without the HMM an unknown name is cut the same way in every context, so a query finds it.
    cut, joined = chinese.segmenter().cut, " ".join(stretches)
    if _SPACED_NOT_ASCII.search(joined):  # the segmenter would cut these words into letters
        return [word for run in stretches for word in (cut(run, False) if UNSPACED.match(run) else [run])]
    return " ".join(cut(joined, False)).split()


def line_of(stretches: list[str]) -> str:
    """Terms between spaces, with unspaced scripts left uncut."""
    return " ".join([run if run >= _FIRST_UNSPACED else term(run) for run in stretches])


@lru_cache(maxsize=200_000)
def other_terms(word: str) -> tuple[str, ...]:
    """What a word is also indexed under: its less likely lemmas, or its sub-words."""
    if len(word) > LONGEST_WORD:
        return ()
    if is_cyrillic(word):
        return russian.lemmas(word)[1:]
    return chinese.sub_words(word) if UNSPACED.match(word) else ()
