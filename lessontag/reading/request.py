"""A file to read, and the messages that carry it to the reading process and its result back."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lessontag import errors
from lessontag.reading.document import Document
from lessontag.reading.package import Member, Package, Room


@dataclass(frozen=True)
class Request:
    path: Path
    filename: str
    folder: Path
    """An empty one, for a package's files. The caller removes it."""
    encoding: str | None = None
    room: Room = field(default_factory=Room)
    ocr: bool = False
    """Set only where OCR is installed and there is time for it."""


def encode(message: object) -> bytes:
    def fields(value: object) -> object:
        match value:
            case Document():
                return {"text": value.text, "places": value.places, "notice": value.notice, "scans": value.scans}
            case Path():
                return str(value)
            case Exception():
                return {"fault": type(value).__name__, "message": str(value)}
        return vars(value)

    # A file's name on disk need not be UTF-8.
    return json.dumps(message, ensure_ascii=False, default=fields).encode(errors="surrogatepass")


def decode_request(message: bytes) -> tuple[Request, float]:
    """With the seconds that it may take."""
    given, seconds = json.loads(message)
    paths = {name: Path(given[name]) for name in ("path", "folder")}
    return Request(**given | paths | {"room": Room(**given["room"])}), seconds


def decode_result(message: bytes) -> Document | Package:
    """Raises the reader's error, if that is what it gave."""
    given = json.loads(message)
    if "fault" in given:
        raise getattr(errors, given["fault"])(given["message"])
    if "members" not in given:
        return Document.of(**given)
    return Package(**given | {"members": tuple(map(_member, given["members"]))})


def _member(given: dict[str, Any]) -> Member:
    document, file = given["document"], given["file"]
    given.update(document=document and Document.of(**document), file=file and Path(file))
    return Member(**given)
