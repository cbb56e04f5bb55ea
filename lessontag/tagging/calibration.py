"""Turning a model's signs of doubt into the chance that its answer is right."""

import math
from collections.abc import Sequence

import numpy as np

from lessontag.tagging.features import Array

LEAST_EVIDENCE = 2  # a label that rests on one word is never applied


def chance(weights: Array, signs: Sequence[float]) -> float:
    """A logistic model; the last weight is its intercept."""
    return 1 / (1 + math.exp(-max(float(weights[:-1] @ signs + weights[-1]), -30)))


def fit_chance(signs: Sequence[Sequence[float]], right: Sequence[bool], weights: Array, cost: float = 10) -> Array:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(alpha=1 / cost, max_iter=1000).fit(signs, right, sample_weight=weights / weights.mean())
    return np.append(model.coef_[0], model.intercept_)


def shown(confidence: float) -> float:
    """Two places, and never certain: only a person's word is."""
    return min(round(confidence, 2), 0.99)
