"""Which language a text is written for."""

import re
from functools import cache
from typing import Any

from lessontag.language import chinese, english, russian

SUPPORTED = ("zh", "ru", "en")

_SAMPLE_WORDS = 160
_HAN = re.compile(f"[{chinese.HAN}]")
_KANA = re.compile("[\u3041-\u30fa]")
_FOREIGN_LETTER = re.compile("[\u00df-\u024f\u0530-\u1dff\u3041-\u30fa\uac00-\ud7af]")
_LEAST_TO_JUDGE = 3
_TEX = frozenset("frac dfrac sqrt mathrm mathbf left right quad cdot times text alpha beta gamma delta theta".split())
_NOT_RUSSIAN = re.compile("[\u0450-\u052f]")
# English function words that are not also common in a neighbouring language.
_ONLY_ENGLISH = english.FUNCTION_WORDS - set(
    "a an in on at for to as is was i he we me no do so her had all will of".split()
)
# An English lesson explained in Chinese or Russian can be nine parts English.
_EXPLAINING_SHARE = 0.08


@cache
def identifier() -> Any:
    """py3langid takes half a second and 100 MB to load, so it judges only the doubtful texts."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def identify(words: list[str]) -> str:
    """An ISO 639 code for folded words. A text too short to tell is given its script's supported language."""
    # Eight stretches from all through the text, so that a foreign abstract does not decide.
    if len(words) > _SAMPLE_WORDS:
        step, size = len(words) // 8, _SAMPLE_WORDS // 8
        words = [word for start in range(0, 8 * step, step) for word in words[start : start + size]]
    sample = [word for word in words if word.isalpha() and word not in _TEX]
    joined = " ".join(sample)
    if not joined.isascii():
        han = [word for word in sample if "\u3400" <= word < "\ua000"]
        cyrillic = [word for word in sample if "\u0400" <= word < "\u0530"]
        if len(_KANA.findall(joined)) > max(len(han) / 2, len(sample) / 5):
            return "ja"
        if max(len(han), len(cyrillic)) > _EXPLAINING_SHARE * len(sample):
            return "zh" if len(han) >= 2 * len(cyrillic) else _cyrillic_language(cyrillic)
    if sum(map(_ONLY_ENGLISH.__contains__, sample)) >= 0.08 * len(sample):
        return "en"
    # Short words are mostly algebra, and a few long ones are names: neither shows a language.
    if len({word for word in sample if len(word) > 3}) < _LEAST_TO_JUDGE and not _FOREIGN_LETTER.search(joined):
        return "zh" if _HAN.search(joined) else "en"
    return _judge(joined, "en")


def _cyrillic_language(words: list[str]) -> str:
    joined = " ".join(words)
    if not _NOT_RUSSIAN.search(joined) and sum(map(russian.is_known, words)) >= 0.85 * len(words):
        return "ru"
    return _judge(joined, "ru")


def _judge(text: str, presumed: str) -> str:
    """The likeliest language, if it is far likelier than the presumed one."""
    ranked = identifier().rank(text)
    language, probability = ranked[0]
    is_language = language != "zxx"  # py3langid's code for formulas and program text
    return str(language) if is_language and probability > 10 * dict(ranked)[presumed] else presumed
