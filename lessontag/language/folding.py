"""Folding: one spelling for the forms of a character that readers take as the same."""

import re
import unicodedata

from lessontag.language import chinese

# Soft hyphens, zero-width marks, and the stress marks of Russian primers.
_INVISIBLE = re.compile("[\u00ad\u0300\u0301\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]")
_USUAL_MARKS = [(mark, unicodedata.normalize("NFKC", mark)) for mark in "，：；（）？！．…\u3000\u00a0"]


def fold(text: str) -> str:
    """Fold width, case, ё, radical look-alikes and traditional characters."""
    if text.isascii():
        return text.lower()
    text = _INVISIBLE.sub("", _compatible(text).casefold()).replace("ё", "е")
    return chinese.simplify(text) if chinese.IDEOGRAPH.search(text) else text


def _compatible(text: str) -> str:
    # One full-width comma sends NFKC down its slow path for the whole text, so the usual marks are done first.
    for wide, narrow in _USUAL_MARKS:
        text = text.replace(wide, narrow)
    return unicodedata.normalize("NFKC", text)


def fold_with_offsets(text: str) -> tuple[str, list[int]]:
    """Fold a short text, and give for each folded character (and the end) its place in the original."""
    offsets = [place for place, character in enumerate(text) for _ in fold(character)]
    folded = fold(text)
    # Composition can merge two characters into one; a highlight may then be off by one, never out of range.
    offsets += [len(text)] * (len(folded) + 1 - len(offsets))
    return folded, offsets
