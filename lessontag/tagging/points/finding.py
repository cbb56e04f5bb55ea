"""A text's knowledge points, from whichever curricula apply to it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from lessontag.curriculum.national import built_in, language_of
from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum
from lessontag.language.analysis import Analysis
from lessontag.language.identification import SUPPORTED
from lessontag.tagging.context import Context
from lessontag.tagging.knowledge_base import topics
from lessontag.tagging.labels import AgeLabel, PointLabel, SubjectLabel
from lessontag.tagging.modelfile import shipped
from lessontag.tagging.points.index import PointIndex
from lessontag.tagging.points.labelling import Rated, point_labels
from lessontag.tagging.points.national import candidates, rate_built_in
from lessontag.tagging.version import Version

# These need SciPy, which takes a moment to load and which the built-in curricula do without.
if TYPE_CHECKING:
    from lessontag.tagging.points.lexicon import Lexicon
    from lessontag.tagging.points.own import OwnPoints


@dataclass(frozen=True)
class Query:
    analysis: Analysis
    context: Context
    subject: SubjectLabel
    age: AgeLabel
    teaches: bool


def lexicon_for(curriculum: Curriculum) -> Lexicon:
    language = language_of(curriculum.name) if curriculum.built_in else curriculum.language
    return _lexicon(language if language in SUPPORTED else "en")


@cache
def _lexicon(language: str) -> Lexicon:
    from lessontag.tagging.points.lexicon import Lexicon

    return Lexicon(shipped(language).vocabulary, topics(language))


_shipped_index = cache(PointIndex)  # shared, since training makes a tagger for each model that it checks


class Finder:
    def __init__(self) -> None:
        self._indexes: dict[str, PointIndex] = {}
        self._own: dict[str, OwnPoints] = {}

    def warm_up(self, shelf: Shelf, version: Version) -> None:
        for language in SUPPORTED:
            for subject in shelf.subjects():
                for curriculum in shelf.for_text(language, subject):
                    self._index(curriculum)
                    if not curriculum.built_in or version.has_taught(curriculum.name):
                        self._own_points(curriculum, version)

    def find(
        self, language: str, queries: Sequence[Query], shelf: Shelf, version: Version
    ) -> list[tuple[PointLabel, ...]]:
        rated: list[list[Rated]] = []
        asking: defaultdict[Curriculum, list[tuple[int, str | None]]] = defaultdict(list)
        for row, query in enumerate(queries):
            context = query.context
            subject = None if context.curriculum else context.subject or query.subject.id
            curricula = shelf.for_text(language, subject) if subject else [shelf.get(context.curriculum or "")]
            national = [self._index(curriculum) for curriculum in curricula if curriculum.built_in]
            sureness = 1 if context.curriculum or context.subject else query.subject.confidence
            found = candidates(national, query.analysis, context.ages or query.age.ages, sureness)
            rated.append(rate_built_in(version.language(language).points, found))
            for curriculum in curricula:
                if not curriculum.built_in or version.has_taught(curriculum.name):
                    asking[curriculum].append((row, subject))
        for curriculum, asked in asking.items():
            own = self._own_points(curriculum, version)
            answers = own.rate([queries[row].analysis for row, _ in asked], [subject for _, subject in asked])
            for (row, _), (learnt, refused) in zip(asked, answers, strict=True):
                rated[row] = own.merged(rated[row], learnt, refused)
        return [
            point_labels(found, query.analysis, query.teaches or bool(query.context.curriculum))
            for query, found in zip(queries, rated, strict=True)
        ]

    def _index(self, curriculum: Curriculum) -> PointIndex:
        if curriculum.built_in and curriculum is built_in(curriculum.name):
            return _shipped_index(curriculum)
        index = self._indexes.get(curriculum.name)
        if index is None or index.curriculum is not curriculum:
            index = self._indexes[curriculum.name] = PointIndex(curriculum)
        return index

    def _own_points(self, curriculum: Curriculum, version: Version) -> OwnPoints:
        from lessontag.tagging.points.own import OwnPoints
        from lessontag.tagging.points.profiles import Profiles

        held, index, model = self._own.get(curriculum.name), self._index(curriculum), version.points(curriculum.name)
        if held is None or held.index is not index or held.model is not model:
            profiles = held.profiles if held and held.index is index else Profiles(index, lexicon_for(curriculum))
            held = self._own[curriculum.name] = OwnPoints(index, profiles, model)
        return held
