"""From people's labels to a version of the models."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import batched

from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum
from lessontag.errors import InvalidError
from lessontag.language.analysis import Analysis
from lessontag.language.identification import SUPPORTED
from lessontag.tagging import knowledge_base
from lessontag.tagging.context import Context
from lessontag.tagging.learning.adapting import Seen, adapt
from lessontag.tagging.learning.example import Taught
from lessontag.tagging.methods import METHODS, Method, train_method
from lessontag.tagging.modelfile import shipped
from lessontag.tagging.points.finding import lexicon_for
from lessontag.tagging.points.index import PointIndex
from lessontag.tagging.points.model import PointModel
from lessontag.tagging.points.profiles import Profiles
from lessontag.tagging.points.remembering import Lesson, lesson_grams
from lessontag.tagging.points.teaching import teach_points
from lessontag.tagging.subject.model import NOTHING
from lessontag.tagging.tagger import subjects_and_ages
from lessontag.tagging.version import Version

_SAMPLED = 200


def train(
    taught: Sequence[Taught],
    shelf: Shelf,
    method: str | None = None,
    curriculum: str | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Version:
    """`progress` is told each step as it begins, and may raise to stop the training."""
    if not taught:
        raise InvalidError("There is nothing to learn from: give a labelled file, or correct some labels.")
    chosen = teach_method(method, taught, shelf, curriculum) if method else None
    seen: defaultdict[str, list[Seen]] = defaultdict(list)
    lessons: defaultdict[str, list[tuple[Taught, Lesson]]] = defaultdict(list)
    for done, some in enumerate(batched((each for each in taught if each.record.weight), 500, strict=False)):
        progress(f"Reading examples: {500 * done:,} of {len(taught):,}")
        analysed = [(each, text) for each in some if (text := _analysis(each)).language in SUPPORTED]
        for each, text in analysed:
            if text.language and (each.has_subject or each.has_age):
                seen[text.language].append(Seen.of(each, text, text.language))
        for name in sorted({name for each, _ in analysed for name in each.curricula}):
            lessons[name] += _lessons(shelf.get(name), [pair for pair in analysed if name in pair[0].curricula])
    languages, curricula = {}, {}
    for language in sorted(seen):
        progress(f"Learning subjects and ages ({language})")
        languages[language] = adapt(language, seen.pop(language))
    for name in sorted(lessons):
        progress(f"Learning the points of {name}")
        curricula[name] = _teach(shelf.get(name), lessons.pop(name))
    if not (languages or curricula):
        raise InvalidError("None of the examples is in Chinese, Russian or English.")
    return Version(languages, curricula, chosen)


def teach_method(name: str, taught: Sequence[Taught], shelf: Shelf, curriculum: str | None) -> Method:
    """One of the papers' methods, on the school's labels. With none for its label, on the written passages."""
    facet, records = METHODS[name], [each.record for each in taught]
    if facet != "points":
        if not any(record.subject if facet == "subject" else record.ages or record.audience for record in records):
            records = [r for code in SUPPORTED for r in knowledge_base.passages(code) if r.subject != NOTHING]
        return train_method(name, records, None)
    names = {curriculum} if curriculum else {found for each in taught for found in each.curricula}
    if len(names) != 1:
        raise InvalidError(f"The method {name} needs examples with points, and --curriculum to say in which.")
    (chosen,) = names
    labelled = [replace(record, points=ids) for record in records if (ids := point_ids(record.points, chosen))]
    return train_method(name, labelled, shelf.get(chosen))


def point_ids(references: Iterable[str] | None, curriculum: str) -> tuple[str, ...]:
    return tuple(key for name, _, key in (each.partition(":") for each in references or ()) if name == curriculum)


def _analysis(taught: Taught) -> Analysis:
    return taught.record.context.analyse(taught.record.text)


def _lessons(curriculum: Curriculum, analysed: Sequence[tuple[Taught, Analysis]]) -> list[tuple[Taught, Lesson]]:
    found, name = lesson_grams([text for _, text in analysed], lexicon_for(curriculum)), curriculum.name
    return [
        (
            each,
            Lesson(grams, point_ids(each.record.points, name), point_ids(each.wrong_points, name), each.record.weight),
        )
        for (each, _), grams in zip(analysed, found, strict=True)
    ]


def _teach(curriculum: Curriculum, pairs: Sequence[tuple[Taught, Lesson]]) -> PointModel:
    index = PointIndex(curriculum)
    profiles = Profiles(index, lexicon_for(curriculum))
    strangers = _strangers([_analysis(each) for each, _ in pairs[:: max(1, len(pairs) // _SAMPLED)]])
    model = teach_points(
        index, profiles, [lesson for _, lesson in pairs], lambda at: _analysis(pairs[at][0]), strangers
    )
    # Its low thresholds suit a text that is surely of some taught point, which few are until many points are taught.
    taught = len({key for _, lesson in pairs for key in lesson.confirmed}) / len(index.points)
    least = PointModel.untaught().apply_from * (1 - 2 * taught)
    return replace(model, apply_from=max(model.apply_from, least), apply_best_from=max(model.apply_best_from, least))


def _strangers(texts: Sequence[Analysis]) -> list[Analysis]:
    """Written passages of the subjects that these texts are not about, or failing any, papers that teach nothing."""
    language = texts[0].language or "en"
    guessed = [
        subject.id for subject, *_ in subjects_and_ages(shipped(language), [(text, Context()) for text in texts])
    ]
    theirs = {subject for subject in set(guessed) if guessed.count(subject) > len(texts) / 30}
    others = [record for record in knowledge_base.passages(language) if record.subject not in theirs]
    random.Random(0).shuffle(others)
    return [record.context.analyse(record.text) for record in others[:250]]
