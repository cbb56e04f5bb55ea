"""Documents that are one XML file: Word's XML, flat OpenDocument and FictionBook."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lessontag.errors import UnreadableError
from lessontag.reading.document import Document, Passage
from lessontag.reading.xml import local_name, parse_xml

_ROOTS = ("wordDocument", "package", "document", "FictionBook")
_PARAGRAPHS, _NOT_TEXT = ("p", "h", "v", "subtitle"), ("binData", "binary", "binary-data", "instrText", "delText")


def read_xml(text: str) -> Document:
    root = parse_xml(text.encode(), "utf-8")
    if local_name(root) not in _ROOTS or not (paragraphs := ["".join(_texts(each)) for each in _paragraphs(root)]):
        raise UnreadableError(f"The file is XML of an unsupported kind (<{local_name(root)[:40]}>).")
    return Document((Passage("\n".join(filter(str.strip, paragraphs))),))


def _paragraphs(element: Element) -> Iterator[Element]:
    for child in element:
        yield from [child] if local_name(child) in _PARAGRAPHS else _paragraphs(child)


def _texts(element: Element) -> Iterator[str]:
    if (name := local_name(element)) not in _NOT_TEXT:
        yield " " if name in ("s", "tab", "br", "line-break") else _unindented(element.text)
        for child in element:
            yield from _texts(child)
            yield _unindented(child.tail)


def _unindented(text: str | None) -> str:
    return "" if not text or (text.isspace() and "\n" in text) else text
