"""The ranker: a small network from a candidate's signals to the chance that it is one of the text's points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from lessontag.tagging.archive import load_archive
from lessontag.tagging.features import Array
from lessontag.tagging.modelfile import SHIPPED

RANKER_FILE = "ranker.npz"


@dataclass(frozen=True)
class Ranker:
    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    def chances(self, signals: Array) -> Array:
        logits = np.maximum(signals @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


def blend(rankers: Sequence[Ranker], shares: Sequence[float]) -> Ranker:
    """One wider network whose logit is the weighted mean of theirs."""
    pairs = list(zip(rankers, shares, strict=True))
    return Ranker(
        np.hstack([ranker.hidden for ranker in rankers]),
        np.concatenate([ranker.hidden_bias for ranker in rankers]),
        np.concatenate([share * ranker.output for ranker, share in pairs]),
        np.asarray(sum(share * ranker.output_bias for ranker, share in pairs)),
    )


@cache
def shipped_ranker() -> Ranker:
    return Ranker(**load_archive(SHIPPED / RANKER_FILE)[1])
