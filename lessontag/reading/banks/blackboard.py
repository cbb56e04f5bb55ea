"""Blackboard's own formats: the XML of an older pool, and the tab-separated file that it takes as an upload."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from lessontag.reading.banks.questions import failed, matching, question
from lessontag.reading.banks.wording import loose_text
from lessontag.reading.package import Member

_TYPES = "MC|MA|TF|ESS|ORD|MAT|FIB|FIB_PLUS|FIL|NUM|SR|OP|JUMBLED_SENTENCE|QUIZ_BOWL"
_MAY_BE = re.compile(rf"[\xef\xbb\xbf\xff\xfe\s]*(?:{_TYPES})\t".encode())
_ROW = re.compile(rf"(?:{_TYPES})\t")
_KEYED = re.compile(
    r"(?:M[CA]\t.*\t(?:in)?correct|TF\t.*\t(?:true|false))\s*$|(?:ESS|FIB|NUM|MAT|ORD)\t", re.IGNORECASE
)
_SAMPLE, _LEAST_KEYED = 50, 0.6


def pool_questions(pool: Element) -> Iterator[Member]:
    title = pool.find("TITLE")
    for element in pool:
        if not element.tag.startswith("QUESTION_"):
            continue
        text = loose_text(element.findtext("BODY/TEXT", ""))
        answers, choices = (
            [loose_text(each.text or "") for each in element.iterfind(f"{tag}/TEXT")] for tag in ("ANSWER", "CHOICE")
        )
        if element.tag == "QUESTION_MATCH":
            text, answers = matching(text, [*((each, "") for each in answers), *(("", each) for each in choices)])
        elif not element.tag.startswith(("QUESTION_MULTIPLE", "QUESTION_ORDER")):
            answers = []
        yield question(text, answers, section=None if title is None else title.get("value"))


def may_be_tabbed(opening: bytes) -> bool:
    return bool(_MAY_BE.match(opening))


def tabbed_questions(text: str) -> Iterator[Member] | None:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    sample = lines[:_SAMPLE]
    if sum(bool(_KEYED.match(line)) for _, line in sample) < _LEAST_KEYED * len(sample):
        return None
    return (_tabbed(number, line) for number, line in lines)


def _tabbed(number: int, line: str) -> Member:
    if not _ROW.match(line):
        return failed(f"Line {number} does not begin with a question type, such as MC or TF.", title=line[:80])
    kind, text, *rest = map(loose_text, line.split("\t"))
    if kind == "MAT":
        return question(*matching(text, zip(rest[::2], rest[1::2], strict=False)))
    return question(text, rest[::2] if kind in ("MC", "MA") else sorted(filter(None, rest)) if kind == "ORD" else [])
