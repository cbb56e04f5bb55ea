"""The tagger: one analysis in, all three labels out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from lessontag.curriculum.shelf import Shelf
from lessontag.language.analysis import Analysis, analyse
from lessontag.language.identification import SUPPORTED, identifier
from lessontag.tagging.age.deciding import age_label
from lessontag.tagging.calibration import LEAST_EVIDENCE, shown
from lessontag.tagging.context import Context
from lessontag.tagging.features import Vector, joined_ids
from lessontag.tagging.labels import AgeLabel, Labels, Status, SubjectLabel
from lessontag.tagging.methods import Method
from lessontag.tagging.modelfile import Models
from lessontag.tagging.points.finding import Finder, Query
from lessontag.tagging.subject.characters import characters
from lessontag.tagging.version import Version

APPLY_FROM = 0.85
_LEAST_WORDS = 6  # different ones
_LEAST_KNOWN = 0.5
_EVIDENCE = 5
_GROUP, _GROUP_CHARACTERS = 64, 200_000


class Tagger:
    """Loads a language's models when it first meets that language."""

    def __init__(self, version: Version | None = None) -> None:
        self._finder = Finder()
        self.use(version or Version())

    def use(self, version: Version) -> None:
        self.models = version

    @property
    def version(self) -> str:
        return self.models.name

    def warm_up(self, shelf: Shelf) -> None:
        """Load everything now, so that the first upload does not wait for it."""
        for language in SUPPORTED:
            self.models.language(language)
        self._finder.warm_up(shelf, self.models)
        analyse("細胞 клетка cell")
        identifier()

    def tag(self, texts: Iterable[tuple[str, Context]], shelf: Shelf) -> Iterator[tuple[Analysis, Labels]]:
        """Each text's analysis and labels, in order. Texts are taken a group at a time."""
        group: list[tuple[str, Context]] = []
        characters = 0
        for text, context in texts:
            group.append((text, context))
            characters += len(text)
            if len(group) == _GROUP or characters > _GROUP_CHARACTERS:
                yield from self._tag_group(group, shelf)
                group, characters = [], 0
        yield from self._tag_group(group, shelf)

    def _tag_group(self, group: Sequence[tuple[str, Context]], shelf: Shelf) -> Iterator[tuple[Analysis, Labels]]:
        """Each step is done for the whole group before the next, which keeps its tables in the CPU's cache."""
        texts = [(context.analyse(text), context) for text, context in group]
        labels = [Labels(analysis.language) for analysis, _ in texts]
        for language in SUPPORTED:
            if places := [place for place, each in enumerate(labels) if each.language == language]:
                alike = [texts[place] for place in places]
                judged = subjects_and_ages(self.models.language(language), alike)
                queries = [Query(*(text + found)) for text, found in zip(alike, judged, strict=True)]
                for place, each in zip(places, self._label(language, queries, shelf), strict=True):
                    labels[place] = each
        return zip((analysis for analysis, _ in texts), labels, strict=True)

    def _label(self, language: str, queries: list[Query], shelf: Shelf) -> list[Labels]:
        """Where one of the papers' methods is in use for a label, it stands in for the default."""
        method = self.models.method
        if method and method.facet == "points":
            labels = [Labels(language, query.subject, query.age) for query in queries]
            return [_by_method(each, query, method, shelf) for each, query in zip(labels, queries, strict=True)]
        if method:
            queries = [_by_method(query, query, method, shelf) for query in queries]
        points = self._finder.find(language, queries, shelf, self.models)
        return [Labels(language, query.subject, query.age, found) for query, found in zip(queries, points, strict=True)]


def _by_method[T: (Labels, Query)](labelled: T, query: Query, method: Method, shelf: Shelf) -> T:
    found: dict[str, Any] = {method.facet: method.label(query.analysis, shelf)}
    return replace(labelled, **found)


def subjects_and_ages(
    models: Models, texts: Sequence[tuple[Analysis, Context]]
) -> list[tuple[SubjectLabel, AgeLabel, bool]]:
    """Each text's two labels, and whether it is teaching material at all."""
    vocabulary = models.vocabulary
    counts = [vocabulary.counting.parts(analysis) for analysis, _ in texts]
    vectors = [list(map(vocabulary.vector, parts)) for parts in counts]
    subjects = [_subject_label(models, analysis, each) for (analysis, _), each in zip(texts, vectors, strict=True)]
    return [
        (subject, age_label(models, analysis, each, context, teaches), teaches)
        for (analysis, context), each, (subject, teaches) in zip(texts, vectors, subjects, strict=True)
    ]


def _subject_label(models: Models, analysis: Analysis, vectors: Sequence[Vector]) -> tuple[SubjectLabel, bool]:
    guess = models.subject.guess(vectors, None if models.subject.by_character is None else characters(analysis.folded))
    subject, confidence = guess.subject, models.subject.confidence(guess)
    is_understood = max(vector.known for vector in vectors) >= _LEAST_KNOWN
    teaches = guess.teaches and is_understood and len(analysis.counts) >= _LEAST_WORDS
    evidence = models.vocabulary.evidence(analysis, joined_ids(vectors), guess.contributions, _EVIDENCE)
    if not teaches or len(evidence) < LEAST_EVIDENCE:
        confidence = min(confidence, 0.5)
    status: Status = "applied" if shown(confidence) >= APPLY_FROM else "suggested"
    return SubjectLabel(subject, shown(confidence), status, evidence), teaches
