"""Aiken: a question, its lettered options, and a line such as `ANSWER: B`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from lessontag.reading.banks.questions import failed, question
from lessontag.reading.banks.wording import loose_text
from lessontag.reading.package import Member

_SAMPLE, _LEAST_SOUND, _LEAST_IN_CAPITALS = 100, 0.7, 0.25
_MAY_BE = re.compile(rb"ANSWER|[\r\n][Aa]nswer:")
_OPTION = re.compile(r"[(（]?([A-ZА-ЕＡ-Ｈ])[.)．、）：]\s*(.*)")
_ANSWER = re.compile(r"answer\s*[:：]\s*(?:[A-ZА-Е][\s,;.)、，]*){0,6}", re.IGNORECASE)
_NUMBER = re.compile(r"(?:(?:Q|Question )?\d{1,5}[.)]\s+|\d{1,5}[、．])")


@dataclass
class _Block:
    line: int
    text: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    answer: str = ""

    @property
    def is_sound(self) -> bool:
        return bool(self.text and len(self.options) > 1 and _ANSWER.fullmatch(self.answer))


def may_be_aiken(opening: bytes) -> bool:
    return bool(_MAY_BE.search(opening))


def aiken_questions(text: str) -> Iterator[Member] | None:
    """None unless it is little but such questions. A numbered paper that prints its answers is an exam."""
    blocks = _blocks(text)
    sample = list(islice(blocks, _SAMPLE))
    sound = [block for block in sample if block.is_sound]
    in_capitals = all(block.answer.startswith("ANSWER") for block in sound)
    if not sound:
        return None
    is_numbered, has_heading = any(map(_NUMBER.match, sound[0].text)), not _NUMBER.match("".join(sample[0].text))
    if is_numbered and (has_heading or not in_capitals):
        return None
    # Faulty questions count for the format, and prose against it.
    asked = [block for block in sample if block.options or block.answer]
    prose = sum(len(block.text) for block in sample if block is sample[0] or not (block.options or block.answer))
    if len(sound) < (_LEAST_IN_CAPITALS if in_capitals else _LEAST_SOUND) * len(asked) or prose > len(sound) + 2:
        return None
    return map(_member, chain(sample, blocks))


def _blocks(text: str) -> Iterator[_Block]:
    block, was_empty = _Block(1), False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith("```"):
            was_empty = True
            continue
        # "A. S. Pushkin wrote" is a question if it comes first.
        option = _OPTION.fullmatch(line) if block.text and not block.answer else None
        if line.startswith("ANSWER:") or _ANSWER.fullmatch(line):
            block.answer = line
        elif option and (block.options or option[1] in "AАＡ"):
            block.options.append(option[2])
        else:
            if block.answer or block.options or (was_empty and block.line == 1 and block.text):
                yield block
                block = _Block(number)
            block.text.append(line)
        was_empty = False
    if block.text:
        yield block


def _member(block: _Block) -> Member:
    text = "\n".join(block.text)
    text = loose_text(text[number.end() if (number := _NUMBER.match(text)) else 0 :])
    if block.answer and len(block.options) < 2:
        return failed(f"Line {block.line}: the question needs two options or more, such as A) and B).", title=text[:80])
    return question(text, map(loose_text, block.options), is_question=bool(block.options))
