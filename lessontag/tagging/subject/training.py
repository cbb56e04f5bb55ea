"""Fitting the subject model."""

from dataclasses import replace

import numpy as np
from scipy.sparse import diags
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from lessontag.tagging.calibration import fit_chance
from lessontag.tagging.examples import Examples
from lessontag.tagging.subject.model import CLASSES, NOTHING, SubjectModel

_FOCUS_POWER = 1.5
_COST = 0.3
_SMOOTHING = 0.01
_BAYES_SHARE = 0.1


def train_subject(examples: Examples) -> SubjectModel:
    examples = examples.where(lambda example: example.subject in CLASSES)
    signs, right, places = [], [], []
    for training, held_out in examples.folds():
        model = _fit(training)
        for place in held_out:
            example = examples.items[place]
            guess = model.guess([examples.vectors[place]])
            if not guess.teaches:
                continue  # never applied, whatever its confidence
            signs.append(guess.signs)
            right.append(example.subject != NOTHING and guess.subject == example.subject)
            places.append(place)
    weights = examples.calibration_weights(lambda example: example.subject)[places]
    return replace(_fit(examples), calibration=fit_chance(signs, right, weights))


def _fit(examples: Examples) -> SubjectModel:
    """An SVM tells close subjects apart; naive Bayes gives weight to a term that only one list holds."""
    weights, matrix = examples.balance(lambda example: example.subject), examples.matrix()
    classes = np.array([CLASSES.index(example.subject or "") for example in examples.items])
    memberships = np.eye(len(CLASSES))[classes] * weights[:, None]
    shares = (matrix > 0).T @ memberships + 0.05
    shares /= shares.sum(1, keepdims=True)
    entropy = -(shares * np.log(shares)).sum(1) / np.log(len(CLASSES))
    focus = (1.02 - entropy) ** _FOCUS_POWER
    matrix = normalize(matrix @ diags(focus))
    machine = LinearSVC(C=_COST, random_state=0).fit(matrix, classes, sample_weight=weights)
    mass = matrix.T @ memberships
    bayes = np.log(mass * (mass.sum() / len(CLASSES) / mass.sum(0)) + _SMOOTHING)
    table = machine.coef_.T + _BAYES_SHARE * bayes
    table -= table.mean(1, keepdims=True)
    return SubjectModel(focus, table.astype(np.float32), machine.intercept_ - machine.intercept_.mean(), np.zeros(0))
