"""From a document to its questions."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, takewhile

from lessontag.errors import TooLargeError
from lessontag.reading.document import MOST_CHARACTERS, Document, Passage, Place
from lessontag.reading.exams import habits
from lessontag.reading.exams.numbering import Mark, find_marks, key_start, named_style, starts, without_rules
from lessontag.reading.exams.stems import Stem, leading_stem, trailing_stem

MOST_QUESTIONS = 2000

_TITLE_LINES, _TITLE_LENGTH = 6, 100
_EDGE = 2  # lines of a page
_NEVER_FURNITURE = (habits.ASKS, habits.OPTION, habits.SUBQUESTION)
_OPENING = 15_000  # characters
_SAMPLED = 200
_NUMBER_LENGTH, _LONGEST_ASKING = 6, 2000  # characters
_LEAST_BEFORE_KEY = 0.1
_LONGEST_BIDDING = 1000  # bytes; longer prose is bound to have such a verb somewhere


@dataclass(frozen=True)
class Question:
    number: str
    """As the paper writes it; after its section's, as in 二.1, where the numbering restarts."""
    text: str
    stem: str = ""
    """What it shares with other questions."""

    @property
    def place(self) -> Place:
        return Place("question", self.number)

    @property
    def document(self) -> Document:
        own = Passage(self.text, self.place)
        return Document((Passage(self.stem), own) if self.stem else (own,))


@dataclass(frozen=True)
class _Section:
    line: int
    label: str
    heading: str


@dataclass(frozen=True)
class _Found:
    section: str
    number: str
    text: str
    stem: Stem | None = None


def split_exam(document: Document, title: str = "", split: bool | None = None) -> list[Question]:
    """The questions of what is clearly an exam or a question sheet, or of anything if `split` is true."""
    if split is False:
        return []
    text = document.text
    if split is None:
        if not _has_two(habits.NUMBERED, f"\n{text[:_OPENING]}"):
            return []
        # A book is told from its opening, without going through all its lists.
        if len(text) > 2 * _OPENING and not split_exam(_opening(document), title):
            return []
    said = _stated_kind(title, text)
    if not split and (habits.OTHER_TITLE.search(said) or not (said or _has_two(habits.SIGNS, text))):
        return []
    lines = _lines(document)
    marks = find_marks(lines)
    lines = lines[: key_start(lines, marks)]
    if not split and sum(map(len, lines)) < _LEAST_BEFORE_KEY * len(text):
        return []
    found = [each for each in _questions(lines, [mark for mark in marks if mark.line < len(lines)]) if each.text]
    if not split and not _is_exam(lines, found, is_titled=bool(said), is_named=bool(named_style(marks))):
        return []
    if len(found) > MOST_QUESTIONS or sum(len(each.stem.text) for each in found if each.stem) > MOST_CHARACTERS:
        raise TooLargeError(
            f"It was not split: a paper can have {MOST_QUESTIONS:,} questions, with {MOST_CHARACTERS:,} characters "
            "of shared text between them. Upload it in parts."
        )
    return [
        Question(number, each.text, each.stem.text if each.stem else "")
        for number, each in zip(_numbers(found), found, strict=True)
    ]


def _has_two(pattern: re.Pattern[str], text: str) -> bool:
    return next(islice(pattern.finditer(text), 1, None), None) is not None


def _stated_kind(title: str, text: str) -> str:
    """The first of its title and its headings that says what kind of document it is."""

    def is_heading(line: str) -> bool:
        return len(line) < _TITLE_LENGTH and not any(each.match(line) for each in habits.NUMBERINGS.values())

    opening = filter(None, map(str.strip, text[: 2 * _TITLE_LINES * _TITLE_LENGTH].split("\n")))
    titles = [title.replace("_", " "), *takewhile(is_heading, islice(opening, _TITLE_LINES))]
    return next((line for line in titles if habits.OTHER_TITLE.search(line) or habits.EXAM_TITLE.search(line)), "")


def _opening(document: Document) -> Document:
    return Document.of(document.text[:_OPENING], [mark for mark in document.places or () if mark[0] < _OPENING])


def _lines(document: Document) -> list[str]:
    """Without page numbers, nor the headers and footers that pages repeat."""
    pages = [[line.strip() for line in passage.text.split("\n")] for passage in document.passages]
    if (place := document.passages[0].place) and place.kind == "page":
        edges = Counter(line for page in pages for line in {*page[:_EDGE], *page[-_EDGE:]})
        repeated = {
            line
            for line, count in edges.items()
            if count > max(1, 0.7 * len(pages)) and not any(each.search(line) for each in _NEVER_FURNITURE)
        }
        for number, (page, passage) in enumerate(zip(pages, document.passages, strict=True)):
            for at in {*range(len(page))[:_EDGE], *range(len(page))[-_EDGE:]}:
                is_number = at in (0, len(page) - 1) and Place("page", page[at].strip("-– ")) == passage.place
                if is_number or (page[at] in repeated and (number or at >= _EDGE)):  # the first is the title too
                    page[at] = ""
    return [line for page in pages for line in page if len(line) > 60 or not habits.FURNITURE.match(line)]


