"""A worker's job: claim resources, read, analyse and tag them, and write the results."""

import logging
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import starmap
from pathlib import Path
from threading import Event, Lock

from lessontag.catalogue import jobs
from lessontag.catalogue.fulltext import Entry
from lessontag.catalogue.leases import renewing
from lessontag.catalogue.members import Unpacked
from lessontag.catalogue.results import Result, write_results
from lessontag.catalogue.scans import retry_scans
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tasks import Task, load_tasks
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import UnavailableError
from lessontag.labelling import entry_of, result_of, submitted_of
from lessontag.learner import Learner
from lessontag.opener import Failure, Opener
from lessontag.reading import ocr
from lessontag.reading.document import Document
from lessontag.reading.package import Room
from lessontag.tagging.documents import tag_documents
from lessontag.tagging.labels import Labels
from lessontag.tagging.tagger import Tagger

log = logging.getLogger(__name__)

# A batch is cut short after about a second's work, so that a fresh upload gets its turn.
_READING_SECONDS, _BATCH_CHARACTERS = 0.5, 400_000
# While uploads stream in, a short wait makes one batch of what would be several, each with two commits.
_GATHER_SECONDS = 0.1
_GAVE_UP = Failure(f"Tagging stopped {jobs.MOST_ATTEMPTS} times on this resource. The worker's log has the cause.")
_WITH_ITS_PAPER = Result(Entry([], b""), Labels())


class Pipeline:
    def __init__(self, catalogue: Catalogue, wake: Callable[[jobs.Queue], None]) -> None:
        self.stopping = Event()
        self._busy = Lock()
        self.tagger, self._learner = Tagger(), Learner(catalogue)
        self.opener = Opener(catalogue, self.stopping)
        self.catalogue, self._database, self._wake = catalogue, catalogue.database, wake

    def drain(self, queue: jobs.Queue) -> None:
        """Work until the queue is empty or `stopping` is set. The long queue has the trainings too."""
        is_first = True
        while not self.stopping.is_set():
            if queue == "long" and self._learner.step():
                continue
            if queue == "ocr":
                self.retry_scans()
            with self._busy:
                if self.stopping.is_set() or not (claimed := self.step(queue, call_others=is_first)):
                    return
            is_first = False
            if 1 < claimed < jobs.BATCH / 2:
                self.stopping.wait(_GATHER_SECONDS)

    def retry_scans(self) -> None:
        """Queue the files that have waited for OCR, if it is here now."""
        is_more = ocr.is_installed()
        while is_more:
            with self._database.writing() as connection:
                is_more = bool(retry_scans(connection))

    def close(self) -> None:
        """Stop, once the work in hand has been written or given back."""
        self.stopping.set()
        self._learner.close()
        with self._busy:
            self.opener.reader.close()

    def step(self, queue: jobs.Queue, *, call_others: bool = False) -> int:
        """Do one claim's work, and return how many resources it held."""
        seconds = self.catalogue.settings.lease_seconds
        with self._database.writing() as connection:
            claim = jobs.claim(connection, queue, seconds)
            if claim is None:
                return 0
            tasks, shelf = load_tasks(connection, claim), self.catalogue.shelf(connection)
            self.tagger.use(self.catalogue.models(connection))
        if call_others and (queue != "tagging" or len(tasks) == jobs.BATCH):
            self._wake(queue)
        try:
            with (
                renewing(self._database, seconds, lambda connection: jobs.renew(connection, claim.token, seconds)),
                self.catalogue.files.scratch() as folder,
            ):
                self._work(queue, claim, tasks, shelf, Path(folder))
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

    def _work(self, queue: jobs.Queue, claim: jobs.Claim, tasks: list[Task], shelf: Shelf, folder: Path) -> None:
        results: dict[int, Result] = {}
        passed: defaultdict[jobs.Queue, list[int]] = defaultdict(list)
        readable: list[tuple[Task, Document | Unpacked]] = []
        for task, found in self._opened(queue, claim, tasks, folder):
            if task.above.is_paper:
                results[task.resource_id] = _WITH_ITS_PAPER
            elif isinstance(found, str):
                passed[found].append(task.resource_id)
            elif isinstance(found, Failure):
                entry = entry_of(task, Counter())
                results[task.resource_id] = Result(entry, Labels(), error=found.reason, needs_ocr=found.needs_ocr)
            else:
                readable.append((task, found))
        tagged = tag_documents(self.tagger, starmap(submitted_of, readable), shelf)
        for (task, found), each in zip(readable, tagged, strict=True):
            results[task.resource_id] = result_of(task, found, each)
        with self._database.writing() as connection:
            released = write_results(connection, self.catalogue.files, claim, results, self.tagger.version)
            for other, ids in passed.items():
                jobs.give_back(connection, claim.token, ids, other)
            if len(results) < len(tasks):
                jobs.give_back(connection, claim.token)
        has_members = any(result.unpacked for result in results.values())
        for other in ("tagging", "long", *passed) if has_members else passed:
            self._wake(other)
        self.catalogue.files.release(self._database, released)

    def _opened(
        self, queue: jobs.Queue, claim: jobs.Claim, tasks: list[Task], folder: Path
    ) -> Iterator[tuple[Task, Document | Unpacked | Failure | jobs.Queue]]:
        """As many as make a batch. A package ends one, since it changes what is left of its upload's limits."""
        deadline, characters = time.monotonic() + _READING_SECONDS, 0
        rooms: dict[tuple[int, int], Room] = {}
        with suppress(InterruptedError):
            for task in tasks:
                found = (
                    _GAVE_UP if claim.attempts > jobs.MOST_ATTEMPTS else self.opener.open(queue, task, folder, rooms)
                )
                yield task, found
                characters += len(found.text) if isinstance(found, Document) else 0
                is_full = time.monotonic() > deadline or characters > _BATCH_CHARACTERS
                if (
                    self.stopping.is_set()
                    or is_full
                    or (not task.document and any(folder.iterdir()))
                    or isinstance(found, Unpacked)
                ):
                    return
