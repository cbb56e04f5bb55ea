"""What the age paper's two classifiers share: features in, a group out, and one model for each language."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lessontag.ages import AgeRange, parse_range
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import InvalidError
from lessontag.language.analysis import Analysis
from lessontag.tagging.calibration import chance
from lessontag.tagging.features import Array
from lessontag.tagging.labels import AgeLabel
from lessontag.tagging.methods import Facet
from lessontag.tagging.methods.age_groups import LEAST_TEXTS, age_groups
from lessontag.tagging.methods.confidence import fit_confidence, held_out, verdict
from lessontag.tagging.methods.storing import Stored
from lessontag.tagging.methods.style_features import FEATURES, age_features
from lessontag.tagging.records import Record

Arrays = dict[str, Array]
_FARTHEST = 4  # standard deviations: one odd measure cannot decide alone
_EVIDENCE = 4
_WORDING = list(FEATURES.values())


@dataclass(frozen=True)
class Classifier:
    fit: Callable[[Array, Array, Array], Arrays]
    """From scaled features, groups numbered from 0, and each text's weight."""
    scores: Callable[[Arrays, Array], Array]
    """A row for each text and a column for each group, on the scale of log odds."""


@dataclass(frozen=True)
class AgeMethod:
    facet: ClassVar[Facet] = "age"
    name: str
    classifier: Classifier
    groups: dict[str, list[AgeRange]]
    """By language, the one with most records first."""
    models: dict[str, Arrays]

    def label(self, analysis: Analysis, shelf: Shelf) -> AgeLabel:
        language = analysis.language if analysis.language in self.groups else next(iter(self.groups))
        groups, model = self.groups[language], self.models[language]
        features = _scaled(model, _measures(analysis))
        scores = self.classifier.scores(model, features[None])[0]
        second, first = np.argsort(scores)[-2:]
        if language != analysis.language:  # words and sentences have other lengths there, so this is a blind guess
            return AgeLabel.of(groups[first], *verdict(1 / len(groups), False), ())
        evidence = self._evidence(model, features, first, second)
        is_like_training = len(analysis.words) >= model["fewest_words"] and abs(features).mean() <= model["oddest"]
        confidence = chance(model["calibration"], _signs(scores))
        return AgeLabel.of(groups[first], *verdict(confidence, bool(evidence and is_like_training)), evidence)

    def _evidence(self, model: Arrays, features: Array, first: int, second: int) -> tuple[str, ...]:
        """The features that would cost the winner most of its lead if they had the runner-up's usual value."""
        won, lost = model["usual"][[first, second]]
        changed = np.where(np.eye(len(features), dtype=bool), lost, features)
        scores = self.classifier.scores(model, np.vstack([features, changed]))
        leads = scores[:, first] - scores[:, second]
        is_high = features > (won + lost) / 2
        # Correlated features can offset one another, but only those on the winner's side explain anything.
        costs = (leads[0] - leads[1:]) * (is_high == (won > lost))
        return tuple(_WORDING[at][int(is_high[at])] for at in np.argsort(-costs)[:_EVIDENCE] if costs[at] > 0)

    def stored(self) -> Stored:
        groups = {language: list(map(str, each)) for language, each in self.groups.items()}
        arrays = {f"{language}.{key}": model[key] for language, model in self.models.items() for key in model}
        return Stored({"features": list(FEATURES), "groups": groups}, arrays)


def train_age(name: str, classifier: Classifier, records: Sequence[Record]) -> AgeMethod:
    by_language: dict[str, list[tuple[Record, Array, int]]] = defaultdict(list)
    for record in records:
        if (record.ages or record.audience) and (analysis := record.context.analyse(record.text)).language:
            by_language[analysis.language].append((record, _measures(analysis), len(analysis.words)))
    groups, models, found = {}, {}, []
    for language, rows in sorted(by_language.items(), key=lambda item: -len(item[1])):
        stated = age_groups([record for record, _, _ in rows])
        sizes = Counter(ages for ages in stated if ages)
        found += [f"{size} for ages {ages} in {language}" for ages, size in sizes.items()]
        if len(sizes) >= 2 and min(sizes.values()) >= LEAST_TEXTS:
            groups[language] = order = sorted(sizes, key=lambda ages: (ages.middle, ages.min))
            kept, measures, words = zip(*(row for row, ages in zip(rows, stated, strict=True) if ages), strict=True)
            classes = np.array([order.index(ages) for ages in stated if ages])
            models[language] = _train(classifier, kept, np.array(measures), classes)
            models[language]["fewest_words"] = np.array(np.quantile(words, 0.05) / 2)
    if not models:
        raise InvalidError(
            f"The method {name} needs two age groups in one language, with at least {LEAST_TEXTS} texts each. "
            + (
                f"These records have {', '.join(found)}."
                if found
                else "No text here has an `age_min` or an `audience`."
            )
        )
    return AgeMethod(name, classifier, groups, models)


def restore_age(name: str, classifier: Classifier, stored: Stored) -> AgeMethod:
    if stored.header["features"] != list(FEATURES):
        raise InvalidError(f"This {name} model reads other features than this release measures. Train it again.")
    groups = {language: list(map(parse_range, each)) for language, each in stored.header["groups"].items()}
    models: dict[str, Arrays] = defaultdict(dict)
    for key, array in stored.arrays.items():
        language, _, part = key.partition(".")
        models[language][part] = array
    return AgeMethod(name, classifier, groups, dict(models))


def centres(features: Array, classes: Array, weights: Array) -> Array:
    """Each group's centre of mass: R = Σ k F, with the texts' weights k scaled to sum to 1 in the group."""
    members = [classes == each for each in range(classes.max() + 1)]
    return np.array([np.average(features[rows], axis=0, weights=weights[rows]) for rows in members])


def _measures(analysis: Analysis) -> Array:
    """Lengths are skewed, and the logarithm hardly changes a share."""
    return np.log1p(list(age_features(analysis).values()))


def _scaled(model: Arrays, measures: Array) -> Array:
    return np.asarray(np.clip((measures - model["mean"]) / model["spread"], -_FARTHEST, _FARTHEST))


def _signs(scores: Array) -> list[float]:
    second, first = np.sort(scores)[-2:]
    return [float(np.log1p(first - second))]


def _fit(classifier: Classifier, measures: Array, classes: Array, weights: Array) -> Arrays:
    mean = np.average(measures, axis=0, weights=weights)
    spread = np.sqrt(np.average((measures - mean) ** 2, axis=0, weights=weights))
    model = {"mean": mean, "spread": np.where(spread > 1e-9, spread, 1)}
    features = _scaled(model, measures)
    model |= {"usual": centres(features, classes, weights), "oddest": np.array(abs(features).mean(axis=1).max())}
    return model | classifier.fit(features, classes, weights)


def _train(classifier: Classifier, records: Sequence[Record], measures: Array, classes: Array) -> Arrays:
    weights = np.array([record.weight for record in records], float)
    weights /= weights.max()
    signs: list[list[float]] = []
    right: list[bool] = []
    for rows, tried in held_out(records):
        present, numbered = np.unique(classes[rows], return_inverse=True)
        if len(present) >= 2:
            model = _fit(classifier, measures[rows], numbered, weights[rows])
            scores = classifier.scores(model, _scaled(model, measures[tried]))
            signs += map(_signs, scores)
            right += (present[scores.argmax(axis=1)] == classes[tried]).tolist()
    return _fit(classifier, measures, classes, weights) | {"calibration": fit_confidence(signs, right, 1)}
