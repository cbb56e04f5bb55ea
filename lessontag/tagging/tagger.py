"""The tagger: one analysis in, all three labels out."""

import zlib
from collections.abc import Sequence
from functools import cache, cached_property

from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum
from lessontag.language.analysis import Analysis, analyse
from lessontag.language.identification import SUPPORTED, identifier
from lessontag.tagging.age.deciding import age_label
from lessontag.tagging.calibration import shown
from lessontag.tagging.context import Context
from lessontag.tagging.features import Vector, joined_ids
from lessontag.tagging.labels import Labels, Status, SubjectLabel
from lessontag.tagging.modelfile import SHIPPED, Models, load_models
from lessontag.tagging.points.index import PointIndex
from lessontag.tagging.points.matching import match_points

APPLY_FROM = 0.85
_LEAST_WORDS = 6
_LEAST_KNOWN = 0.5
_EVIDENCE = 5


class Tagger:
    """Loads a language's models when it first meets that language."""

    def __init__(self) -> None:
        self._models = cache(lambda language: load_models(SHIPPED / f"{language}.npz"))
        self._indexes: dict[str, PointIndex] = {}

    @cached_property
    def version(self) -> str:
        checksum = zlib.crc32(b"".join((SHIPPED / f"{language}.npz").read_bytes() for language in SUPPORTED))
        return f"shipped-{checksum:08x}"

    def warm_up(self, shelf: Shelf) -> None:
        """Load everything now, so that the first upload does not wait for it."""
        for language in SUPPORTED:
            self._models(language)
            for subject in shelf.subjects():
                for curriculum in shelf.for_text(language, subject):
                    self._index(curriculum)
        analyse("細胞 клетка cell")
        identifier()

    def tag(self, analysis: Analysis, context: Context, shelf: Shelf) -> Labels:
        language = analysis.language
        if language is None or language not in SUPPORTED:
            return Labels(language)
        models = self._models(language)
        vectors = models.vocabulary.vectors(analysis)
        subject, teaches = _subject_label(models, analysis, vectors)
        age = age_label(models, analysis, vectors, context, teaches)
        if context.curriculum:
            points = match_points([self._index(shelf.get(context.curriculum))], analysis, None, age.ages, True)
        else:
            indexes = [self._index(curriculum) for curriculum in shelf.for_text(language, subject.id)]
            points = match_points(indexes, analysis, subject.id, age.ages, teaches)
        return Labels(language, subject, age, points)

    def _index(self, curriculum: Curriculum) -> PointIndex:
        index = self._indexes.get(curriculum.name)
        if index is None or index.curriculum is not curriculum:
            index = self._indexes[curriculum.name] = PointIndex(curriculum)
        return index


def _subject_label(models: Models, analysis: Analysis, vectors: Sequence[Vector]) -> tuple[SubjectLabel, bool]:
    """The label, and whether the text is teaching material at all."""
    guess = models.subject.guess(vectors)
    subject, confidence = guess.subject, models.subject.confidence(guess)
    is_understood = max(vector.known for vector in vectors) >= _LEAST_KNOWN
    teaches = guess.teaches and is_understood and len(analysis.terms) >= _LEAST_WORDS
    evidence = models.vocabulary.evidence(analysis, joined_ids(vectors), guess.contributions, _EVIDENCE)
    if not teaches or not evidence:
        confidence = min(confidence, 0.5)
    status: Status = "applied" if confidence >= APPLY_FROM else "suggested"
    return SubjectLabel(subject, shown(confidence), status, evidence), teaches
