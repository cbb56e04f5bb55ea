"""OLE compound files: Office's formats before 2007, and the later ones when they are encrypted."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import anydoc
import olefile  # type: ignore[import-untyped]

from lessontag.errors import UnreadableError
from lessontag.reading.equations import shown_in_doc

OLE = b"\xd0\xcf\x11\xe0"
ENCRYPTED = "The file is encrypted. Save a copy without its password."

_DAMAGED = "The file is damaged: its table of contents cannot be read. Save it again."
_TOO_OLD = "The file's format, Word 95 or earlier, is too old. Open it in Word or LibreOffice and save it as .docx."
_KINDS: dict[str, anydoc.Format] = {"WordDocument": "doc", "PowerPoint Document": "ppt", "Workbook": "xlsx"}
_WORD_6 = (b"\xdc\xa5", b"\x97\xa6", b"\x98\xa6", b"\x99\xa6")  # the last three are of East Asian editions
_WORD_2 = (b"\x9b\xa5\x21\x00", b"\xdb\xa5\x2d\x00")
_SECTOR, _FREE = 512, b"\xff" * 4


def refuse_old_word(data: bytes) -> None:
    if data.startswith(_WORD_2) or (data.startswith(OLE) and stream(data, "WordDocument").startswith(_WORD_6)):
        raise UnreadableError(_TOO_OLD)


def identified(data: bytes) -> tuple[bytes, anydoc.Format]:
    """For a file that anydoc does not know: a copy that it may, or the cause."""
    with _opened(io.BytesIO(data)) as ole:
        if ole.exists("EncryptedPackage"):
            raise UnreadableError(ENCRYPTED)
        if not (kind := next((kind for name, kind in _KINDS.items() if ole.exists(name)), None)):
            raise UnreadableError(
                "The file is in an unsupported format: it is no Word, PowerPoint or Excel document. Save it as a PDF."
            )
    if not anydoc.format_from_bytes(mended := _mended(data)):
        raise UnreadableError(_DAMAGED)
    return mended, kind


def with_shown_equations(data: bytes) -> bytes:
    """A .doc, for `equations.with_equations`."""
    before = stream(data, "WordDocument")
    if (after := shown_in_doc(before)) == before:
        return data
    with _opened(copy := io.BytesIO(data)) as ole:
        ole.write_stream("WordDocument", after)
        return copy.getvalue()


def stream(data: bytes, name: str) -> bytes:
    """Empty if there is none, or if it cannot be reached: anydoc is the judge of damage."""
    try:
        with _opened(io.BytesIO(data)) as ole:
            return bytes(ole.openstream(name).read())
    except UnreadableError:
        return b""


@contextmanager
def _opened(file: io.BytesIO) -> Iterator[Any]:
    try:
        with olefile.OleFileIO(file) as ole:
            yield ole
    except OSError, ValueError, IndexError, OverflowError, AttributeError, RecursionError, struct.error:
        raise UnreadableError(_DAMAGED) from None


def _mended(data: bytes) -> bytes:
    """Some programs leave rubbish in the table of sectors, past the file's end. Word does not mind, but anydoc does."""
    copy, sectors, each = bytearray(data), (len(data) - 1) // _SECTOR, _SECTOR // len(_FREE)
    for number, table in enumerate(struct.unpack_from("<109I", data, 76)):
        if table < sectors and (used := max(sectors - number * each, 0)) < each:
            start = (table + 1) * _SECTOR
            copy[start + used * len(_FREE) : start + _SECTOR] = _FREE * (each - used)
    return bytes(copy)
