"""The second half of a worker's job: what the tagger is told of a resource, and the result to store."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from lessontag.catalogue.fulltext import Entry, weigh
from lessontag.catalogue.members import Unpacked
from lessontag.catalogue.parts import Part
from lessontag.catalogue.results import Result
from lessontag.catalogue.tasks import Above, Task
from lessontag.language.analysis import analyse
from lessontag.language.cues import find_cue
from lessontag.reading.document import Document
from lessontag.reading.exams.versions import fingerprints
from lessontag.tagging.context import Context
from lessontag.tagging.documents import Submitted, Tagged
from lessontag.tagging.labels import SURE, AgeLabel, Labels, SubjectLabel

_TITLE_LENGTH = 70


def _is_package(task: Task, found: Document | Unpacked) -> bool:
    return isinstance(found, Unpacked) or (task.kind == "package" and bool(task.document and task.file_digest))


def submitted_of(task: Task, found: Document | Unpacked) -> Submitted:
    document = found.package.outline if isinstance(found, Unpacked) else found
    if not any(passage.text for passage in document.passages):
        name = None if task.title else PurePath(task.filename or "").stem.replace("_", " ")
        return Submitted(Document.of("\n".join(filter(None, (name, task.description)))), _context(task), False)
    return Submitted(document, _context(task), False if _is_package(task, found) else task.split, task.earlier)


def result_of(task: Task, found: Document | Unpacked, tagged: Tagged) -> Result:
    document, is_package = found.package.outline if isinstance(found, Unpacked) else found, _is_package(task, found)
    return Result(
        entry_of(task, tagged.analysis.index_counts()),
        _guided(replace(tagged.labels, points=()) if is_package else tagged.labels, task.above),
        None if task.document else document,
        " ".join(filter(None, (document.notice, tagged.notice))) or None,
        needs_ocr=None if task.document else document.scans,
        questions=list(_questions(task, tagged)),
        is_package=is_package,
        unpacked=found if isinstance(found, Unpacked) else None,
    )


def _guided(labels: Labels, above: Above) -> Labels:
    """What a person has confirmed of a package holds for its members, unless one is surely otherwise."""
    subject, age = labels.subject, labels.age
    if above.subject and not (subject and subject.status in SURE):
        subject = SubjectLabel(above.subject, 1.0, "applied", ())
    if above.ages and not (age and age.status in SURE and not age.ages.overlaps(above.ages)):
        age = AgeLabel.of(above.ages, 1.0, "applied", ())
    return replace(labels, subject=subject, age=age)


def _questions(task: Task, paper: Tagged) -> Iterator[tuple[Part, Result]]:
    documents = [each.question.document for each in paper.questions]
    for each, document, name in zip(paper.questions, documents, fingerprints(documents), strict=True):
        number, opening = each.question.number, each.question.text.partition("\n")[0]
        title = f"{number}. {opening[:_TITLE_LENGTH]}{'…' * (len(opening) > _TITLE_LENGTH)}"
        entry = entry_of(replace(task, title=None, filename=None, description=None), each.analysis.index_counts())
        yield (
            Part(name, "question", number, title, document, each.earlier_id),
            Result(entry, _guided(each.labels, task.above)),
        )


def entry_of(task: Task, counts: Counter[str]) -> Entry:
    """A resource is found by its details as well as by its text."""
    heading: Counter[str] = Counter()
    if task.title or task.filename:
        heading = analyse(f"{task.title or ''} {PurePath(task.filename or '').stem}").index_counts()
        counts.update(heading)
    if details := " ".join(filter(None, (task.author, task.publication, task.description, task.section))):
        counts.update(analyse(details).index_counts())
    return weigh(counts, heading)


def _context(task: Task) -> Context:
    course = task.course
    # The nearest heading that states a class is the one to go by.
    setting = (task.section, *task.above.titles, (course.title or course.name) if course else None)
    return Context(
        title=task.title,
        filename=task.filename,
        course=next((name for name in setting if name and find_cue(name)), setting[-1]),
        course_ages=task.above.ages or (course.ages if course else None),
        curriculum=task.curriculum or (course.curriculum if course else None),
        subject=task.subject,
        ages=task.ages,
    )
