"""Recognised lines as the text that was typed: no spaces inside Chinese, and no breaks where a line only wrapped."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lessontag.reading.ocr.cleaning import LETTER
from lessontag.reading.ocr.tesseract import Line

_CHINESE = "\u2e80-\u9fff\uff00-\uffef"
_SPACE = re.compile(f"(?<=[{_CHINESE}]) (?![A-Za-z(])|(?<![A-Za-z]) (?=[{_CHINESE}])")
_NARROW = re.compile("(?<=[\u4e00-\u9fff])[,;:?!]")  # Tesseract mostly gives these for the full-width marks
_BREAK_IN_CHINESE = re.compile(f"[{_CHINESE}].|.[{_CHINESE}]")
# A question, an option or a heading.
_ITEM = re.compile(
    r"[A-ZА-Я]?\d{1,3} ?[.,．，、)](?!\d)|\d{1,3} ?\(\w\)|[A-Ha-hА-Еа-е] ?[.．、)]|[(（] ?\w{1,2} ?[)）]"
    r"|[一二三四五六七八九十]+[、．.]"
    r"|第.{1,3}[卷部章节節]|[【\[•①-⑩]|(?:参考)?答案|(?:Question|Section|Part|Answer|Задани|Часть|Вариант|Ответ)"
)
_LAST_OPTION = re.compile(r"\bD[.．、]")
# Marks that exam splitting depends on, and how they are misread.
_COMMA_FOR_STOP = re.compile(f"(^\\d{{1,2}}|(?:^|(?<=[ {_CHINESE}]))[A-D]) ?[,，](?= ?[{_CHINESE}“(])")
_TASK_NUMBER = re.compile(r"^([АВСABC])([ТTlIЗб])(?=\.)")
_DIGITS = str.maketrans("ТTlIЗб", "111136")
_TIGHT_NUMBER = re.compile(r"^\d{1,3}\.(?=[A-Za-zА-я])")
_SHORTEST_WRAPPED = 12 * LETTER


def joined(lines: Sequence[Line]) -> str:
    texts = [_as_typed(line.text) for line in lines]
    widest = {line.block: line.box[2] - line.box[0] for line in sorted(lines, key=lambda x: x.box[2] - x.box[0])}
    pieces = []
    for at, ((line, text), (below, following)) in enumerate(pairwise(zip(lines, texts, strict=True))):
        # The margin slants in a photo, and steps around a drawing.
        margin = max(near.box[2] for near in lines[max(0, at - 3) : at + 4] if near.block == line.block)
        is_chinese = _BREAK_IN_CHINESE.fullmatch(text[-1] + following[0])
        left, top, right, bottom = line.box
        # A line has wrapped if the next word would not have fitted on it.
        needed = 2.5 * LETTER if is_chinese else (len(below.words[0][0]) + 3) * (right - left) / len(text)
        is_long = right - left > _SHORTEST_WRAPPED
        is_full = is_long and right - left > 0.75 * widest[line.block] and margin - right < needed
        is_near = top < below.box[1] < bottom + 1.5 * (bottom - top) and below.box[0] < right
        goes_on = (is_full and is_near) or (following[:2].isalpha() and following[0].islower() and is_long)
        if not goes_on or _ITEM.match(following) or _LAST_OPTION.search(text):
            pieces.append(f"{text}\n")
        elif text[-1] == "-" and text[-2:-1].isalpha():
            pieces.append(text[:-1] if following[0].islower() else text)
        else:
            pieces.append(text if is_chinese else f"{text} ")
    return "".join([*pieces, *texts[-1:]])


def _as_typed(text: str) -> str:
    text = _COMMA_FOR_STOP.sub(r"\1.", _SPACE.sub("", text))
    text = _TASK_NUMBER.sub(lambda found: found[1] + found[2].translate(_DIGITS), text)
    return _NARROW.sub(lambda mark: chr(ord(mark[0]) + 0xFEE0), _TIGHT_NUMBER.sub(r"\g<0> ", text))
