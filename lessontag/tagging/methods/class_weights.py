"""The subject paper's choice and weighting of terms. `counts` has a row for each text and a column for each term."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from lessontag.tagging.features import Array
from lessontag.tagging.methods.term_matrix import presence

Reading = Callable[[Array], Array]
"""What MF, a variance, multiplies a weight by."""


def evenness(variance: Array) -> Array:
    """What the prose asks for: an evenly spread term weighs more."""
    return 1 / (1 + variance)


def as_printed(variance: Array) -> Array:
    return variance


def chi_square(counts: csr_array, inside: Array) -> Array:
    """Of each term's presence against being in a class; 0 for a term that is no commoner there than elsewhere."""
    held, texts, members = presence(counts), len(inside), int(inside.sum())
    both, holding = inside.astype(float) @ held, np.ones(texts) @ held
    # N (AD - BC)² over the four margins, where AD - BC = A N - members × holding.
    excess = np.maximum(both * texts - members * holding, 0)
    return _share(texts * excess**2, holding * (texts - holding) * members * (texts - members))


def best_terms(counts: csr_array, classes: Array, most: int) -> Array:
    """The classes take turns to choose by chi-square, so that one with a strong vocabulary does not take all."""
    turns = np.full(counts.shape[1], np.inf)
    for each in np.unique(classes):
        scores = chi_square(counts, classes == each)
        best = np.argsort(-scores, kind="stable")[: min(most, np.count_nonzero(scores))]
        turns[best] = np.minimum(turns[best], np.arange(len(best)))
    return np.argsort(turns, kind="stable")[: min(most, np.isfinite(turns).sum())]


def idf(counts: csr_array) -> Array:
    """Formula 3: log(N / Nk)."""
    return np.asarray(np.log(counts.shape[0] / np.maximum(presence(counts).sum(axis=0), 1)))


def class_factors(counts: csr_array, members: Array) -> tuple[Array, Array, Array]:
    """Formulas 5 to 7 for the class whose rows are `members`: TD, CD and MF."""
    inside = counts[members].astype(float)
    occurrences, holding = inside.sum(axis=0), presence(inside).sum(axis=0)
    variance = _share(inside.power(2).sum(axis=0), holding) - _share(occurrences, holding) ** 2
    return _share(occurrences, counts.sum(axis=0)), holding / max(1, len(members)), np.maximum(variance, 0)


def class_weights(counts: csr_array, classes: Array, count: int, reading: Reading | None) -> Array:
    """Formula 8 without TF, a row for each class: IDF × TD × CD × MF as read, or IDF alone with no reading."""
    weights = np.tile(idf(counts), (count, 1))
    if reading:
        for each in range(count):
            share, cover, variance = class_factors(counts, np.flatnonzero(classes == each))
            weights[each] *= share * cover * reading(variance)
    return weights


def _share(part: Array, whole: Array) -> Array:
    return np.asarray(np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0))
