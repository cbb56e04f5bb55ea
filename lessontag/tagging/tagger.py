"""The tagger: one analysis in, all three labels out."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum
from lessontag.language.analysis import Analysis, analyse
from lessontag.language.identification import SUPPORTED, identifier
from lessontag.tagging.age.deciding import age_label
from lessontag.tagging.calibration import LEAST_EVIDENCE, shown
from lessontag.tagging.context import Context
from lessontag.tagging.features import Vector, joined_ids
from lessontag.tagging.knowledge_base import topics
from lessontag.tagging.labels import AgeLabel, Labels, Status, SubjectLabel
from lessontag.tagging.modelfile import SHIPPED, Models, load_models
from lessontag.tagging.points.index import PointIndex
from lessontag.tagging.points.labelling import point_labels
from lessontag.tagging.points.national import candidates, rate_built_in
from lessontag.tagging.points.own import rate_own

if TYPE_CHECKING:
    from lessontag.tagging.points.profiles import Profiles

APPLY_FROM = 0.85
_LEAST_WORDS = 6  # different ones
_LEAST_KNOWN = 0.5
_EVIDENCE = 5
_GROUP, _GROUP_CHARACTERS = 64, 200_000


class Tagger:
    """Loads a language's models when it first meets that language."""

    def __init__(self) -> None:
        self._models = cache(lambda language: load_models(SHIPPED / f"{language}.npz"))
        self._indexes: dict[str, PointIndex] = {}
        self._profiles: dict[str, tuple[Curriculum, Profiles]] = {}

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
                    self.index(curriculum)
        for name in shelf.own.keys() - shelf.switched_off:
            self._profile(shelf.own[name])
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
                models, alike = self._models(language), [texts[place] for place in places]
                for place, (subject, age, teaches) in zip(places, subjects_and_ages(models, alike), strict=True):
                    analysis, context = texts[place]
                    labels[place] = self._with_points(language, analysis, context, shelf, subject, age, teaches)
        return zip((analysis for analysis, _ in texts), labels, strict=True)

    def _with_points(
        self,
        language: str,
        analysis: Analysis,
        context: Context,
        shelf: Shelf,
        subject: SubjectLabel,
        age: AgeLabel,
        teaches: bool,
    ) -> Labels:
        models = self._models(language)
        chosen, subject_id = context.curriculum, context.subject or subject.id
        curricula = [shelf.get(chosen)] if chosen else shelf.for_text(language, subject_id)
        built_in = [self.index(curriculum) for curriculum in curricula if curriculum.built_in]
        rated = rate_built_in(
            models.points,
            candidates(
                built_in, analysis, context.ages or age.ages, 1 if chosen or context.subject else subject.confidence
            ),
        )
        for curriculum in curricula:
            if not curriculum.built_in:
                rated += rate_own(
                    self.index(curriculum), self._profile(curriculum), analysis, None if chosen else subject_id
                )
        return Labels(language, subject, age, point_labels(rated, analysis, teaches or bool(chosen)))

    def index(self, curriculum: Curriculum) -> PointIndex:
        index = self._indexes.get(curriculum.name)
        if index is None or index.curriculum is not curriculum:
            index = self._indexes[curriculum.name] = PointIndex(curriculum)
        return index

    def _profile(self, curriculum: Curriculum) -> Profiles:
        # SciPy takes a moment to load, and only a school's own curriculum needs it.
        from lessontag.tagging.points.profiles import Profiles

        held = self._profiles.get(curriculum.name)
        if held is None or held[0] is not curriculum:
            language = curriculum.language if curriculum.language in SUPPORTED else "en"
            profiles = Profiles(self.index(curriculum), self._models(language).vocabulary, topics(language or "en"))
            held = self._profiles[curriculum.name] = curriculum, profiles
        return held[1]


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
    guess = models.subject.guess(vectors)
    subject, confidence = guess.subject, models.subject.confidence(guess)
    is_understood = max(vector.known for vector in vectors) >= _LEAST_KNOWN
    teaches = guess.teaches and is_understood and len(analysis.counts) >= _LEAST_WORDS
    evidence = models.vocabulary.evidence(analysis, joined_ids(vectors), guess.contributions, _EVIDENCE)
    if not teaches or len(evidence) < LEAST_EVIDENCE:
        confidence = min(confidence, 0.5)
    status: Status = "applied" if shown(confidence) >= APPLY_FROM else "suggested"
    return SubjectLabel(subject, shown(confidence), status, evidence), teaches
