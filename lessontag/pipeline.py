"""A worker's job: claim resources, read, analyse and tag them, and write the results."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from threading import Event, Lock

from lessontag.catalogue import jobs
from lessontag.catalogue.fulltext import Entry, weigh
from lessontag.catalogue.leases import renewing
from lessontag.catalogue.parts import Part
from lessontag.catalogue.results import Result, Task, load_tasks, write_results
from lessontag.catalogue.store import Catalogue
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import TooSlowError, UnavailableError, UnreadableError
from lessontag.language.analysis import analyse
from lessontag.learner import Learner
from lessontag.reading.capped import CappedReader
from lessontag.reading.document import Document
from lessontag.reading.exams.versions import fingerprints
from lessontag.tagging.context import Context
from lessontag.tagging.documents import Submitted, Tagged, tag_documents
from lessontag.tagging.labels import Labels
from lessontag.tagging.tagger import Tagger

log = logging.getLogger(__name__)

# In the tagging queue a file gets this long before it is passed to the long queue.
_QUICK_READ_SECONDS = 1
# A batch is cut short after about a second's work, so that a fresh upload gets its turn.
_READING_SECONDS, _BATCH_CHARACTERS = 0.5, 400_000
# While uploads stream in, a short wait makes one batch of what would be several, each with two commits.
_GATHER_SECONDS = 0.1
_GAVE_UP = f"Tagging stopped {jobs.MOST_ATTEMPTS} times on this resource. The worker's log has the cause."
_WITH_ITS_PAPER = Result(Entry([], b""), Labels())
_TITLE_LENGTH = 70


class Pipeline:
    def __init__(self, catalogue: Catalogue, wake: Callable[[jobs.Queue], None]) -> None:
        self.stopping = Event()
        self._busy = Lock()
        self.tagger, self._learner = Tagger(), Learner(catalogue)
        self.reader = CappedReader(catalogue.settings.read_memory_mb, self.stopping)
        self.catalogue, self._database, self._wake = catalogue, catalogue.database, wake

    def drain(self, queue: jobs.Queue) -> None:
        """Work until the queue is empty or `stopping` is set. The long queue has the trainings too."""
        is_first = True
        while not self.stopping.is_set():
            if queue == "long" and self._learner.step():
                continue
            with self._busy:
                if self.stopping.is_set() or not (claimed := self.step(queue, call_others=is_first)):
                    return
            is_first = False
            if 1 < claimed < jobs.BATCH / 2:
                self.stopping.wait(_GATHER_SECONDS)

    def close(self) -> None:
        """Stop, once the work in hand has been written or given back."""
        self.stopping.set()
        self._learner.close()
        with self._busy:
            self.reader.close()

    def step(self, queue: jobs.Queue, *, call_others: bool = False) -> int:
        """Do one claim's work, and return how many resources it held."""
        seconds = self.catalogue.settings.lease_seconds
        with self._database.writing() as connection:
            claim = jobs.claim(connection, queue, seconds)
            if claim is None:
                return 0
            tasks, shelf = load_tasks(connection, claim), self.catalogue.shelf(connection)
            self.tagger.use(self.catalogue.models(connection))
        if call_others and (queue == "long" or len(tasks) == jobs.BATCH):
            self._wake(queue)
        try:
            with renewing(self._database, seconds, lambda connection: jobs.renew(connection, claim.token, seconds)):
                self._work(queue, claim, tasks, shelf)
        except UnavailableError, KeyboardInterrupt:
            # No fault of the resources', so it must not use up their attempts.
            with self._database.writing() as connection:
                jobs.give_back(connection, claim.token)
            raise
        except Exception:
            log.exception("Tagging failed for resources %s; each is tried again alone", claim.resource_ids)
            with self._database.writing() as connection:
                jobs.abandon(connection, claim.token)
        return len(claim.resource_ids)

    def _work(self, queue: jobs.Queue, claim: jobs.Claim, tasks: list[Task], shelf: Shelf) -> None:
        results: dict[int, Result] = {}
        too_long: list[int] = []
        readable: list[tuple[Task, Document]] = []
        deadline, characters = time.monotonic() + _READING_SECONDS, 0
        with suppress(InterruptedError):
            for task in tasks:
                if task.kind == "question":
                    results[task.resource_id] = _WITH_ITS_PAPER
                    continue
                found = _GAVE_UP if claim.attempts > jobs.MOST_ATTEMPTS else self._read(queue, task)
                if found is None:
                    too_long.append(task.resource_id)
                elif isinstance(found, str):
                    results[task.resource_id] = Result(_entry(task, Counter()), Labels(), error=found)
                else:
                    readable.append((task, found))
                    characters += len(found.text)
                if self.stopping.is_set() or time.monotonic() > deadline or characters > _BATCH_CHARACTERS:
                    break
        submitted = (Submitted(document, _context(task), task.split, task.earlier) for task, document in readable)
        for (task, document), tagged in zip(readable, tag_documents(self.tagger, submitted, shelf), strict=True):
            results[task.resource_id] = Result(
                _entry(task, tagged.analysis.index_counts()),
                tagged.labels,
                None if task.document else document,
                " ".join(filter(None, (document.notice, tagged.notice))) or None,
                questions=list(_questions(task, tagged)),
            )
        with self._database.writing() as connection:
            write_results(connection, claim.token, results, self.tagger.version)
            if too_long:
                jobs.give_back(connection, claim.token, too_long, "long")
            if len(results) < len(tasks):
                jobs.give_back(connection, claim.token)
        if too_long:
            self._wake("long")

    def _read(self, queue: jobs.Queue, task: Task) -> Document | str | None:
        """The resource's text; or why it has none; or None if it turns out to belong in the long queue."""
        if task.document:
            return task.document
        settings = self.catalogue.settings
        seconds = settings.read_seconds if queue == "long" else min(settings.read_seconds, _QUICK_READ_SECONDS)
        path = self.catalogue.files.path(task.file_digest or "")
        try:
            document = self.reader.read(path, task.filename or "", task.encoding, seconds)
        except UnreadableError as error:
            has_more_time = isinstance(error, TooSlowError) and seconds < settings.read_seconds
            return None if has_more_time else str(error)
        return None if queue != "long" and jobs.queue_for(characters=len(document.text)) == "long" else document


def _questions(task: Task, paper: Tagged) -> Iterator[tuple[Part, Result]]:
    documents = [each.question.document for each in paper.questions]
    for each, document, name in zip(paper.questions, documents, fingerprints(documents), strict=True):
        number, opening = each.question.number, each.question.text.partition("\n")[0]
        title = f"{number}. {opening[:_TITLE_LENGTH]}{'…' * (len(opening) > _TITLE_LENGTH)}"
        entry = _entry(replace(task, title=None, filename=None), each.analysis.index_counts())
        yield Part(name, "question", number, title, document, each.earlier_id), Result(entry, each.labels)


def _entry(task: Task, counts: Counter[str]) -> Entry:
    """A resource is found by its details as well as by its text."""
    heading: Counter[str] = Counter()
    if task.title or task.filename:
        heading = analyse(f"{task.title or ''} {PurePath(task.filename or '').stem}").index_counts()
        counts.update(heading)
    if task.author or task.publication:
        counts.update(analyse(f"{task.author or ''} {task.publication or ''}").index_counts())
    return weigh(counts, heading)


def _context(task: Task) -> Context:
    course = task.course
    return Context(
        title=task.title,
        filename=task.filename,
        course=(course.title or course.name) if course else None,
        course_ages=course.ages if course else None,
        curriculum=task.curriculum or (course.curriculum if course else None),
        subject=task.subject,
        ages=task.ages,
    )
