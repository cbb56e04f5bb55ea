"""The 18 named measures of style that the age methods read. None of them grows with the text's length."""

import re
from collections import Counter
from functools import cache
from statistics import fmean, pstdev

from lessontag.language.analysis import Analysis
from lessontag.language.identification import SUPPORTED
from lessontag.language.terms import runs, segment
from lessontag.language.word_classes import word_class
from lessontag.tagging.features import Vocabulary
from lessontag.tagging.modelfile import SHIPPED, load_models

# Each feature, and how a teacher is told of a low and of a high value.
FEATURES = {
    "sentence_length": ("short sentences", "long sentences"),
    "sentence_spread": ("sentences of even length", "sentences of varied length"),
    "commas": ("few commas", "many commas"),
    "word_length": ("short words", "long words"),
    "long_words": ("few very long words", "many very long words"),
    "word_rarity": ("familiar vocabulary", "unfamiliar vocabulary"),
    "common_words": ("few common words", "many common words"),
    "rare_words": ("few rare words", "many rare words"),
    "nouns": ("few nouns", "many nouns"),
    "verbs": ("few verbs", "many verbs"),
    "adjectives": ("few adjectives", "many adjectives"),
    "adverbs": ("few adverbs", "many adverbs"),
    "pronouns": ("few pronouns", "many pronouns"),
    "function_words": ("few function words", "many function words"),
    "variety": ("repeated words", "varied words"),
    "dialogue": ("little dialogue", "much dialogue"),
    "questions": ("few questions", "many questions"),
    "exclamations": ("few exclamations", "many exclamations"),
}

# A full stop inside a number or an abbreviation (3.5, e.g) ends nothing.
_SENTENCE = re.compile(r"(?:[^.!?。\n]|\.(?=[a-zа-я0-9]))+[.!?。]*")
_SPEECH = re.compile(r'^[ \t]*[—–].*|^[ \t]*- .*[!?].*|“[^“”\n]*”|«[^«»\n]*»|「[^「」\n]*」|"[^"\n]*"', re.MULTILINE)
_LONG_WORD = {"zh": 3, "ru": 9}  # characters; 7 in other languages
# On the scale 1 + ln(texts / texts with the word): in over 1 text of 20, and in under 1 of 1,000.
_COMMON, _RARE, _UNKNOWN = 4.0, 7.9, 10.0
_WINDOW = 50
_MOST_CHARACTERS, _STRETCHES = 40_000, 8


def age_features(analysis: Analysis) -> dict[str, float]:
    """Every name of `FEATURES`, in that order; all 0 for a text with no words."""
    if not analysis.words:
        return dict.fromkeys(FEATURES, 0.0)
    text, language = _sample(analysis.folded), analysis.language or ""
    sentences = [(sentence, size) for sentence in _SENTENCE.findall(text) if (size := _words_in(sentence))]
    sizes = [size for _, size in sentences] or [1]
    words, total = Counter(analysis.words), len(analysis.words)
    classes: Counter[str] = Counter()
    for word, count in words.items():
        classes[word_class(word)] += count
    rarities = _rarities(analysis)
    rated = rarities.total() or 1
    return {
        "sentence_length": fmean(sizes),
        "sentence_spread": pstdev(sizes),
        "commas": (text.count(",") + text.count("、")) / len(sizes),
        "word_length": sum(len(word) * count for word, count in words.items()) / total,
        "long_words": sum(count for word, count in words.items() if len(word) >= _LONG_WORD.get(language, 7)) / total,
        "word_rarity": sum(rarity * count for rarity, count in rarities.items()) / rated,
        "common_words": sum(count for rarity, count in rarities.items() if rarity < _COMMON) / rated,
        "rare_words": sum(count for rarity, count in rarities.items() if rarity > _RARE) / rated,
        **{f"{name}s": classes[name] / total for name in ("noun", "verb", "adjective", "adverb", "pronoun")},
        "function_words": classes["function"] / total,
        "variety": _variety(analysis.terms),
        "dialogue": sum(map(len, _SPEECH.findall(text))) / len(text),
        "questions": sum("?" in sentence for sentence, _ in sentences) / len(sizes),
        "exclamations": sum("!" in sentence for sentence, _ in sentences) / len(sizes),
    }


def _sample(text: str) -> str:
    """A book's sentences are measured in stretches from all through it."""
    if len(text) <= _MOST_CHARACTERS:
        return text
    starts = range(0, len(text) - _STRETCHES, len(text) // _STRETCHES)
    return "\n".join(text[start : start + _MOST_CHARACTERS // _STRETCHES] for start in starts)


def _words_in(sentence: str) -> int:
    stretches, is_unspaced = runs(sentence)
    return len(segment(stretches) if is_unspaced else stretches)


@cache
def _vocabulary(language: str) -> Vocabulary:
    return load_models(SHIPPED / f"{language}.npz").vocabulary


def _rarities(analysis: Analysis) -> Counter[float]:
    """How many of the words have each rarity, which is their IDF in the texts that the shipped models learnt from."""
    found: Counter[float] = Counter()
    if analysis.language in SUPPORTED:
        vocabulary = _vocabulary(analysis.language)
        for name, count in analysis.counts.items():
            if not name.isdigit():
                found[vocabulary.idf_of(name, _UNKNOWN)] += count
    return found


def _variety(terms: list[str]) -> float:
    """Different terms over terms, in windows of one size, since a longer text repeats more."""
    windows = [terms[start : start + _WINDOW] for start in range(0, max(1, len(terms) - _WINDOW + 1), _WINDOW // 2)]
    return fmean(len(set(window)) / len(window) for window in windows)
