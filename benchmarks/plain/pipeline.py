"""jieba, pymorphy3 or a stemmer, then scikit-learn pipelines for subject, age band and points."""

import logging
import re
from collections import defaultdict
from functools import cache

import joblib

_WORD = re.compile(r"\w+")
_HAN = re.compile("[\u4e00-\u9fff]")
_CYRILLIC = re.compile("[а-яё]")
_POINTS = 3


def language_of(text):
    opening = text[:500].lower()
    return "zh" if _HAN.search(opening) else "ru" if _CYRILLIC.search(opening) else "en"


@cache
def tokeniser(language):
    """Only the language in use takes memory, as in Lessontag."""
    if language == "zh":
        import jieba

        jieba.setLogLevel(logging.WARNING)
        return lambda text: [word for word in jieba.cut(text) if word.isalnum()]
    if language == "ru":
        from pymorphy3 import MorphAnalyzer

        morphology = MorphAnalyzer()
        return lambda text: [morphology.parse(word)[0].normal_form for word in _WORD.findall(text)]
    from Stemmer import Stemmer

    stemmer = Stemmer("english")
    return lambda text: stemmer.stemWords(_WORD.findall(text))


def tokenised(text, language):
    return " ".join(tokeniser(language)(text.lower()))


class Pipeline:
    def __init__(self, folder):
        self._models = cache(lambda language: joblib.load(folder / f"{language}.joblib"))

    def tag(self, texts):
        """Each text's tokens and labels. A text is tokenised once for all three models."""
        results, places = [None] * len(texts), defaultdict(list)
        for place, text in enumerate(texts):
            places[language_of(text)].append(place)
        for language, chosen in places.items():
            subject, age, points = self._models(language)
            lines = [tokenised(texts[place], language) for place in chosen]
            best = points.classes_[points.decision_function(lines).argpartition(-_POINTS)[:, -_POINTS:]]
            labels = zip(subject.predict(lines).tolist(), age.predict(lines).tolist(), best.tolist(), strict=True)
            for place, line, found in zip(chosen, lines, labels, strict=True):
                results[place] = line, dict(zip(("subject", "age", "points"), found, strict=True))
        return results
