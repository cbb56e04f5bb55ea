"""Moodle XML, the export of a question bank."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lessontag.reading.banks.moodle import PLACEHOLDERS, MoodleQuestion, category_path
from lessontag.reading.banks.wording import formatted_text
from lessontag.reading.package import Member
from lessontag.reading.xml import stream_xml

_OPTIONS = ("answer", "selectoption", "dragbox", "drag", "row/optiontext")
_MARK = re.compile(rb"<questiontext|<question\s+type\s*=\s*.category|<quiz\s*/>|<quiz>\s*</quiz>")


def is_moodle_xml(opening: bytes) -> bool:
    """Other programs have a <quiz> too."""
    return bool(_MARK.search(opening))


def moodle_questions(data: bytes, encoding: str | None) -> Iterator[Member]:
    section = ""
    for element, _ in stream_xml(data, ("question",), encoding):
        kind = element.get("type", "")
        if kind == "category":
            section = category_path(_source(element.find("category")))
        elif kind not in PLACEHOLDERS:
            yield _question(element, kind).member(element.findtext("idnumber", "").strip(), section)


def _question(element: Element, kind: str) -> MoodleQuestion:
    text = element.find("questiontext")
    return MoodleQuestion(
        kind,
        _source(element.find("name")),
        _source(text),
        None if text is None else text.get("format"),
        [_text(each) for path in _OPTIONS for each in element.iterfind(path)],
        [(_text(each), _text(each.find("answer"))) for each in element.iterfind("subquestion")],
        [_text(each) for each in element.iterfind("answers/subqtext")],
    )


def _source(element: Element | None) -> str:
    """Its <text> alone: beside that are its files, in base64."""
    if element is None:
        return ""
    text = element.find("text")
    return ((element.text or "") if text is None else "".join(text.itertext())).strip()


def _text(element: Element | None) -> str:
    return "" if element is None else formatted_text(_source(element), element.get("format"))
