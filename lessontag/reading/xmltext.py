"""Documents that are one XML file: Word's XML, flat OpenDocument, FictionBook and a Moodle glossary."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lessontag.errors import UnreadableError
from lessontag.reading.banks.wording import formatted_text
from lessontag.reading.document import Document, Passage
from lessontag.reading.xml import local_name, parse_xml

_ROOTS = ("wordDocument", "package", "document", "FictionBook")
_PARAGRAPHS = ("p", "h", "v", "subtitle")
# Pictures, field codes, deletions and pinyin.
_NOT_TEXT = ("binData", "binary", "binary-data", "instrText", "delText", "rt", "ruby-text")


def read_xml(text: str) -> Document:
    root = parse_xml(text.encode(), "utf-8")
    if root.tag == "GLOSSARY" and (info := root.find("INFO")) is not None:
        return _glossary(info)
    if local_name(root) not in _ROOTS or next(_paragraphs(root), None) is None:
        raise UnreadableError(f"The file is XML of an unsupported kind (<{local_name(root)[:40]}>).")
    return Document((Passage("\n".join(paragraph_texts(root))),))


def paragraph_texts(root: Element) -> Iterator[str]:
    return filter(str.strip, ("".join(_texts(each)) for each in _paragraphs(root)))


def _glossary(info: Element) -> Document:
    def passage(element: Element, name: str, text: str, form: str) -> Passage:
        words = formatted_text(element.findtext(text, ""), element.findtext(form))
        return Passage(f"{element.findtext(name, '').strip()}\n{words}")

    entries = (passage(entry, "CONCEPT", "DEFINITION", "FORMAT") for entry in info.iterfind("ENTRIES/ENTRY"))
    return Document((passage(info, "NAME", "INTRO", "INTROFORMAT"), *entries))


def _paragraphs(element: Element) -> Iterator[Element]:
    for child in _children(element):
        if (name := local_name(child)) not in _NOT_TEXT:
            yield from [child] if name in _PARAGRAPHS else _paragraphs(child)


def _texts(element: Element) -> Iterator[str]:
    if (name := local_name(element)) not in _NOT_TEXT:
        yield " " if name in ("s", "tab", "br", "line-break") else _unindented(element.text)
        for child in _children(element):
            yield from _texts(child)
            yield _unindented(child.tail)


def _children(element: Element) -> list[Element]:
    """Office may keep a shape twice. The copy for older programs is the last, and has its formulas on one line."""
    if local_name(element) != "AlternateContent":
        return list(element)
    return [copy for copy in element if any(map(str.strip, copy.itertext()))][-1:]


def _unindented(text: str | None) -> str:
    return "" if not text or (text.isspace() and "\n" in text) else text
