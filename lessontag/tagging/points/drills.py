"""Training the shipped ranker, on made-up schools with no examples, a few or many.

The English corpora's units and chapters stand in for points. So do the built-in points, stripped to their names,
for the texts that have a model-labelled verdict on them.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from lessontag.curriculum.national import built_in, language_of
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.language.analysis import Analysis, analyse
from lessontag.tagging.points.index import PointIndex
from lessontag.tagging.points.lexicon import Lexicon
from lessontag.tagging.points.profiles import Profiles
from lessontag.tagging.points.ranker import Ranker
from lessontag.tagging.points.remembering import Lesson, lesson_grams, remember
from lessontag.tagging.points.signals import Gatherer
from lessontag.tagging.points.teaching import Sample, fit_ranker, sample
from lessontag.tagging.records import Record

Labelled = list[tuple[Analysis, set[str]]]

# Examples a point, on average. They fall unevenly, as a school's do.
_REGIMES = (0, 0, 0.1, 0.5, 1, 3, 10)
_TRIED, _STRANGERS = 80, 12


def train_ranker(
    records: Sequence[Record], verdicts: Mapping[str, Mapping[str, bool]], lexicons: Mapping[str, Lexicon]
) -> Ranker:
    chooser, samples = random.Random(0), list[Sample]()
    for language, subject, curriculum, labelled in (*_units(records, chooser), *_judged(records, verdicts)):
        others = [r for r in records if r.language == language and r.subject not in (None, subject) and not r.source]
        for regime in _REGIMES if len(labelled) > 2 * _TRIED else (0, 0, 0.3):
            # Often a small curriculum, as a school's first one often is.
            part = _chapter_sized(curriculum, labelled, chooser) if chooser.random() < 0.4 else curriculum
            index = PointIndex(part)
            texts = [(text, points) for text, points in labelled if not points.isdisjoint(part.by_id)]
            chooser.shuffle(texts)
            taught = texts[: min(round(regime * len(part.points)), len(texts) * 2 // 3)]
            tried = texts[len(taught) :][:_TRIED] + [
                (analyse(r.text), set()) for r in chooser.sample(others, _STRANGERS)
            ]
            profiles = Profiles(index, lexicons[language], borrow_from_namesakes=False)
            found = lesson_grams([text for text, _ in taught], lexicons[language]) if taught else []
            lessons = [Lesson(grams, points) for grams, (_, points) in zip(found, taught, strict=True)]
            gatherer = Gatherer(index, profiles, remember(lessons).memory if lessons else None)
            samples.append(sample(gatherer, [text for text, _ in tried].__getitem__, [points for _, points in tried]))
    signals = np.concatenate([each.signals.reshape(each.right.size, -1) for each in samples])
    return fit_ranker(signals, np.concatenate([each.right.ravel() for each in samples]))


def _chapter_sized(curriculum: Curriculum, labelled: Labelled, chooser: random.Random) -> Curriculum:
    used = {key for _, points in labelled for key in points}
    leaves = [point for point in curriculum.points if point.id in used]
    start = chooser.randrange(max(1, len(leaves) - 15))
    kept = {p.id for leaf in leaves[start : start + 15] for p in (leaf, *curriculum.ancestors(leaf))}
    return Curriculum(curriculum.name, tuple(point for point in curriculum.points if point.id in kept))


def _units(records: Sequence[Record], chooser: random.Random) -> Iterator[tuple[str, str, Curriculum, Labelled]]:
    by_course = defaultdict(list)
    for record in records:
        if record.source in ("oak", "openstax") and record.subject and record.group:
            by_course[record.source, record.subject].append(record)
    for (_, subject), course in sorted(by_course.items()):
        groups = sorted({record.group or "" for record in course})
        books = sorted({group.rpartition("/")[0] for group in groups} - {""})
        points = [Point(book, None, book) for book in books]
        points += [Point(group, group.rpartition("/")[0] or None, group.rpartition("/")[2]) for group in groups]
        chosen = chooser.sample(course, min(len(course), 900))
        labelled = [(analyse(_stretch(record.text, chooser)), {record.group or ""}) for record in chosen]
        yield "en", subject, Curriculum(subject, tuple(points)), labelled


def _stretch(text: str, chooser: random.Random) -> str:
    """Mostly a few sentences, the length of a question."""
    sentences = re.split(r"(?<=[.?\n])\s*", text)
    start = chooser.randrange(max(1, len(sentences) - 3))
    return text if chooser.random() < 0.3 else " ".join(sentences[start : start + chooser.randint(2, 5)])


def _judged(
    records: Sequence[Record], verdicts: Mapping[str, Mapping[str, bool]]
) -> Iterator[tuple[str, str, Curriculum, Labelled]]:
    by_curriculum: defaultdict[str, Labelled] = defaultdict(list)
    for record in records:
        if right := [key.split(":") for key, verdict in verdicts.get(str(record.id), {}).items() if verdict]:
            by_curriculum[right[0][0]].append(
                (analyse(record.text), {key for name, key in right if name == right[0][0]})
            )
    for name, labelled in sorted(by_curriculum.items()):
        if len(labelled) >= 15:
            points = tuple(replace(point, aliases=(), terms=()) for point in built_in(name).points)
            yield language_of(name), points[0].subject or "", Curriculum(name, points), labelled
