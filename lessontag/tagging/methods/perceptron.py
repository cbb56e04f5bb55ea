"""Age by a perceptron with one hidden layer, trained by back-propagation (Glazkova, 2016)."""

import warnings
from collections.abc import Sequence

import numpy as np

from lessontag.curriculum.tree import Curriculum
from lessontag.tagging.features import Array
from lessontag.tagging.methods.age_method import AgeMethod, Arrays, Classifier, restore_age, train_age
from lessontag.tagging.methods.storing import Stored
from lessontag.tagging.records import Record

HIDDEN = 12
_PENALTY, _STEPS = 3.0, 200


def outputs(model: Arrays, features: Array) -> Array:
    """One output for each group, before the softmax."""
    hidden = np.tanh(features @ model["hidden"] + model["hidden_bias"])
    return np.asarray(hidden @ model["output"] + model["output_bias"])


def fit(features: Array, classes: Array, weights: Array) -> Arrays:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    # Each group weighs the same, as it does by distance: which ages a school happened to label says nothing.
    weights = weights / np.bincount(classes, weights)[classes]
    penalty = min(_PENALTY, len(classes) / 50)  # the full penalty would flatten a network of a dozen texts
    network = MLPClassifier((HIDDEN,), "tanh", solver="lbfgs", alpha=penalty, max_iter=_STEPS, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(features, classes, sample_weight=weights / weights.mean())
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    if len(output_bias) == 1:  # two groups are fitted as one output z, which is a softmax of -z/2 and z/2
        output, output_bias = output * [-0.5, 0.5], output_bias * [-0.5, 0.5]
    return {"hidden": hidden, "hidden_bias": hidden_bias, "output": output, "output_bias": output_bias}


_CLASSIFIER = Classifier(fit, outputs)


def train(name: str, records: Sequence[Record], curriculum: Curriculum | None) -> AgeMethod:
    return train_age(name, _CLASSIFIER, records)


def restore(name: str, stored: Stored) -> AgeMethod:
    return restore_age(name, _CLASSIFIER, stored)
