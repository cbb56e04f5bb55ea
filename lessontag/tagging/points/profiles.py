"""How alike a text is to each point of a school's curriculum, when all that is known of a point is its row.

A question seldom names its point. So a point's profile holds, besides its own words, the terms of the built-in
topics whose names are nearest to its name.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, diags, vstack

from lessontag.language.analysis import Analysis, analyse
from lessontag.language.chinese import HAN
from lessontag.language.terms import FUNCTION_WORDS
from lessontag.tagging.features import Array, Vocabulary
from lessontag.tagging.knowledge_base import Topic
from lessontag.tagging.points.index import PointIndex

_CHARACTER = re.compile(f"[{HAN}]")
_MARK = "#"  # keeps a character apart from the word that it can be
# Inverse document frequencies for what the shipped vocabulary lacks.
_UNKNOWN_IDF, _CHARACTER_IDF = 8.0, 3.6
_PARENT, _BORROWED, _NOT_A_LEAF = 0.25, 1.5, 0.6
_LENDERS = 2
_ROWS_AT_ONCE = 1000


class Profiles:
    def __init__(self, index: PointIndex, vocabulary: Vocabulary, topics: Sequence[Topic]) -> None:
        self._vocabulary, self._columns = vocabulary, dict[str, int]()
        curriculum, points = index.curriculum, index.points
        # A row for each name and alias: a text needs to be like only one of them.
        names = [(point, name) for point in points for name in (point.name, *point.aliases)]
        self._starts = np.cumsum([0, *(1 + len(point.aliases) for point in points[:-1])])
        self._scales = np.array([1 if curriculum.is_leaf(point) else _NOT_A_LEAF for point in points])
        own, parents, terms, titles, lent = self._matrices(
            [name for _, name in names],
            [curriculum.by_id[point.parent_id].name if point.parent_id else "" for point, _ in names],
            [" , ".join(point.terms) for point, _ in names],
            [" , ".join(topic.phrases[:3]) for topic in topics],
            [" , ".join(topic.phrases) for topic in topics],
        )
        placed = own + _PARENT * parents
        borrowed = _borrow(_unit(placed), 0.6 * titles + 0.4 * lent, lent)
        self._by_feature = _unit(placed + terms + _BORROWED * borrowed).T.tocsr()

    def likeness(self, analysis: Analysis) -> tuple[Array, dict[str, float]]:
        """Each point's cosine with the text, half by its best part and half by all, and the text's features."""
        parts = self._weighed(analysis)
        cosines = []
        for part in parts:
            known = [name for name in part if name in self._columns]
            values = np.array([part[name] for name in known]) / (math.hypot(*part.values()) or 1)
            rows = self._by_feature[[self._columns[name] for name in known]]
            cosines.append(np.maximum.reduceat(rows.T @ values, self._starts))
        features = {name: value for part in parts for name, value in part.items() if name in self._columns}
        return self._scales * (np.max(cosines, 0) + np.mean(cosines, 0)) / 2, features

    def shared_words(self, places: Sequence[int], features: Mapping[str, float]) -> list[list[str]]:
        """For each point, the text's words that add most to its likeness."""
        words = [name for name in features if not name.startswith(_MARK)]
        rows = self._by_feature[[self._columns[name] for name in words]][:, self._starts[list(places)]].toarray()
        shares = rows.T * [features[name] for name in words]
        return [[words[at] for at in np.argsort(-row)[:8] if row[at] > 0] for row in shares]

    def _weighed(self, analysis: Analysis) -> list[dict[str, float]]:
        def weigh(counts: Mapping[str, int]) -> dict[str, float]:
            weights = {
                name: (1 + math.log(count)) * self._vocabulary.idf_of(name, _UNKNOWN_IDF)
                for name, count in counts.items()
                if name not in FUNCTION_WORDS and not name.isdigit() and name[0] != _MARK
            }
            return weights | {_MARK + each: _CHARACTER_IDF for each in _CHARACTER.findall("".join(counts))}

        return [weigh(counts) for counts in self._vocabulary.counting.parts(analysis)]

    def _matrices(self, *groups: Iterable[str]) -> list[Any]:
        """A matrix of unit rows for each group of texts, all over the same columns."""
        seen: dict[str, Counter[str]] = {}
        built = []
        for texts in groups:
            values: list[float] = []
            columns: list[int] = []
            starts = [0]
            for text in texts:
                if text not in seen:
                    seen[text] = sum(map(Counter, self._weighed(analyse(text))), Counter())
                values += seen[text].values()
                columns += [self._columns.setdefault(name, len(self._columns)) for name in seen[text]]
                starts.append(len(values))
            built.append((values, columns, starts))
        return [_unit(csr_matrix(parts, shape=(len(parts[2]) - 1, len(self._columns)), dtype=float)) for parts in built]


def _borrow(names: Any, topic_names: Any, topic_terms: Any) -> Any:
    """For each name, its nearest topics' terms, counting for more the nearer they are."""
    blocks = []
    for start in range(0, names.shape[0], _ROWS_AT_ONCE):
        nearness = (names[start : start + _ROWS_AT_ONCE] @ topic_names.T).toarray()
        nearness[nearness < np.partition(nearness, -_LENDERS, axis=1)[:, [-_LENDERS]]] = 0
        blocks.append(diags(np.sqrt(nearness.max(1))) @ _unit(csr_matrix(nearness**2) @ topic_terms))
    return vstack(blocks)


def _unit(matrix: Any) -> Any:
    lengths = np.sqrt(np.asarray(matrix.multiply(matrix).sum(1)).ravel())
    return (diags(1 / np.maximum(lengths, 1e-9)) @ matrix).tocsr()
