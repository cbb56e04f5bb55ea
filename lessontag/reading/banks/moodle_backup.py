"""The questions.xml of a Moodle backup, from 2.0 on."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import IO
from xml.etree.ElementTree import Element

from lessontag.reading.banks.moodle import PLACEHOLDERS, MoodleQuestion, section_of
from lessontag.reading.banks.wording import formatted_text
from lessontag.reading.package import Member, Room
from lessontag.reading.xml import stream_xml

_DEEPEST_CATEGORY = 20

type _Categories = dict[str, tuple[str, str]]


def backup_questions(questions_xml: IO[bytes]) -> Iterator[Member]:
    """The latest version of each question. Only their words are held, until the categories above them are known."""
    categories: _Categories = {}
    found: dict[str, tuple[int, str, str, MoodleQuestion | None, list[str]]] = {}
    embedded: dict[str, str] = {}
    for element, around in stream_xml(questions_xml, ("question", "question_category", "question_bank_entry")):
        above = {each.tag: each for each in around}
        if element.tag == "question_category":
            categories[element.get("id", "")] = _field(element, "name"), _field(element, "parent")
        if element.tag != "question" or "question_category" not in above or around[-1].tag != "questions":
            continue
        if _field(element, "qtype") in PLACEHOLDERS:
            continue
        if _field(element, "parent") not in ("", "0"):
            embedded[element.get("id", "")] = _field(element, "questiontext")
            continue
        # Since Moodle 4, every edit is a new question with a new stamp, and the entry is what lasts.
        entry, version = above.get("question_bank_entry"), above.get("question_versions", element)
        key = f"question {element.get('id') or len(found)}" if entry is None else f"entry {entry.get('id')}"
        number = int(given) if (given := _field(version, "version")).isdecimal() and len(given) < 10 else 0
        if key not in found or number >= found[key][0]:
            is_deleted = _field(version, "status") == "hidden" or _field(element, "hidden") == "1"
            name = _field(element, "stamp") or _field(element, "idnumber") if entry is None else key
            category, sequence = above["question_category"].get("id", ""), _field(element, "*/multianswer/sequence")
            found[key] = number, name, category, None if is_deleted else _question(element), sequence.split(",")
            Room().check(members=len(found))
    sections = {category: section_of(_path(category, categories)) for category in categories}
    for _, name, category, latest, parts in found.values():
        if latest:
            codes = {str(place): embedded[part] for place, part in enumerate(parts, 1) if part in embedded}
            yield replace(latest, embedded=codes).member(name, sections[category])


def _path(category: str, categories: _Categories) -> Iterable[str]:
    names: dict[str, str] = {}
    while category in categories and category not in names and len(names) < _DEEPEST_CATEGORY:
        names[category], category = categories[category]
    return reversed(names.values())


def _field(element: Element, path: str) -> str:
    return "" if (text := element.findtext(path, "").strip()) == "$@NULL@$" else text


def _text(element: Element, name: str, form: str = "") -> str:
    return formatted_text(_field(element, name), _field(element, form or f"{name}format"))


def _question(element: Element) -> MoodleQuestion:
    own = [each for plugin in element if plugin.tag.startswith("plugin_qtype_") for each in plugin.iter()]
    answers = [_text(each, "answertext", "answerformat") for each in own if each.tag == "answer"]
    answers += [_text(each, "label") for each in own if each.tag == "drag"]
    answers += [_text(each, "optiontext") for each in own if each.tag == "row"]
    return MoodleQuestion(
        _field(element, "qtype"),
        _field(element, "name"),
        _field(element, "questiontext"),
        _field(element, "questiontextformat"),
        answers,
        [(_text(each, "questiontext"), _text(each, "answertext")) for each in own if each.tag == "match"],
        [_text(each, "subqtext") for each in own if each.find("subqtext") is not None],
    )
