"""Age by the weighted Mahalanobis distance to each group's centre (Glazkova, 2016)."""

from collections.abc import Sequence

import numpy as np

from lessontag.curriculum.tree import Curriculum
from lessontag.tagging.features import Array
from lessontag.tagging.methods.age_method import AgeMethod, Arrays, Classifier, centres, restore_age, train_age
from lessontag.tagging.methods.storing import Stored
from lessontag.tagging.records import Record

_RIDGE = 0.1  # of a scaled feature's variance; it keeps C invertible with few texts or a constant feature


def covariance(residuals: Array, weights: Array) -> Array:
    """C, pooled over the groups: `residuals` are the texts' features less their own group's centre."""
    return np.asarray((residuals.T * weights) @ residuals / weights.sum())


def feature_weights(features: Array, residuals: Array, weights: Array) -> Array:
    """Λ's diagonal: 1, plus the share of the feature's variance that lies between the groups."""
    total = np.diag(covariance(features - np.average(features, axis=0, weights=weights), weights))
    within = np.diag(covariance(residuals, weights))
    return np.asarray(1 + (total - within) / np.maximum(total, 1e-12))


def distances(model: Arrays, features: Array) -> Array:
    """ρ = √((F − R)ᵀ Λᵀ C⁻¹ Λ (F − R)), a row for each text and a column for each group."""
    gaps = (features[:, None] - model["centres"]) * model["feature_weights"]
    return np.asarray(np.sqrt(np.maximum((gaps @ model["inverse"] * gaps).sum(axis=2), 0)))


def fit(features: Array, classes: Array, weights: Array) -> Arrays:
    middles = centres(features, classes, weights)
    residuals = features - middles[classes]
    return {
        "centres": middles,
        "feature_weights": feature_weights(features, residuals, weights),
        "inverse": np.linalg.inv(covariance(residuals, weights) + _RIDGE * np.eye(features.shape[1])),
    }


_CLASSIFIER = Classifier(fit, lambda model, features: -(distances(model, features) ** 2) / 2)


def train(name: str, records: Sequence[Record], curriculum: Curriculum | None) -> AgeMethod:
    return train_age(name, _CLASSIFIER, records)


def restore(name: str, stored: Stored) -> AgeMethod:
    return restore_age(name, _CLASSIFIER, stored)
