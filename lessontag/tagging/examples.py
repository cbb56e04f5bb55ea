"""Training examples: gathering, weighing and splitting them."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from lessontag.ages import ADULT, AgeRange
from lessontag.language.analysis import Analysis, analyse, phrase_key
from lessontag.language.terms import UNSPACED
from lessontag.tagging.features import Array, Counting, Vector, Vocabulary
from lessontag.tagging.knowledge_base import Topic
from lessontag.tagging.records import Record

TOPICS, WRITTEN = "topics", "written"

_MOST_ALIKE = 600  # texts of one source, subject and age
_PHRASES_A_TEXT = 12
_LEAST_TEXTS = 3  # for a feature that no written material has
_FOLDS = 4
# Written material spans every subject and age, where a corpus's habits can pass for either.
_SOURCE_BOOST = {TOPICS: 2.0, WRITTEN: 4.0}
# Written texts resemble each other, so they flatter a model. They calibrate it mainly where no corpus can.
_CALIBRATION_BOOST = {TOPICS: 0.0, WRITTEN: 0.3}
_AUDIENCE_AGES = {"adult": AgeRange(ADULT, None), "children": AgeRange(6, 13)}


@dataclass(frozen=True)
class Example:
    analysis: Analysis
    source: str
    subject: str | None
    ages: AgeRange | None


@dataclass(frozen=True)
class Examples:
    items: Sequence[Example]
    vectors: Sequence[Vector]
    vocabulary: Vocabulary

    def take(self, places: Sequence[int]) -> Examples:
        return Examples([self.items[p] for p in places], [self.vectors[p] for p in places], self.vocabulary)

    def where(self, wanted: Callable[[Example], bool]) -> Examples:
        return self.take([place for place, example in enumerate(self.items) if wanted(example)])

    def matrix(self) -> csr_matrix:
        return as_matrix(self.vectors, len(self.vocabulary.names))

    def balance(self, label: Callable[[Example], Hashable]) -> Array:
        return balance(self.items, label)

    def calibration_weights(self, label: Callable[[Example], Hashable]) -> Array:
        return balance(self.items, label, _CALIBRATION_BOOST)

    def folds(self) -> Iterator[tuple[Examples, list[int]]]:
        """Training examples, and the places of those held out. A corpus is held out whole; topics never are."""
        corpora = Counter(example.source for example in self.items if example.source not in _SOURCE_BOOST)
        fold_of = {source: rank % _FOLDS for rank, (source, _) in enumerate(corpora.most_common())} | {TOPICS: -1}
        folds = [fold_of.get(example.source, place % _FOLDS) for place, example in enumerate(self.items)]
        for held in range(_FOLDS):
            kept = [place for place, fold in enumerate(folds) if fold != held]
            yield self.take(kept), [place for place, fold in enumerate(folds) if fold == held]


def as_matrix(vectors: Sequence[Vector], features: int) -> csr_matrix:
    starts = np.cumsum([0, *(len(vector.ids) for vector in vectors)])
    parts = (np.concatenate([v.values for v in vectors]), np.concatenate([v.ids for v in vectors]), starts)
    matrix = csr_matrix(parts, shape=(len(vectors), features), dtype=np.float64)
    matrix.sum_duplicates()
    return matrix


def balance(
    items: Sequence[Example], label: Callable[[Example], Hashable], boost: Mapping[str, float] = _SOURCE_BOOST
) -> Array:
    """Every label weighs the same, and within it a source weighs as the square root of its size."""
    labels = [label(example) for example in items]
    sizes = Counter(zip((example.source for example in items), labels, strict=True))
    raw = [boost.get(e.source, 1) / sizes[e.source, found] ** 0.5 for e, found in zip(items, labels, strict=True)]
    totals: defaultdict[Hashable, float] = defaultdict(float)
    for found, weight in zip(labels, raw, strict=True):
        totals[found] += weight
    weights = np.array([weight / totals[found] for found, weight in zip(labels, raw, strict=True)])
    weights /= weights.mean()
    return weights


def gather(corpus: Sequence[Record], written: Sequence[Record], topics: Sequence[Topic]) -> Examples:
    items = [_example(record, record.source or "corpus") for record in _thinned(corpus)]
    items += [_example(record, WRITTEN) for record in written]
    for topic in topics:
        count = max(1, len(topic.phrases) // _PHRASES_A_TEXT)
        texts = (" , ".join(topic.phrases[start::count]) for start in range(count))
        items += [Example(analyse(text), TOPICS, topic.subject, topic.ages) for text in texts]
    keys = {phrase_key(phrase) for topic in topics for phrase in topic.phrases}
    counting = Counting(sorted(key for key in keys if _needs_matching(key.strip())))
    parts = [(example, part) for example in items for part in counting.parts(example.analysis)]
    items = [example for example, _ in parts]
    vocabulary = _vocabulary(items, [counts for _, counts in parts], counting)
    return Examples(items, [vocabulary.vector(counts) for _, counts in parts], vocabulary)


def _needs_matching(key: str) -> bool:
    """A single word of a spaced script is a term already."""
    return " " in key or (len(key) > 1 and bool(UNSPACED.search(key)))


def _example(record: Record, source: str) -> Example:
    ages = record.ages or _AUDIENCE_AGES.get(record.audience or "")
    return Example(record.context.analyse(record.text), source, record.subject, ages)


def _thinned(corpus: Sequence[Record]) -> list[Record]:
    groups = defaultdict(list)
    for record in corpus:
        groups[record.source, record.subject, record.ages].append(record)
    chooser = random.Random(0)
    return [record for group in groups.values() for record in chooser.sample(group, min(len(group), _MOST_ALIKE))]


def _vocabulary(items: Sequence[Example], counts: Sequence[dict[str, int]], counting: Counting) -> Vocabulary:
    weights = balance(items, lambda example: example.subject)
    texts: Counter[str] = Counter()
    mass: defaultdict[str, float] = defaultdict(float)
    for example, found, weight in zip(items, counts, weights.tolist(), strict=True):
        for name in found:
            texts[name] += _LEAST_TEXTS if example.source in _SOURCE_BOOST else 1
            mass[name] += weight
    names = sorted(name for name, count in texts.items() if count >= _LEAST_TEXTS and not name.isdigit())
    idf = 1 + np.log((1 + weights.sum()) / (1 + np.array([mass[name] for name in names])))
    return Vocabulary(names, idf.astype(np.float32), counting)
