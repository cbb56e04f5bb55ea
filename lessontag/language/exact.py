"""A phrase or a word as a pattern to check against stored text, which the index cannot do: it has no order or case.

Python and Postgres read these patterns alike, since they spell out every class and leave nothing to a locale.
"""

import re

from lessontag.language.folding import fold
from lessontag.language.query import typed_words
from lessontag.language.terms import UNSPACED, is_cyrillic, other_terms, term

_LETTER = "[0-9A-Za-zÀ-ÖØ-öø-ɏΑ-ωЀ-ԯ]"
_SPACE = "[ \t\n\u00a0\u2000-\u200a\u202f\u3000]"
# What a keyboard gives, and what a word processor or a typesetter makes of it.
_ALIKE = ("'’‘", '"“”«»„', "-–—−", "её", "ЕЁ", ",，", "?？", "!！", ":：", ";；", "(（", ")）")
_SPECIAL = re.compile(r"([!-/:-@\[-`{-~])")
_SHORTEST_STEM = 3


def patterns(text: str, *, is_phrase: bool, match_case: bool) -> list[str]:
    """All must be found. A word on its own, in any case, is found by its stem, so that its ending may differ."""
    if is_phrase:
        return [_pattern(text, match_case)] if text.strip() else []
    if match_case:
        return [_pattern(word, match_case) for word in typed_words(text, every=True)]
    return [_pattern(_stem(word), match_case, is_whole=False) for word in typed_words(text)]


def _stem(word: str) -> str:
    folded = fold(word)
    if UNSPACED.match(word) or not folded.isalpha():
        return word
    stem = folded
    while not all(form.startswith(stem) for form in (term(folded), *other_terms(folded))):
        stem = stem[:-1]
    stem = stem.rstrip("аеиоуыэюяйь") if is_cyrillic(folded) else stem.removesuffix("y")
    return word[: max(len(stem), _SHORTEST_STEM)]


def _pattern(text: str, match_case: bool, *, is_whole: bool = True) -> str:
    text, pieces, before = text.strip(), [], ""
    for gap, character in re.findall(r"(\s*)(\S)", text):
        if before and (gap or UNSPACED.search(before + character)):
            # A line may break between any two Chinese characters, and the spaces round a sign are a matter of taste.
            is_needed = re.fullmatch(_LETTER * 2, before + character)
            pieces.append(f"{_SPACE}{'+' if is_needed else '*'}")
        pieces.append(_any_of(character, match_case))
        if not before and re.match(_LETTER, character):
            pieces.append(f"(?<!{_LETTER}.)")  # after the first letter, which is then looked for quickly
        before = character
    return "".join(pieces) + f"(?!{_LETTER})" * bool(is_whole and re.match(_LETTER, before))


def _any_of(character: str, match_case: bool) -> str:
    forms = set(next((alike for alike in _ALIKE if character in alike), character))
    if not match_case:
        forms |= {other for form in forms for other in (form.lower(), form.upper()) if len(other) == 1}
    return f"[{_SPECIAL.sub(r'\\\1', ''.join(sorted(forms)))}]"
