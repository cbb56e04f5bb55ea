"""Plain text."""

from lessontag.reading.decoding import decode
from lessontag.reading.document import Document, Passage


def read_plain(data: bytes, encoding: str | None) -> Document:
    return Document((Passage(decode(data, encoding)),))
