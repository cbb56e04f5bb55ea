"""Text beside a file's body, which anydoc leaves out: a workbook's text boxes, and a Word file's page headers."""

import io
import re
import struct
import zipfile
from collections.abc import Iterator

from lessontag.errors import UnreadableError
from lessontag.reading.compound import OLE, stream
from lessontag.reading.marking import MOST_BYTES, ZIP_FAULTS
from lessontag.reading.xml import parse_xml
from lessontag.reading.xmltext import paragraph_texts

_OBJECT, _TEXT_OBJECT, _CONTINUE, _COMMENT = 0x5D, 0x1B6, 0x3C, b"\x19\0"


def text_boxes(workbook: bytes) -> str:
    if workbook.startswith(OLE):
        return "".join(_old_text_boxes(stream(workbook, "Workbook")))
    return _parts(workbook, r"xl/(?:drawings/drawing|diagrams/data)\d*\.xml")


def page_headers(docx: bytes) -> str:
    return _parts(docx, r"word/(?:header|footer)\d*\.xml")


def _parts(data: bytes, names: str) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = [each for each in archive.infolist() if re.fullmatch(names, each.filename)]
            if sum(each.file_size for each in parts) > MOST_BYTES:
                return ""
            return "\n".join(line for each in parts for line in paragraph_texts(parse_xml(archive.read(each), "utf-8")))
    except (*ZIP_FAULTS, UnreadableError):
        return ""  # a damaged drawing does not cost the cells


def _old_text_boxes(book: bytes) -> Iterator[str]:
    """In an .xls, a box's record gives the length of its text, and the next records hold it."""
    place, left, is_comment = 0, 0, False
    while place + 4 <= len(book):
        kind, size = struct.unpack_from("<HH", book, place)
        body, place = book[place + 4 : place + 4 + size], place + 4 + size
        if kind == _CONTINUE and left > 0 and body:
            yield body[1:].decode("utf-16-le" if body[0] else "latin-1", "replace")
            left -= (size - 1) // (2 if body[0] else 1)
        elif kind == _OBJECT:
            is_comment = body[4:6] == _COMMENT
        elif kind == _TEXT_OBJECT and not is_comment:
            left = int.from_bytes(body[10:12], "little")
            yield "\n"
