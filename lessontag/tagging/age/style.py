"""Measures of how a text is written that do not grow with its length."""

import math
import re

from lessontag.language.analysis import Analysis

_SENTENCE = re.compile(r"[^.!?。;\n]{4,}")
_SAMPLE_CHARACTERS, _SAMPLE_WORDS, _STRETCHES = 3000, 240, 8
_VARIETY_WINDOW = 30


def style(analysis: Analysis) -> list[float]:
    text = analysis.folded
    if len(text) > _SAMPLE_CHARACTERS:
        step, size = len(text) // _STRETCHES, _SAMPLE_CHARACTERS // _STRETCHES
        text = "\n".join(text[start : start + size] for start in range(0, _STRETCHES * step, step))
    sentences = list(map(len, _SENTENCE.findall(text))) or [4]
    terms, words = analysis.terms, analysis.words
    lengths = list(map(len, words[:: max(1, len(words) // _SAMPLE_WORDS)])) or [1]
    step = max(_VARIETY_WINDOW, len(terms) // _STRETCHES)
    windows = [terms[start : start + _VARIETY_WINDOW] for start in range(0, max(1, len(terms) - _VARIETY_WINDOW), step)]
    return [
        math.log(sum(sentences) / len(sentences)),
        math.log(sum(length * length for length in sentences) / sum(sentences)),
        min(sum(lengths) / len(lengths), 12),
        sum(length >= 9 for length in lengths) / len(lengths),
        sum(len(set(window)) / max(1, len(window)) for window in windows) / len(windows),
        min((text.count(",") + text.count("、")) / len(sentences), 5),
        min((text.count("!") + text.count("?")) / len(sentences), 1),
    ]
