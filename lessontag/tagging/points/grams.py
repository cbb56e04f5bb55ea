"""Texts as vectors of hashed words, pairs, runs of characters and near topics, to compare a text with examples."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from lessontag.language.analysis import Analysis
from lessontag.tagging.features import Array
from lessontag.tagging.points.stems import stem_terms

# A key's top three bits give its kind. Each kind is scaled to its own share of a vector's squared length.
_WORD, _PAIR, _SHORT_RUN, _LONG_RUN, _STEM, _TOPIC = range(6)
_SHARES = np.array([0.21, 0.09, 0.16, 0.16, 0.22, 0.16])
_KIND_SHIFT = 29
# What is kept of a long text, so that 100,000 examples fit in memory.
_MOST_WORDS, _MOST_CHARACTERS, _MOST_OF_STEM = 500, 500, 60
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Grams:
    keys: Array
    """Sorted, and each once."""
    values: Array


def grams(analysis: Analysis, topics: tuple[Sequence[str], Array]) -> Grams:
    terms = analysis.terms
    if len(terms) > _MOST_WORDS:
        step = len(terms) // 10
        terms = [term for start in range(0, 10 * step, step) for term in terms[start : start + _MOST_WORDS // 10]]
    words = _hashes(terms)
    opening = _NUMBER.sub("0", " ".join(analysis.folded[:_MOST_CHARACTERS].split()))
    characters = np.frombuffer(opening.encode("utf-32-le"), np.uint32).astype(np.uint64)
    short, long = (1, 2) if analysis.language == "zh" else (4, 5)
    kinds = ((words, 1, _WORD), (words, 2, _PAIR), (characters, short, _SHORT_RUN), (characters, long, _LONG_RUN))
    stem = _hashes(stem_terms(analysis)[:_MOST_OF_STEM])
    runs = [_runs(*kind) for kind in (*kinds, (stem, 1, _STEM), (stem, 2, _STEM))]
    keys, counts = np.unique(np.concatenate(runs), return_counts=True)
    near, firsts = np.unique(_runs(_hashes(topics[0]), 1, _TOPIC), return_index=True)
    return Grams(
        np.concatenate([keys, near]), np.concatenate([1 + np.log(counts), topics[1][firsts]], dtype=np.float16)
    )


@dataclass(frozen=True)
class GramSpace:
    keys: Array
    idf: Array

    @classmethod
    def of(cls, texts: Sequence[Grams]) -> GramSpace:
        keys, found_in = np.unique(np.concatenate([text.keys for text in texts]), return_counts=True)
        return cls(keys, (1 + np.log((len(texts) + 1) / (found_in + 1))).astype(np.float32))

    def matrix(self, texts: Sequence[Grams]) -> Any:
        """A row for each text. What no example has still counts towards a row's length."""
        keys = np.concatenate([text.keys for text in texts])
        rows = np.repeat(np.arange(len(texts)), [len(text.keys) for text in texts])
        columns = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        known = self.keys[columns] == keys
        values = np.concatenate([text.values for text in texts], dtype=np.float32)
        values *= np.where(known, self.idf[columns], self.idf.max())
        kinds = keys >> _KIND_SHIFT
        slots = rows * len(_SHARES) + kinds
        values *= np.sqrt(_SHARES[kinds] / (1e-12 + np.bincount(slots, values * values)[slots]))
        starts = np.concatenate([[0], np.bincount(rows[known], minlength=len(texts)).cumsum()])
        return csr_matrix((values[known], columns[known], starts), shape=(len(texts), len(self.keys)))

    @property
    def is_word(self) -> Array:
        return np.asarray(self.keys >> _KIND_SHIFT == _WORD)

    def word_columns(self, terms: Sequence[str]) -> Array:
        """Each term's column, or -1."""
        keys = _runs(_hashes(terms), 1, _WORD)
        columns = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return np.where(self.keys[columns] == keys, columns, -1)


def _hashes(names: Sequence[str]) -> Array:
    return np.fromiter(map(zlib.crc32, map(str.encode, names)), np.uint64, len(names))


def _runs(codes: Array, length: int, kind: int) -> Array:
    """A key for each run of so many codes. Stored models depend on this mixing, so it must not change."""
    count = max(0, len(codes) - length + 1)
    mixed = np.full(count, length, np.uint64)
    for offset in range(length):
        mixed = (mixed + codes[offset : offset + count]) * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    return (mixed >> np.uint64(64 - _KIND_SHIFT)).astype(np.uint32) | np.uint32(kind << _KIND_SHIFT)
