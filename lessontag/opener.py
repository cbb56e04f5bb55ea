"""The first half of a worker's job: a claimed resource's content, or the queue that it belongs in."""

from dataclasses import dataclass
from pathlib import Path
from threading import Event

from lessontag.catalogue import jobs
from lessontag.catalogue.members import Unpacked
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tasks import Task, room_left
from lessontag.errors import NeedsOcrError, NoTextError, TooSlowError, UnreadableError
from lessontag.reading import ocr
from lessontag.reading.capped import CappedReader
from lessontag.reading.document import Document
from lessontag.reading.package import Package, Room
from lessontag.reading.request import Request

# In the tagging queue a file gets this long, and a package this many members, before it is passed to the long queue.
_QUICK_SECONDS, _QUICK_MEMBERS = 1, 200


@dataclass(frozen=True)
class Failure:
    reason: str
    needs_ocr: bool = False


class Opener:
    def __init__(self, catalogue: Catalogue, stopping: Event) -> None:
        self._catalogue = catalogue
        self.reader = CappedReader(catalogue.settings.read_memory_mb, stopping)

    def open(
        self, queue: jobs.Queue, task: Task, folder: Path, rooms: dict[tuple[int, int], Room]
    ) -> Document | Unpacked | Failure | jobs.Queue:
        """`rooms` keeps, for one claim, what is left of each upload's limits."""
        if task.document:
            return task.document
        if not task.file_digest:
            return Failure(task.error or "Its package does not hold its content.")
        settings, files = self._catalogue.settings, self._catalogue.files
        with_ocr = queue == "ocr" and ocr.is_installed()
        seconds = settings.ocr_seconds if with_ocr else settings.read_seconds
        path, room = files.path(task.file_digest), self._room(task, rooms)
        request = Request(path, task.filename or "", folder, task.encoding, room, with_ocr)
        try:
            found = self.reader.read(request, min(seconds, _QUICK_SECONDS) if queue == "tagging" else seconds)
        except NoTextError as error:
            return Document.of("", notice=f"{error} It is catalogued under its title and description.")
        except NeedsOcrError as error:
            return Failure(str(error), needs_ocr=not with_ocr) if queue == "ocr" else "ocr"
        except UnreadableError as error:
            has_more_time = isinstance(error, TooSlowError) and queue == "tagging" and seconds > _QUICK_SECONDS
            return "long" if has_more_time else Failure(str(error))
        if isinstance(found, Package):
            if queue == "tagging" and len(found.members) > _QUICK_MEMBERS:
                return "long"
            return Unpacked(found, {m.name: files.adopt(m.file, m.filename or "") for m in found.members if m.file})
        if found.scans and queue != "ocr":
            return "ocr"
        return "long" if queue == "tagging" and jobs.queue_for(characters=len(found.text)) == "long" else found

    def _room(self, task: Task, rooms: dict[tuple[int, int], Room]) -> Room:
        if task.root_id is None:
            return Room()
        if (key := (task.root_id, task.above.depth)) not in rooms:
            with self._catalogue.database.reading() as connection:
                rooms[key] = room_left(connection, task)
        return rooms[key]
