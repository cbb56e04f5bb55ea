"""Density cutting: thinning the training texts where they crowd, so that a crowded class does not outvote others.

A text's neighbourhood is the other texts within ε of it. It is dense if over MinPts of them are of its own class.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from lessontag.tagging.features import Array

# More texts than this are cut a region at a time, so that time grows with their number and memory does not.
REGION = 5000
_BLOCK = 500
_ROUNDING = 1e-6


def kept_rows(vectors: csr_array, classes: Array, min_points: int, voters: int) -> Array:
    """The rows that are left. `vectors` are of unit length, and ε is the mean distance to the `voters`-th neighbour."""
    # Texts with the same heaviest term are the likeliest neighbours.
    order = np.argsort(vectors.argmax(axis=1), kind="stable")
    regions = [np.sort(rows) for rows in np.array_split(order, -(-len(order) // REGION))]
    least = float(np.concatenate([_reach(vectors[rows], voters) for rows in regions]).mean())
    kept = [rows[thin(_near(vectors[rows], least), classes[rows], min_points)] for rows in regions]
    return np.sort(np.concatenate(kept))


def thin(near: Array, classes: Array, min_points: int) -> Array:
    """Which texts to keep, given for each pair whether they are neighbours. The densest are visited first."""
    kept = np.ones(len(classes), bool)
    density = np.array([np.count_nonzero(row & (classes == own)) for row, own in zip(near, classes, strict=True)])
    for text in np.argsort(-density, kind="stable"):
        if not kept[text]:
            continue
        around = np.flatnonzero(near[text] & kept)
        strangers = around[classes[around] != classes[text]]
        # At a boundary, the dense texts of other classes go. Inside a class, dense neighbours go while it is dense.
        candidates = strangers if len(strangers) else around
        for other in candidates[np.argsort(-density[candidates], kind="stable")]:
            if not len(strangers) and density[text] <= min_points:
                break
            if density[other] > min_points:
                kept[other] = False
                density -= near[other] & (classes == classes[other])
    return kept


def _reach(vectors: csr_array, rank: int) -> Array:
    """Each text's cosine with the neighbour of that rank."""
    rank = min(rank, vectors.shape[0] - 1)  # the text itself has rank 0
    return np.concatenate([-np.partition(-block, rank)[:, rank] for block in _cosines(vectors)])


def _near(vectors: csr_array, least: float) -> Array:
    near = np.concatenate([block > max(least - _ROUNDING, 0) for block in _cosines(vectors)])
    np.fill_diagonal(near, False)
    return near


def _cosines(vectors: csr_array) -> Iterator[Array]:
    for start in range(0, vectors.shape[0], _BLOCK):
        yield np.ascontiguousarray((vectors @ vectors[start : start + _BLOCK].toarray().T).T)
