"""The text of a page whose language and turn are not known.

Tesseract given all its languages at once is slow and mixes their letters. So each model is tried on a strip, the best
reads the page, and the others get the lines that it doubts.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, product

from PIL import Image, ImageOps

from lessontag.reading.ocr.cleaning import LETTER, cleaned, strips
from lessontag.reading.ocr.columns import columns
from lessontag.reading.ocr.joining import joined
from lessontag.reading.ocr.tesseract import Layout, Line, recognise

_HAN = re.compile("[\u4e00-\u9fff]")
# All of them read Latin letters, so a model's reading counts only if its own script is in it.
_MODELS = {"eng": re.compile("[A-Za-z]"), "rus+eng": re.compile("[А-я]{3}"), "chi_sim": _HAN}
_WORD = re.compile("[A-Za-z]{3,}|[А-яЁё]{3,}|[\u4e00-\u9fff]")
# Confidences: a real word, worth another model, more than a page upside down gets, and noise.
_SURE, _DOUBTFUL, _RIGHT_WAY_UP, _NOISE = 88, 80, 70, 50
_SIMPLIFIED = 83  # its model gets less on traditional text
_FEWEST_BYTES, _MOST_REREAD = 10, 80


def read_pages(pages: Iterable[Image.Image]) -> Iterator[str]:
    """Takes grey pictures, one at a time. One with no real text gives an empty string."""
    models = list(_MODELS)
    for grey in pages:
        if (page := cleaned(grey)) is None:
            yield ""
            continue
        score, model, turn = _choose(page, models)
        page = page.rotate(turn, expand=True)
        # With no line in sight it is probably a photo of something else, which layout analysis dismisses quickly.
        parts = [ImageOps.expand(part, LETTER, 255) for part in (columns(page) if score >= _NOISE else [])]
        found = _read(parts, model, "block") if parts else []
        if _confidence([*chain(*found)]) < _DOUBTFUL:
            # A drawing beside the text spoils its lines, unless layout analysis sets it apart.
            whole = [ImageOps.expand(page, LETTER, 255)]
            if _worth(other := _read(whole, model, "page")) > _worth(found):
                parts, found = whole, other
        if not _is_text([*chain(*found)]):
            yield ""
            continue
        # The next page is most likely in the same language.
        models.sort(key=lambda each: each != model)
        found = [_reread(part, lines, models[1:]) for part, lines in zip(parts, found, strict=True)]
        yield "\n".join(filter(None, (joined([x for x in lines if _confidence([x]) >= _NOISE]) for lines in found)))


def _choose(page: Image.Image, models: Sequence[str]) -> tuple[float, str, int]:
    """The best score, model and turn. A strip that nothing reads may be part of a drawing, so the next is tried."""
    best = 0.0, models[0], 0
    for strip, turn in product(strips(page), (0, 180)):
        for model in models:
            [lines] = recognise([ImageOps.expand(strip.rotate(turn), LETTER, 255)], model, "block")
            # The strip's edges cut through lines.
            whole = [line for line in lines if line.box[3] - line.box[1] > 0.7 * LETTER and _confidence([line]) > 30]
            if (score := _score(whole if 2 * len(whole) >= len(lines) else lines, model)) > best[0]:
                best = score, model, turn
            if score >= _DOUBTFUL:
                break
        if best[0] >= (_NOISE if turn else _RIGHT_WAY_UP):
            break
    return best


def _read(parts: Sequence[Image.Image], model: str, layout: Layout) -> list[list[Line]]:
    found = recognise(parts, model, layout)
    if model == "chi_sim" and 0 < (confidence := _in_chinese(found)) < _SIMPLIFIED:
        # The traditional model is fairly sure of simplified text too, which it rewrites. So it must win clearly.
        other = recognise(parts, "chi_tra", layout)
        return other if _in_chinese(other) > confidence + 4 else found
    return found


def _worth(found: list[list[Line]]) -> float:
    return sum(len(text) * (sure - _NOISE) for line in chain(*found) for text, sure in line.words)


def _in_chinese(found: list[list[Line]]) -> float:
    return _confidence([replace(line, words=[x for x in line.words if _HAN.match(x[0])]) for line in chain(*found)])


def _reread(page: Image.Image, lines: list[Line], models: Sequence[str]) -> list[Line]:
    lines = list(lines)
    for model in models:
        doubted = [at for at, line in enumerate(lines) if _is_doubtful(line)][:_MOST_REREAD]
        if not doubted:
            break
        crops = [ImageOps.expand(page.crop(lines[at].box), LETTER // 2, 255) for at in doubted]
        for at, found in zip(doubted, recognise(crops, model, "block"), strict=True):
            if _score(found, model) > max(_confidence([lines[at]]) + 8, 70):
                lines[at] = replace(lines[at], words=[word for line in found for word in line.words])
    return lines


def _is_doubtful(line: Line) -> bool:
    left, top, right, bottom = line.box
    is_type = LETTER / 2 < bottom - top < min(3 * LETTER, (right - left) / 3)
    return is_type and _confidence([line]) < _DOUBTFUL


def _score(lines: Sequence[Line], model: str) -> float:
    return _confidence(lines) if any(_MODELS[model].search(line.text) for line in lines) else 0


def _confidence(lines: Sequence[Line]) -> float:
    words = [word for line in lines for word in line.words]
    return sum(len(text) * sure for text, sure in words) / max(1, sum(len(text) for text, _ in words))


def _is_text(lines: Sequence[Line]) -> bool:
    """Leaves and brickwork give stray letters, but not whole words that the model is sure of."""
    sure = (text for line in lines for text, confidence in line.words if confidence >= _SURE)
    return sum(len(word.encode()) for text in sure for word in _WORD.findall(text)) >= _FEWEST_BYTES
