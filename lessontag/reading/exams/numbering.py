"""Which of a paper's numbered lines start its questions, and which are options, rules or answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lessontag.reading.exams import habits

_MOST_SKIPPED = 2
_LOOK_AHEAD = 6
_LISTS_OF_RULES = 3


@dataclass(frozen=True)
class Mark:
    line: int
    style: str
    series: str
    """The letter of A1."""
    number: int
    end: int
    """Where in the line the question's own text starts."""


def find_marks(lines: Sequence[str]) -> list[Mark]:
    marks = []
    for at, line in enumerate(lines):
        for style, pattern in habits.NUMBERINGS.items():
            if found := pattern.match(line):
                series = found[1] if style == "letter" else ""
                marks.append(Mark(at, style, series, int(found.groups()[-1]), found.end()))
                break
    return marks


def key_start(lines: Sequence[str], marks: Sequence[Mark]) -> int:
    """The line at which the answer key starts, or the number of lines."""
    passed = 0
    for at, line in enumerate(lines):
        while passed < len(marks) and marks[passed].line < at:
            passed += 1
        if not passed or len(line) > 400 or (passed < len(marks) and marks[passed].line == at):
            continue
        is_sure = habits.KEY.match(line)
        if not is_sure and not habits.MAYBE_KEY.match(line):
            continue
        asked = [mark for mark in marks[max(passed - 30, 0) : passed] if not habits.RULE.search(lines[mark.line])]
        if not asked:
            continue
        style = min((mark.style for mark in asked), key=list(habits.NUMBERINGS).index)
        last = next(mark for mark in reversed(asked) if mark.style == style)
        following = next((mark for mark in marks[passed : passed + 30] if mark.style == style), None)
        goes_on = following and following.number == last.number + 1
        is_options = lines[at + 1 : at + 2] and habits.SUBQUESTION.match(lines[at + 1]) and last.line >= at - 3
        if (is_sure and len(asked) > 1) or not (goes_on or is_options):
            return at
    return len(lines)


def without_rules(lines: Sequence[str], marks: Sequence[Mark], first_section: int) -> Sequence[Mark]:
    """Rules for the candidate are numbered too, and the questions start again from 1 after them."""
    for _ in range(_LISTS_OF_RULES):
        if not marks or (count := _run(marks, 0, first_section)) == len(marks) or marks[count].number != 1:
            break
        rules = sum(bool(habits.RULE.search(lines[mark.line])) for mark in marks[:count])
        above = lines[max(marks[0].line - 2, 0) : marks[0].line]
        is_headed = any(len(line) < 40 and habits.RULES_HEADING.match(line) for line in above)
        is_asking = any(_asks(lines, marks, at) for at in range(count))
        if not ((is_headed or 2 * rules >= count) and (not is_asking or (rules == count > 1))):
            break
        marks = marks[count:]
    return marks


def named_style(marks: Sequence[Mark]) -> set[str]:
    """Where a paper writes "Question 1" or "A1", its plain numbers are all inside questions."""
    counts = Counter(mark.style for mark in marks)
    return {style for style in ("word", "letter") if counts[style] > 1}


def starts(lines: Sequence[str], marks: Sequence[Mark], named: set[str], last: int) -> Iterator[tuple[Mark, bool]]:
    """The marks of one section that start a question, each with whether it starts a key that has no heading.

    `last` is the number that the section before ended on.
    """
    styles = named.intersection(mark.style for mark in marks)
    if not styles:
        if not marks:
            return
        plain = [mark for mark in marks if mark.style not in ("word", "letter")] or marks
        # A wrapped line can start with a number, so a bare one counts only if there is nothing better.
        heads = [mark.number for mark in plain if mark.style == "bare" or _is_part(lines, mark, {"bare"})]
        is_bare = plain[0].style == "bare" and heads[0] in (1, last + 1) and heads[0] + 1 in heads
        first = next((mark for mark in plain if mark.style != "bare"), None)
        styles = {"bare"} if is_bare or not first else {first.style}
    marks = [mark for mark in marks if mark.style in styles or (mark.style == "dot" and _is_part(lines, mark, styles))]
    at, current = 0, None
    while at < len(marks):
        mark, count = marks[at], 1
        if current is None or mark.series != current.series:
            is_start = mark.number in (1, last + 1) or bool(named) or _run(marks[at : at + 2], 0) > 1
        elif mark.number == 1:
            count = _run(marks, at)
            run = marks[at : at + count]
            is_last = at + count == len(marks)
            if is_last and current.number > 1 and not _is_list(lines, mark) and _are_answers(lines, run):
                yield mark, True
                return
            if is_start := bool(named) or _starts_again(lines, marks, at, count, current):
                count = 1
            elif run[-1].number > current.number and not is_last and marks[at + count].number == current.number + 1:
                pass  # options, and the next question follows them
            elif run[-1].number > current.number and current.number > 1:
                count = current.number if not is_last or _asks(lines, marks, at + current.number) else count
        else:
            skipped = mark.number - current.number - 1
            is_due = any(later.number == current.number + 1 for later in marks[at + 1 : at + _LOOK_AHEAD])
            is_resumed = skipped > 0 and (bool(named) or _run(marks[at : at + 3], 0) == 3)
            is_slip = skipped == -1 and _asks(lines, marks, at)  # the same number twice
            is_start = skipped == 0 or is_slip or ((0 < skipped <= _MOST_SKIPPED or is_resumed) and not is_due)
        if is_start:
            current = mark
            yield mark, False
        at += count


def _is_part(lines: Sequence[str], mark: Mark, styles: set[str]) -> bool:
    """Among bare numbers, "2 (a)" is one too."""
    return "bare" in styles and lines[mark.line][mark.end :].startswith("(a)")


def _is_list(lines: Sequence[str], mark: Mark) -> bool:
    return lines[mark.line - 1].endswith((":", "："))


def _starts_again(lines: Sequence[str], marks: Sequence[Mark], at: int, count: int, current: Mark) -> bool:
    """Whether a run from 1 is new questions under a heading of the writer's own, and not a list in a question."""
    is_resumed = at + count < len(marks) and marks[at + count].number == current.number + 1
    asking = sum(_asks(lines, marks, place) for place in range(at, at + count))
    return not is_resumed and marks[at].line > current.line + 1 and count > 1 and 2 * asking > count


def _are_answers(lines: Sequence[str], run: Sequence[Mark]) -> bool:
    answers = [lines[mark.line][mark.end :].strip() for mark in run]
    return 2 * sum(bool(habits.BARE_ANSWER.match(text)) and not text.isdigit() for text in answers) >= len(run)


def _asks(lines: Sequence[str], marks: Sequence[Mark], at: int) -> bool:
    mark = marks[at]
    end = min(marks[at + 1].line if at + 1 < len(marks) else len(lines), mark.line + 8)
    return bool(habits.ASKS.search("\n".join(lines[mark.line : end])[mark.end :]))


def _run(marks: Sequence[Mark], at: int, border: int = -1) -> int:
    """How many marks count on from this one, without crossing the line `border`."""
    end = at + 1
    while end < len(marks) and (marks[end].style, marks[end].number) == (marks[at].style, marks[end - 1].number + 1):
        if marks[end - 1].line < border <= marks[end].line:
            break
        end += 1
    return end - at
