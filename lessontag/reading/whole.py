"""A file as one text, for the commands: with OCR where it is installed, and with all of a package's members."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from lessontag.errors import NeedsOcrError, NoTextError, UnreadableError
from lessontag.reading import ocr
from lessontag.reading.capped import CappedReader
from lessontag.reading.document import Document, Passage, Place
from lessontag.reading.finishing import finished_document
from lessontag.reading.package import Member, Package, Room
from lessontag.reading.request import Request
from lessontag.settings import Settings

_MOST_NOTICES = 20


class WholeReader:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._reader = settings, CappedReader(settings.read_memory_mb)
        self._room = Room()

    def read(self, path: Path, encoding: str | None = None) -> Document:
        self._room = Room()
        return self._read(path, path.name, encoding, self._room.depth)

    def close(self) -> None:
        self._reader.close()

    def _read(self, path: Path, filename: str, encoding: str | None, depth: int) -> Document:
        with TemporaryDirectory(prefix="lessontag-") as folder:
            found = self._open(Request(path, filename, Path(folder), encoding, replace(self._room, depth=depth)))
            if isinstance(found, Document):
                return found
            size = sum(member.file.stat().st_size for member in found.members if member.file)
            self._room = Room(self._room.members - len(found.members), self._room.bytes - size)
            notices = [found.notice] if found.notice else []
            passages = [passage for member in found.members for passage in self._passages(member, depth, notices)]
        if notices and not passages and not found.title:
            raise UnreadableError(f"Nothing in the package could be read. {notices[0]}")
        more = [f"And {len(notices) - _MOST_NOTICES:,} more."] * (len(notices) > _MOST_NOTICES)
        opening = Passage("\n".join(filter(None, (found.title, found.description))))
        return finished_document(Document((opening, *passages), "\n".join([*notices[:_MOST_NOTICES], *more]) or None))

    def _open(self, request: Request) -> Document | Package:
        try:
            found = self._reader.read(request, self._settings.read_seconds)
            if not (isinstance(found, Document) and found.scans and ocr.is_installed()):
                return found
        except NeedsOcrError:
            if not ocr.is_installed():
                raise
        return self._reader.read(replace(request, ocr=True), self._settings.ocr_seconds)

    def _passages(self, member: Member, depth: int, notices: list[str]) -> Iterator[Passage]:
        name, document = member.title or member.filename, member.document or Document(())
        try:
            if member.error:
                raise UnreadableError(member.error)
            if member.file:
                document = self._read(member.file, member.filename or "", None, depth - 1)
        except NoTextError:
            pass
        except UnreadableError as error:
            notices.append(f"{name or member.name}: {error}")
            return
        if document.notice:
            notices.append(f"{name or member.name}: {document.notice}")
        heading = None if name and document.text.startswith(name) else name
        text = "\n".join(filter(None, (heading, member.description, document.text)))
        yield Passage(text, Place.section(name or text.partition("\n")[0]))
