"""Training a curriculum's points from labelled texts."""

import warnings
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import batched, product

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from lessontag.language.analysis import Analysis
from lessontag.tagging.features import Array
from lessontag.tagging.points.index import PointIndex
from lessontag.tagging.points.model import PointModel, lift
from lessontag.tagging.points.profiles import Profiles
from lessontag.tagging.points.ranker import Ranker, blend, shipped_ranker
from lessontag.tagging.points.remembering import Lesson, remember
from lessontag.tagging.points.signals import FEW, Gatherer

_FEW_THRESHOLDS = (0.35, 0.25)
_MOST_ROWS = 6000  # texts that the ranker learns from
_OWN_RANKER_FROM, _HALF_OWN_AT = 40, 100
_NETWORKS, _UNITS, _ROWS_SEEN = 5, 40, 600_000


@dataclass(frozen=True)
class Sample:
    """Texts' candidates, with the answers."""

    signals: Array
    right: Array
    places: Array
    true_counts: Array
    """How many of the texts have each point, whether or not it was among their candidates."""


def teach_points(
    index: PointIndex,
    profiles: Profiles,
    lessons: Sequence[Lesson],
    analysis_of: Callable[[int], Analysis],
    strangers: Sequence[Analysis],
) -> PointModel:
    """`strangers` are texts of other subjects. Without them the ranker would learn that some point always fits."""
    known = remember(lessons)
    gatherer = Gatherer(index, profiles, known.memory)
    # Where most points were given an example or two each, a left-out text's point is always the one that is an example
    # short. Counts are then left whole, and a point with a lone example stays with the shipped ranker.
    is_sparse = bool(gatherer.examples[gatherer.examples <= FEW].sum() > gatherer.examples.sum() / 4)
    own_from = 2 * is_sparse
    is_own = gatherer.examples >= own_from
    own_ids = {point.id for point, wanted in zip(index.points, is_own, strict=True) if wanted}
    labelled = np.flatnonzero([not own_ids.isdisjoint(lessons[place].confirmed) for place in known.order])
    few = PointModel(known.memory, None, *_FEW_THRESHOLDS, own_from)
    if len(labelled) < _OWN_RANKER_FROM:
        return few
    # In the memory's order, so that each group of texts searches the same few blocks.
    rows = np.sort(np.random.default_rng(0).permutation(labelled)[:_MOST_ROWS])
    places = known.order[rows].tolist()
    own = sample(
        gatherer,
        lambda at: analysis_of(places[at]),
        [lessons[place].confirmed for place in places],
        lambda some: (rows[some], known.left_out[rows[some]].toarray()),
        uncount=not is_sparse,
    )
    foreign = strangers[: max(10, len(rows) // 25)]
    share = len(rows) ** 2 / (len(rows) ** 2 + _HALF_OWN_AT**2)
    samples = [own, sample(gatherer, foreign.__getitem__, [()] * len(foreign))]
    signals = np.concatenate([each.signals[is_own[each.places]] for each in samples])
    right = np.concatenate([each.right[is_own[each.places]] for each in samples])
    if right.all() or not right.any():
        return few
    model = replace(few, ranker=blend([fit_ranker(signals, right), shipped_ranker()], [share, 1 - share]))
    merits = model.chances(own.signals, gatherer.examples[own.places]) * lift(gatherer.examples)[own.places]
    return PointModel(known.memory, model.ranker, *_thresholds(own, merits), own_from)


def sample(
    gatherer: Gatherer,
    analysis_of: Callable[[int], Analysis],
    answers: Sequence[Collection[str]],
    left_out: Callable[[list[int]], tuple[Array, Array]] | None = None,
    uncount: bool = True,
) -> Sample:
    ids = [point.id for point in gatherer.index.points]
    signals, places = [], []
    for some in map(list, batched(range(len(answers)), 200, strict=False)):
        found = gatherer.gather(list(map(analysis_of, some)), left_out(some) if left_out else None, uncount)
        signals.append(found.signals)
        places.append(found.places)
    joined, place_of = np.concatenate(places), {key: place for place, key in enumerate(ids)}
    right = np.array(
        [[ids[place] in answer for place in row] for row, answer in zip(joined.tolist(), answers, strict=True)]
    )
    true = [place_of[key] for answer in answers for key in answer if key in place_of]
    return Sample(np.concatenate(signals), right, joined, np.bincount(np.array(true, np.intp), minlength=len(ids)))


def fit_ranker(signals: Array, right: Array) -> Ranker:
    """From a row for each candidate."""
    mean, spread = signals.mean(0), np.maximum(signals.std(0), 0.02)
    # A signal that never varied here must count for nothing when it does, as after a point is added.
    scale = np.where(signals.std(0) > 1e-4, 1 / spread, 0).astype(np.float32)
    rankers = []
    for seed in range(_NETWORKS):
        network = MLPClassifier(
            (_UNITS,),
            alpha=1000 / len(right),
            batch_size=min(512, len(right)),
            learning_rate_init=0.003,
            max_iter=min(max(_ROWS_SEEN // len(right), 6), 200),
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit((signals - mean) * scale, right)
        hidden = network.coefs_[0] * scale[:, None]
        rankers.append(
            Ranker(hidden, network.intercepts_[0] - mean @ hidden, network.coefs_[1][:, 0], network.intercepts_[1])
        )
    return blend(rankers, [1 / _NETWORKS] * _NETWORKS)


def _thresholds(own: Sample, merits: Array) -> tuple[float, float]:
    """The pair that gives the best F1 on the examples, each left out: two parts micro to one part macro."""
    is_best = merits == merits.max(1, keepdims=True)

    def f1(pair: tuple[float, float]) -> float:
        applied = merits >= np.where(is_best, pair[1], pair[0])
        hits, guesses = (
            np.bincount(own.places[m], minlength=len(own.true_counts)) for m in (applied & own.right, applied)
        )
        both = guesses + own.true_counts
        return float(4 * hits.sum() / both.sum() + (2 * hits / np.maximum(both, 1))[own.true_counts > 0].mean())

    return max(product((0.5, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2), (0.25, 0.15)), key=f1)
