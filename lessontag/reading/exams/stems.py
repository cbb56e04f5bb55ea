"""Text that several questions share: a reading passage, a table, a description."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lessontag.reading.exams import habits

_LONGEST = 20_000  # characters
_LEAST_UNANNOUNCED = 200  # bytes
_ENDED = re.compile(r"[。.?？!！)）\]_]$")


@dataclass(frozen=True)
class Stem:
    text: str
    last: int | None = None
    """The number of the last question that it is for. With none, it lasts to the end of its section."""
    is_announced: bool = True


def leading_stem(heading: str, lines: Sequence[str], number: int) -> Stem | None:
    """From the lines between a section's heading and its first question."""
    for at, line in enumerate(lines):
        if (last := _last_sharer(line, number)) or habits.READ_THIS.search(line):
            start = at if habits.STEM_START.match(line) else 0
            return Stem(_joined([each for each in lines[start:] if each is line or not _is_rule(each)]), last)
    text, last = _joined([line for line in lines if not _is_rule(line)]), _last_sharer(heading, number)
    if text and (last or habits.READ_THIS.search(heading)):
        return Stem(text, last)
    return Stem(text, is_announced=False) if len(text.encode()) >= _LEAST_UNANNOUNCED else None


def trailing_stem(lines: Sequence[str], number: int) -> tuple[int, Stem | None]:
    """Where a question's lines end, and the stem that follows them if it is for question `number`."""
    last_part = max((at for at, line in enumerate(lines) if habits.SUBQUESTION.match(line)), default=0)
    for at, line in enumerate(lines[1:], 1):
        last = _last_sharer(line, number) or _last_sharer(line + "".join(lines[at + 1 : at + 2]), number, len(line))
        is_after = at > 1 or lines[0].endswith(("?", "？"))
        is_open = is_after and habits.READ_THIS.match(line) and at > last_part
        if last or is_open:
            start = at if habits.STEM_START.match(line) else _paragraph_start(lines, at)
            return start, Stem(_joined(lines[start:]), last)
    return len(lines), None


def _paragraph_start(lines: Sequence[str], at: int) -> int:
    """据此完成3～5题 comes at the end of its text, which began after the options of the question before."""
    if options := [place for place in range(at) if habits.OPTION.search(lines[place])]:
        return options[-1] + 1
    while at > 1 and lines[at - 1] and not _ENDED.search(lines[at - 1]):
        at -= 1
    return at


def _last_sharer(line: str, number: int, before: int | None = None) -> int | None:
    found = habits.SHARED_BY.search(line)
    if not found or (before is not None and found.start() >= before):
        return None
    first, last = (int(group) for group in found.groups() if group)
    return last if first == number < last else None


def _is_rule(line: str) -> bool:
    return len(line.encode()) < 250 and bool(habits.RULE.search(line) or habits.RULES_HEADING.match(line))


def _joined(lines: Sequence[str]) -> str:
    return "\n".join(filter(None, lines))[:_LONGEST]
