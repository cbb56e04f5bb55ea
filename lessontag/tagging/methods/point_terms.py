"""The points paper's preprocessing, and its choice of terms for each point."""

import numpy as np
from scipy.sparse import csr_array

from lessontag.language.analysis import Analysis
from lessontag.language.terms import term
from lessontag.language.word_classes import word_class
from lessontag.tagging.features import Array

LEAST_TERMS, MOST_TERMS = 30, 500
_DROPPED = ("function", "pronoun", "adjective")


def content_terms(analysis: Analysis) -> dict[str, int]:
    """The paper's matrix says only whether a term is in a question, so each counts 1."""
    return {term(word): 1 for word in dict.fromkeys(analysis.words) if word_class(word) not in _DROPPED}


def bank_idf(held: csr_array) -> Array:
    """Equation 2: log(questions / (questions with the term + 1))."""
    return np.asarray(np.log(held.shape[0] / (held.sum(axis=0) + 1)))


def ranked_terms(questions: csr_array, idf: Array) -> tuple[Array, Array]:
    """The terms of one point's questions, best first, and their TF-IDF. TF is the share of them that hold it."""
    ids, holding = np.unique(questions.indices, return_counts=True)
    scores = holding / questions.shape[0] * idf[ids]
    order = np.argsort(-scores, kind="stable")
    return ids[order], scores[order]


def covering_terms(questions: csr_array, idf: Array, least: int = LEAST_TERMS) -> Array:
    """The best terms, down to where every question of the point holds one of them."""
    ids = ranked_terms(questions, idf)[0][:MOST_TERMS]
    if not len(ids):
        return ids
    ranked = questions[:, ids]
    firsts = np.minimum.reduceat(ranked.indices, ranked.indptr[:-1][np.diff(ranked.indptr) > 0])
    return ids[: max(firsts.max() + 1, least)]
