"""Fitting a correction to a shipped model's scores. With no labels it is nothing, so nothing else is forgotten."""

import math
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, logsumexp

from lessontag.tagging.features import Array

_STEPS, _BEND = 60, 0.3


def fit_nudge(features: Any, scores: Array, allowed: Array, weights: Array, freedom: float, enough: float = 1) -> Array:
    """Weights W that make softmax(scores + features · W) fall on each row's allowed classes, and stay small.

    A confirmed label allows one class, an age range a few bands, and a rejection all but one. A row whose
    allowed classes have `enough` of the chance pulls no further.
    """
    used = np.unique(features.indices)
    matrix, forbidden = features[:, used].tocsr(), np.where(allowed, 0, -1e4).astype(np.float32)
    shape = (len(used), scores.shape[1])
    # Steps are scaled by how often a feature occurs, without which rare words would take hundreds more.
    scale = (1 / np.sqrt(1 / freedom + 0.05 * (matrix.multiply(matrix).T @ weights)))[:, None].astype(np.float32)

    def loss(flat: Array) -> tuple[float, Array]:
        nudge = flat.reshape(shape).astype(np.float32) * scale
        logs = log_softmax(scores + matrix @ nudge, axis=1)
        inside = logsumexp(logs + forbidden, axis=1, keepdims=True)
        short = np.maximum(np.float32(math.log(enough)) - inside, 0)
        # The loss is rounded off where it reaches nothing, which the optimiser needs.
        bend = min(_BEND, 1 - enough) + 1e-9
        pull = np.minimum(short / bend, 1) * weights[:, None]
        slope = matrix.T @ ((np.exp(logs) - np.exp(logs + forbidden - inside)) * pull) + nudge / freedom
        missed = np.sum(pull * (short - np.minimum(short, bend) / 2), dtype=float)
        return float(missed + np.square(nudge).sum(dtype=float) / (2 * freedom)), (slope * scale).ravel()

    options = {"maxiter": _STEPS, "maxcor": 5, "ftol": 1e-4}
    found = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    nudge = np.zeros((features.shape[1], shape[1]), np.float32)
    nudge[used] = found.x.reshape(shape) * scale
    return nudge
