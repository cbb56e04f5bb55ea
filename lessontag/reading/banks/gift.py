"""GIFT, Moodle's text format: `::Name:: Question {=right ~wrong}`, with an empty line after each question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from lessontag.reading.banks.moodle import CLOZE, MoodleQuestion, category_path
from lessontag.reading.banks.questions import failed, gap
from lessontag.reading.banks.wording import formatted_text
from lessontag.reading.package import Member

_SAMPLE, _LEAST_SURE = 100, 0.6
_MAY_BE = re.compile(rb"\{\s*(?:[=~#}]|(?i:t|f|true|false)\s*[#}]|\d*:[A-Z_]+:)|\$CATEGORY:")

# While a question is taken apart, each escaped mark is a noncharacter.
_ESCAPED = {mark: chr(0xFDD0 + place) for place, mark in enumerate("\\~=#{}:")}
_RESTORED = str.maketrans({stand_in: mark for mark, stand_in in _ESCAPED.items()})
_ESCAPE = re.compile(r"\\([\\~=#{}:])|\\n(?!(?:eq?|u|abla|ot(?:in)?|[lg]eq|mid)(?![a-zA-Z]))")  # but LaTeX's \neq
_BRACE = re.compile("[{}]")
_COMMAND = re.compile(r"(?:\\[a-zA-Z]+|[}^]|(?<!_)_)\Z")
_TITLE = re.compile(r"\s*::(.*?)::", re.DOTALL)
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_ID = re.compile(r"\[id:((?:\\.|[^\]\\\[])+)\]")
_ANSWERS = re.compile(r"\s*(?:[=~]|#\s*[-+=~.\d]|####)")
_SHORT = re.compile(r"\s*+(?:(?:T|F|TRUE|FALSE)\s*+(?:#.*)?)?", re.DOTALL | re.IGNORECASE)
_OPTION = re.compile(r"([=~])\s*(?:%-?[\d.,]+%)?((?:<\w[^<>]*>|[^=~])*+)")
_SEVERAL = re.compile(r"[=~]\s*[^\s=~]")
_FEEDBACK = re.compile(r"(?<!&)#(?![\da-fA-F]{3,6}[;\"'])")
_OWN_LINE = re.compile(r"^[ \t]*(?=[=~])", re.MULTILINE)
_CODE = re.compile(
    r"[{}]|;\s*$|[=$(,]$|\\[a-z]+$|^\s*(?:def|class|function|return|import|var|let|const) ", re.MULTILINE
)
_SENTENCE_END = tuple(".?!:。？！：>")


@dataclass(frozen=True)
class _Block:
    line: int
    name: str
    section: str
    title: str | None
    body: str

    @cached_property
    def answers(self) -> list[tuple[int, int]]:
        """Where the answers are, with their braces. People leave the braces of LaTeX unescaped, so not all count."""
        groups, depth, start = [], 0, 0
        for brace in _BRACE.finditer(self.body):
            if brace[0] == "{":
                start, depth = start if depth else brace.start(), depth + 1
            elif depth and not (depth := depth - 1):
                groups.append((start, brace.end()))
        groups = [(start, end) for start, end in groups if not _COMMAND.search(self.body, max(start - 20, 0), start)]
        marked = [(start, end) for start, end in groups if _ANSWERS.match(self.body, start + 1)]
        short = [(start, end) for start, end in groups if _SHORT.fullmatch(self.body, start + 1, end - 1)]
        closing = [(start, end) for start, end in short if self.body[end : end + 1] in ("", "\n")]
        return sorted({*marked, *closing}) or short[-1:]

    @property
    def is_sure(self) -> bool:
        """Whether it can hardly be anything else, such as source code."""
        if self.title is not None or CLOZE.search(self.body):
            return True
        if not (answers := self.answers):
            return False
        start, end = answers[0]
        before, inside = self.body[:start], self.body[start + 1 : end - 1].strip()
        if "$" in before and "$" in self.body[end:]:  # in a formula
            return False
        if len(_SEVERAL.findall(inside)) > 1 and inside[0] in "=~" and not _CODE.search(before[-1:]):
            return bool(before.strip() or self.body[end:].strip())
        asks = before.rstrip().endswith(_SENTENCE_END)
        if not inside:  # an essay
            return asks and not (_CODE.search(before) or self.body[end:].strip())
        return (
            bool(inside.strip("~= "))
            and not _CODE.search(before)
            and (asks or before[-1:].isspace() or not before.isascii())
        )


def may_be_gift(opening: bytes) -> bool:
    return bool(_MAY_BE.search(opening))


def gift_questions(text: str, is_named: bool = False) -> Iterator[Member] | None:
    """None unless most of its first paragraphs are questions, or its name or a category says GIFT."""
    blocks = _blocks(text)
    sample = list(islice(blocks, _SAMPLE))
    sure = sum(block.is_sure for block in sample)
    is_declared = is_named or (bool(sample) and bool(sample[0].section))
    if not sure or not (is_declared or sure >= _LEAST_SURE * len(sample)):
        return None
    return (member for block in chain(sample, blocks) for member in _members(block))


def _blocks(text: str) -> Iterator[_Block]:
    lines: list[str] = []
    first, name, section, depth, was_empty, has_braces = 0, "", "", 0, False, False
    for number, line in enumerate([*text.split("\n"), "::"], 1):
        line = line.strip()
        if not line or line.startswith("```"):
            was_empty = True
            continue
        is_category, is_comment = line.startswith("$CATEGORY:"), line.startswith("//")
        # People leave empty lines among the answers, and none before a title.
        goes_on = not was_empty or (depth > 0 and line[0] in "=~#}/") or (line[0] == "{" and not has_braces)
        if lines and (is_category or line.startswith("::") or not goes_on):
            body = "\n".join(lines)
            title = _TITLE.match(body)
            yield _Block(first, name, section, title[1] if title else None, body[title.end() if title else 0 :])
            lines, name, depth, has_braces = [], "", 0, False
        was_empty = False
        if is_category:
            section = category_path(_restored(_hidden(line.removeprefix("$CATEGORY:"))))
        elif is_comment:
            name = found[1].replace("\\]", "]").strip() if (found := _ID.search(line)) else name
        else:
            first = first if lines else number
            lines.append(line := _hidden(line))
            depth += line.count("{") - line.count("}")
            has_braces = has_braces or "{" in line


def _hidden(line: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], "\n"), line) if "\\" in line else line


def _restored(text: str) -> str:
    return text.translate(_RESTORED).strip()


def _members(block: _Block) -> Iterator[Member]:
    body, answers, title = block.body, block.answers, _restored(block.title or "")
    if CLOZE.search(body):
        yield _member(block, title, body, [], "cloze")
    elif len(answers) > 1 and all(body[end : end + 1] in ("", "\n") for _, end in answers) and not title:
        # One a line, with no empty lines between them.
        for (start, end), (_, last) in zip(answers, [(0, 0), *answers], strict=False):
            yield _member(block, "", body[last:end], [(start - last, end - last)])
    elif not answers and (body.count("{") != body.count("}")):
        error = f"Line {block.line}: the answers' braces do not match. Close them, or write \\{{ and \\}} in the text."
        opening = _restored(body.partition("{")[0])[:80]
        yield failed(error, title=title or opening, name=block.name, section=block.section)
    elif not answers and (bare := re.search(r"(?<=[\s?？])\{[^{}]*\}(?=\W*$)", body)):
        yield _member(block, title, body, [bare.span()])  # a short answer needs no =
    else:
        yield _member(block, title, body, answers, "multichoice" if answers else "description")


def _member(block: _Block, title: str, body: str, answers: list[tuple[int, int]], kind: str = "multichoice") -> Member:
    stated = _FORMAT.match(body)
    form, last = (stated[1], stated.end()) if stated else (None, 0)
    pieces, options, pairs = [], [], []
    for start, end in answers:
        given = _options(body[start + 1 : end - 1])
        is_choice = any(mark == "~" for mark, _ in given)
        offered = [_text(option, form) for _, option in given if is_choice]
        pieces.append(body[last:start])
        if len(answers) > 1:
            pieces.append(gap(offered))
        else:
            options = offered
            if not is_choice and all("->" in option for _, option in given):
                sides = (option.partition("->") for _, option in given)
                pairs = [(_text(left, form), _text(right, None)) for left, _, right in sides]
            # Answers in the middle of a sentence leave a gap.
            is_ended = pieces[-1].rstrip().endswith(_SENTENCE_END) and not re.search(r"\w", body[end:])
            if is_ended or not body[end:].strip():
                end = len(body)
            else:
                pieces.append(gap())
        last = end
    source = _restored("".join([*pieces, body[last:]]))
    return MoodleQuestion(kind, title, source, form, options, pairs).member(block.name, block.section)


def _options(answers: str) -> list[tuple[str, str]]:
    """Each with its mark, and without its weight and feedback."""
    answers = answers.partition("####")[0].strip()
    if answers.startswith("#"):
        return []
    lines = [line for line in _OWN_LINE.split(answers) if line]
    if len(lines) > 1 and not any(re.search(r"\s~", line.rstrip()) for line in lines):
        # With one a line, an unescaped = inside a line belongs to a formula.
        found = [(line[0], re.sub(r"^\s*%-?[\d.,]+%", "", line[1:])) for line in lines]
    else:
        found = _OPTION.findall(answers)
    return [(mark, _FEEDBACK.split(option, maxsplit=1)[0]) for mark, option in found]


def _text(source: str, form: str | None) -> str:
    stated = _FORMAT.match(source)
    return formatted_text(_restored(source[stated.end() if stated else 0 :]), stated[1] if stated else form)