def _sections(lines: Sequence[str]) -> Iterator[_Section]:
    variant = outer = ""
    for at, line in enumerate(lines):
        if found := habits.VARIANT.match(line):
            variant, outer = found[found.lastindex or 0], ""
            yield _Section(at, variant, "")
        elif found := habits.SECTION.match(line):
            outer = found[found.lastindex] if found.lastindex else ""
            yield _Section(at, ".".join(filter(None, (variant, outer))), line[found.end() :].strip())
        elif outer and (found := habits.SUBSECTION.match(line)):
            yield _Section(at, f"{outer}({found[1]})", line[found.end() :].strip())


def _questions(lines: Sequence[str], marks: Sequence[Mark]) -> Iterator[_Found]:
    sections = list(_sections(lines))
    headings = {section.line for section in sections}
    marks = [mark for mark in marks if mark.line not in headings]
    marks = without_rules(lines, marks, sections[0].line if sections else -1)
    named, places, last = named_style(marks), [mark.line for mark in marks], 0
    for section, after in pairwise([_Section(-1, "", ""), *sections, _Section(len(lines), "", "")]):
        if habits.RULES_HEADING.match(section.heading):
            continue
        within = marks[bisect_left(places, section.line) : bisect_left(places, after.line)]
        found = list(starts(lines, within, named, last))
        opened = [mark for mark, is_key in found if not is_key]
        end = found[-1][0].line if len(opened) < len(found) else after.line
        if opened:
            last = opened[-1].number
            yield from _numbered(lines, section, opened, end)
        elif section.label:
            # A composition, or a task with only (1) and (2) in it, is a question under its section's number.
            body = _own([line for line in lines[section.line + 1 : end] if not habits.RULE.search(line)])
            bare = re.sub(r"[(（].*", "", section.heading)
            if body or (len(bare) > 12 and not habits.RULE.search(bare)):
                yield _Found("", section.label, _own([section.heading, body]))


def _numbered(lines: Sequence[str], section: _Section, marks: Sequence[Mark], end: int) -> Iterator[_Found]:
    stem = leading_stem(section.heading, lines[section.line + 1 : marks[0].line], marks[0].number)
    for mark, following in zip(marks, [*marks[1:], None], strict=True):
        own = [lines[mark.line][mark.end :].strip(), *lines[mark.line + 1 : following.line if following else end]]
        if stem and stem.last is not None and mark.number > stem.last:
            stem = None
        count, next_stem = trailing_stem(own, following.number) if following else (len(own), None)
        if following and following.number == 1 and not next_stem and (text := _own(own)).count("\n"):
            # The heading of the writer's own that the numbering restarts under.
            body, _, heading = text.rpartition("\n")
            if len(heading) < 40 and not habits.ASKS.search(heading) and not habits.OPTION.search(heading):
                own = [body]
        yield _Found(section.label, f"{mark.series}{mark.number}", _own(own[:count]), stem)
        stem = next_stem or stem


def _own(lines: Sequence[str]) -> str:
    """A question's text, without the answer that a teacher's copy prints under it."""
    asked = takewhile(lambda line: not habits.OWN_ANSWER.match(line), lines)
    return "\n".join(line for line in asked if line)


def _is_exam(lines: Sequence[str], found: Sequence[_Found], is_titled: bool, is_named: bool) -> bool:
    """Most of the numbered items ask something, and they are most of the document."""
    if len(found) < (2 if is_titled or is_named else 3):
        return False
    sample = found[:: 1 + len(found) // _SAMPLED]

    def asks(text: str) -> bool:
        may_bid = (is_titled or is_named) and len(text.encode()) < _LONGEST_BIDDING
        return bool(habits.ASKS.search(text) or (may_bid and habits.BIDS.search(text)))

    asking = [each for each in sample if asks(each.text)]
    if len(asking) < (0.6 if is_titled else 0.8) * len(sample):
        return False
    stems = {each.stem.text for each in found if each.stem and (each.stem.is_announced or is_titled)}
    asked = sum(min(len(each.text), _LONGEST_ASKING) + _NUMBER_LENGTH for each in asking) * len(found) / len(
        sample
    ) + sum(map(len, stems))
    whole, is_answer = 0, False
    for line in lines:
        is_answer = bool(habits.OWN_ANSWER.match(line)) or (is_answer and not habits.NUMBERED.match(f"\n{line}"))
        whole += 0 if is_answer or habits.RULE.search(line[:200]) else len(line)
    return asked >= (0.35 if is_titled else 0.6) * whole


def _numbers(found: Sequence[_Found]) -> list[str]:
    """No two are the same."""
    if len({each.number for each in found}) < len(found):
        if not any(each.section for each in found):
            restarts = 0
            found = [replace(each, section=str(restarts := restarts + (each.number == "1"))) for each in found]
            found = found if restarts > 1 else [replace(each, section="") for each in found]
        numbers = [f"{each.section}.{each.number}" if each.section else each.number for each in found]
    else:
        numbers = [each.number for each in found]
    seen: Counter[str] = Counter()
    unique = []
    for number in numbers:
        seen[number] += 1
        unique.append(number if seen[number] == 1 else f"{number} ({seen[number]})")
    return unique
