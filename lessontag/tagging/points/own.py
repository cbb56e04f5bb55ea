"""Rating the points of a school's own curriculum, or of any that it has taught."""

from collections.abc import Sequence

import numpy as np

from lessontag.curriculum.subjects import SUBJECTS
from lessontag.language.analysis import Analysis
from lessontag.tagging.features import Array
from lessontag.tagging.points.index import PointIndex
from lessontag.tagging.points.labelling import MOST_APPLIED, MOST_SUGGESTED, Rated
from lessontag.tagging.points.model import PointModel, lift
from lessontag.tagging.points.profiles import Profiles
from lessontag.tagging.points.signals import Candidates, Gatherer

_FAINT = 0.02
_SHARE_FOR_EACH_NAMED, _MOST_SHARE = 0.15, 0.8
_NAMED = 0.6  # a rule's confidence, not a fitted one
_SMALL = 100  # points


class OwnPoints:
    def __init__(self, index: PointIndex, profiles: Profiles, model: PointModel) -> None:
        self.index, self.profiles, self.model = index, profiles, model
        self._gatherer = Gatherer(index, profiles, model.memory)
        self._lift = lift(self._gatherer.examples)

    def rate(self, texts: Sequence[Analysis], subjects: Sequence[str | None]) -> list[tuple[list[Rated], set[int]]]:
        """For each text, its rated points and the places of those that people rejected on a text like it."""
        found = self._gatherer.gather(texts)
        chances = self.model.chances(found.signals, self._gatherer.examples[found.places])
        return [
            (self._rated(found, row, chances[row], text, subject), set(np.flatnonzero(found.refused[row]).tolist()))
            for row, (text, subject) in enumerate(zip(texts, subjects, strict=True))
        ]

    def merged(self, others: list[Rated], learnt: list[Rated], refused: set[int]) -> list[Rated]:
        """A built-in point keeps its own rating, unless people's examples raise it or refuse it."""
        if not self.index.curriculum.built_in:
            return others + learnt
        best = {each.place: each for each in others if each.within is self.index and each.place not in refused}
        for each in learnt:
            held = best.get(each.place)
            is_better = not held or (each.is_sure, each.confidence) > (held.is_sure, held.confidence)
            if is_better and self._gatherer.examples[each.place]:
                best[each.place] = each
        return [each for each in others if each.within is not self.index] + list(best.values())

    def _rated(self, found: Candidates, row: int, chances: Array, text: Analysis, subject: str | None) -> list[Rated]:
        index, places, model = self.index, found.places[row], self.model
        merits, named = chances * self._lift[places], self._plainly_named(found, row)
        rated: list[Rated] = []
        for at in np.argsort(-merits, kind="stable").tolist():
            place, chance = int(places[at]), float(chances[at])
            # No text is given a subject such as "science", so such a point is tried on all.
            stated = index.points[place].subject
            if (subject not in (None, stated) and stated in SUBJECTS) or found.refused[row, place]:
                continue
            is_sure = bool(merits[at] >= (model.apply_from if rated else model.apply_best_from))
            if place in named and not is_sure:
                is_sure, chance = True, max(chance, _NAMED)
            room = MOST_APPLIED if is_sure else sum(each.is_sure for each in rated) + MOST_SUGGESTED
            if len(rated) < room and chance > _FAINT and (evidence := self._evidence(found, row, place, text)):
                rated.append(Rated(index, place, evidence, chance, is_sure))
        return rated

    def _plainly_named(self, found: Candidates, row: int) -> set[int]:
        """Points with no examples yet that the text names, and is more like than any point that it does not name.

        In a large curriculum most mentions are in passing, so there only an alias, which a teacher chose for
        this, is taken at its word.
        """
        index, traces = self.index, found.traces[row]
        likeness = dict(zip(found.places[row].tolist(), found.likeness[row].tolist(), strict=True))
        named = {place for place in likeness if not index.names[place].isdisjoint(traces.counts)}
        if not named:
            return named
        unnamed = max((score for place, score in likeness.items() if place not in named), default=0)
        # The more points a text names, the more of them it names in passing.
        least = max(unnamed, max(likeness.values()) * min(_SHARE_FOR_EACH_NAMED * len(named), _MOST_SHARE))
        return {
            place
            for place in named
            if likeness[place] >= max(least, 1.6 * unnamed * index.is_broad(place, traces))
            and not self._gatherer.examples[place]
            and index.curriculum.is_leaf(index.points[place])
            and (len(index.points) <= _SMALL or index.has_alias(place, traces))
        }

    def _evidence(self, found: Candidates, row: int, place: int, text: Analysis) -> list[str]:
        if phrases := self.index.evidence(place, found.traces[row]):
            return phrases
        memory, column = self.model.memory, self._gatherer.column_of.get(place)
        learnt = memory.telling_words(column, list(text.counts)) if memory and column is not None else []
        return learnt or self.profiles.shared_words(place, found.words[row])
