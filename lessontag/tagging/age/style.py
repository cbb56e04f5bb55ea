"""Measures of how a text is written that do not grow with its length."""

import math
import re

from lessontag.language.analysis import Analysis

_SENTENCE = re.compile(r"[^.!?。;\n]{4,}")
_SAMPLE_CHARACTERS, _SAMPLE_WORDS, _STRETCHES = 1200, 100, 4
_VARIETY_WINDOW = 30
# Bookish morphology: abstract nouns and participles, and the function words of written Chinese.
_BOOKISH = {
    "zh": tuple("之其于则所而"),
    "ru": ("ени", "ост", "ющ", "вш", "нн"),
    "en": ("tion", "ment", "ity", "ical", "ous"),
}


def style(analysis: Analysis) -> list[float]:
    """Sentence length, word length, variety of words, punctuation and morphology, from all through the text."""
    text = analysis.folded
    if len(text) > _SAMPLE_CHARACTERS:
        step, size = len(text) // _STRETCHES, _SAMPLE_CHARACTERS // _STRETCHES
        text = "\n".join([text[start : start + size] for start in range(0, _STRETCHES * step, step)])
    sentences = list(map(len, _SENTENCE.findall(text))) or [4]
    terms, words = analysis.terms, analysis.words
    sample = words[:: max(1, len(words) // _SAMPLE_WORDS)]
    step = max(_VARIETY_WINDOW, len(terms) // _STRETCHES)
    windows = [terms[start : start + _VARIETY_WINDOW] for start in range(0, max(1, len(terms) - _VARIETY_WINDOW), step)]
    return [
        math.log(sum(sentences) / len(sentences)),
        math.log(math.hypot(*sentences) ** 2 / sum(sentences)),  # the sentence that the average word is in
        min(len("".join(sample)) / max(1, len(sample)), 12),
        sum([len(set(window)) / max(1, len(window)) for window in windows]) / len(windows),
        min((text.count(",") + text.count("、")) / len(sentences), 5),
        min((text.count("!") + text.count("?")) / len(sentences), 1),
        min(100 * sum(map(text.count, _BOOKISH.get(analysis.language or "", ()))) / (len(text) + 50), 5),
    ]
