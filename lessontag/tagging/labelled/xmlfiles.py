"""Reading XML: a list of records, or what `lessontag analyse` wrote."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from lessontag.errors import InvalidError, UnreadableError
from lessontag.reading.document import tidy
from lessontag.reading.xml import local_name, root_name, stream_xml
from lessontag.tagging.labelled.headings import kind_of
from lessontag.tagging.labelled.rows import row_fields, text_id

ANALYSIS_FORMAT = "1"
LABEL_ATTRIBUTES = ("subject", "age_min", "age_max", "audience", "weight", "source", "group")

_HEAD = 8192
_MARKS = {"records": re.compile(rb"<record[\s/>]", re.I), "analyses": re.compile(rb"<analyses\s[^>]*\bformat=", re.I)}


def xml_root(path: Path) -> str | None:
    """`records` or `analyses`, for a file that is one of those."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            head = file.read(_HEAD).replace(b"\0", b"")  # UTF-16 too
    except OSError:
        return None  # whoever reads the file next says why
    root = (root_name(head) or "").lower()
    return root if root in _MARKS and _MARKS[root].search(head) else None


def scan_xml(
    path: Path, with_labels: bool, encoding: str | None
) -> Iterator[tuple[str, dict[str, Any]] | InvalidError]:
    """Each record's place and fields, or what is wrong with it."""
    is_analysis, number = xml_root(path) == "analyses", 0
    try:
        # An analysis is fifty times its text, so it is not held in memory.
        with path.open("rb") as file:
            source, names = (file, ("analysis",)) if is_analysis else (file.read(), ("record", "Record", "RECORD"))
            for number, (element, _) in enumerate(stream_xml(source, names, None if is_analysis else encoding), 1):
                yield _fields(f"Record {number}", element, with_labels)
    except (UnreadableError, ValueError) as error:
        yield InvalidError(str(error))
    else:
        if not number:
            yield InvalidError("The file has no records.")


def _tag(element: Element) -> str:
    return local_name(element).lower()


def _fields(place: str, element: Element, with_labels: bool) -> tuple[str, dict[str, Any]] | InvalidError:
    if _tag(element) == "analysis":
        return place, _analysed(element)
    try:
        fields = row_fields(((heading, tidy(cell)) for heading, cell in _pairs(element)), with_labels)
    except InvalidError as error:
        return InvalidError(f"{place}: {error}")
    return (place, {"id": text_id(fields["text"])} | fields) if fields else InvalidError(f"{place} has no text.")


def _pairs(record: Element) -> Iterator[tuple[str, str]]:
    yield from record.attrib.items()
    yield "text", record.text or ""
    for child in record:
        tag = _tag(child)
        if tag == "labels" and len(child):
            yield from child.attrib.items()
        if kind_of(tag) == "age" and "min" in child.attrib:
            yield from ((f"age_{end}", years) for end, years in child.attrib.items())
        is_list = kind_of(tag) in ("point", "option", "label") and len(child)
        for item in child if is_list else [child]:
            content = "".join(item.itertext()).strip() or item.get("id") or item.get("name") or ""
            yield _tag(item) if kind_of(_tag(item)) and tag == "labels" else tag, content


def _analysed(analysis: Element) -> dict[str, Any]:
    """The words and features are worked out again from the text, so an analysis outlives a change in them."""
    fields: dict[str, Any] = {
        "id": analysis.get("id"),
        "filename": analysis.get("filename"),
        "language": analysis.get("stated-language"),
        "title": analysis.findtext("title"),
        "text": analysis.findtext("text"),
    }
    if number := analysis.get("number"):
        fields["id"] = int(number)
    if (labels := analysis.find("labels")) is not None:
        fields |= {name: labels.get(name) for name in LABEL_ATTRIBUTES}
        if (points := labels.find("points")) is not None:
            fields["points"] = [point.text or "" for point in points]
    return fields
