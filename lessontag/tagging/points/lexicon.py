"""A text's weighed words, and the built-in topics as vectors over them. One serves all of a language's curricula."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from lessontag.language.analysis import Analysis, analyse
from lessontag.language.chinese import HAN
from lessontag.language.terms import FUNCTION_WORDS
from lessontag.tagging.features import Array, Vocabulary
from lessontag.tagging.knowledge_base import Topic
from lessontag.tagging.points.stems import stem_terms

CHARACTER_MARK = "#"  # keeps a character apart from the word that it can be
_CHARACTER = re.compile(f"[{HAN}]")
# Inverse document frequencies for what the shipped vocabulary lacks.
_UNKNOWN_IDF, _CHARACTER_IDF = 8.0, 3.6
_NEAREST_TOPICS = 60
_OPTION = 0.55  # what a word counts for that only a question's options have

Weighed = Mapping[str, float]


class Lexicon:
    def __init__(self, vocabulary: Vocabulary, topics: Sequence[Topic]) -> None:
        self._vocabulary = vocabulary
        self.topic_names = [topic.phrases[0] for topic in topics]
        titles = [self.weigh_whole(" , ".join(topic.phrases[:3])) for topic in topics]
        terms = [self.weigh_whole(" , ".join(topic.phrases)) for topic in topics]
        self.columns = numbered([*titles, *terms], {})
        self.titles, self.terms = as_rows(titles, self.columns), as_rows(terms, self.columns)
        self._by_word = self.terms.T.tocsr()

    def weigh(self, analysis: Analysis) -> list[Weighed]:
        """The words and Chinese characters of each of the text's parts."""

        def weighed(counts: Mapping[str, int]) -> Weighed:
            weights = {
                name: (1 + math.log(count)) * self._vocabulary.idf_of(name, _UNKNOWN_IDF)
                for name, count in counts.items()
                if name not in FUNCTION_WORDS and not name.isdigit() and name[0] != CHARACTER_MARK
            }
            return weights | {CHARACTER_MARK + each: _CHARACTER_IDF for each in _CHARACTER.findall("".join(counts))}

        parts, stem = list(map(weighed, self._vocabulary.counting.parts(analysis))), stem_terms(analysis)
        if len(stem) == len(analysis.terms):
            return parts
        asked = f"{' '.join(stem)}|{''.join(stem)}"
        return [
            {name: value if name.lstrip(CHARACTER_MARK) in asked else _OPTION * value for name, value in part.items()}
            for part in parts
        ]

    def weigh_whole(self, text: str) -> Weighed:
        parts = self.weigh(analyse(text))
        return parts[0] if len(parts) == 1 else sum(map(Counter, parts), Counter())

    def nearest_topics(self, texts: Sequence[Sequence[Weighed]]) -> list[tuple[list[str], Array]]:
        """Each text's nearest topics and their lead over the rest. They make texts alike that share no words."""
        nearness = (as_rows([parts[len(parts) // 2] for parts in texts], self.columns) @ self._by_word).toarray()
        nearest = np.argpartition(-nearness, _NEAREST_TOPICS, axis=1)[:, : _NEAREST_TOPICS + 1]
        values = np.take_along_axis(nearness, nearest, 1)
        leads = values[:, :-1] - values[:, -1:]
        return [
            ([self.topic_names[topic] for topic in topics[:-1][lead > 0].tolist()], lead[lead > 0])
            for topics, lead in zip(nearest, leads, strict=True)
        ]


def numbered(texts: Iterable[Weighed], columns: Mapping[str, int]) -> dict[str, int]:
    """The columns, and after them one for each new word of the texts."""
    wider = dict(columns)
    for text in texts:
        for name in text:
            wider.setdefault(name, len(wider))
    return wider


def as_rows(texts: Sequence[Weighed], columns: Mapping[str, int]) -> Any:
    """Each row has unit length, counting the words that have no column."""
    values: list[float] = []
    places: list[int] = []
    starts = [0]
    for text in texts:
        known, length = [name for name in text if name in columns], math.hypot(*text.values())
        values += [text[name] / length for name in known]
        places += map(columns.__getitem__, known)
        starts.append(len(values))
    return csr_matrix((values, places, starts), shape=(len(texts), len(columns)), dtype=np.float32)
