"""Cutting a page into its columns. Tesseract's own layout analysis drops question numbers and short lines."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from lessontag.reading.ocr.cleaning import LETTER, marks_of

_NARROWEST = 10 * LETTER

type Ink = NDArray[np.bool_]
type Box = tuple[int, int, int, int]


def columns(page: Image.Image) -> list[Image.Image]:
    """In reading order, without frames and tables' rules. Empty if drawings or slanting gutters are in the way."""
    marks, boxes = marks_of(page)
    heights, widths = boxes.T
    areas = np.bincount(marks.ravel())[1:]
    is_tall = heights > 4 * LETTER
    is_frame = is_tall & (areas < 0.1 * heights * widths)
    if areas[is_tall & ~is_frame].sum() > 0.15 * areas[~is_frame].sum():
        return []
    ink = np.append(False, ~is_frame & (heights > LETTER / 4))[marks]
    parts = list(_parts(ink, 0, 0))
    if len(parts) == 1 and all(_gutter(third) for third in np.array_split(ink, 3)[1:]):
        return []
    bare = page.copy()
    bare.paste(255, mask=Image.fromarray(ndimage.maximum_filter(np.append(False, is_frame)[marks], 5)))
    return [bare.crop(box) for box in parts]


def _parts(ink: Ink, left: int, top: int) -> Iterator[Box]:
    """A heading that crosses the gutter ends the columns above it."""
    if not ink.any():
        return
    height, width = ink.shape
    if (gutter := _gutter(ink)) is None:
        yield left, top, left + width, top + height
        return
    rows, _ = ndimage.label(ndimage.maximum_filter1d(ink.any(axis=1), 9))
    crossing = rows[ink[:, gutter - LETTER // 2 : gutter + LETTER // 2].any(axis=1)]
    is_across = np.isin(rows, crossing)
    start = 0
    for end in [*(int(at) + 1 for at in np.flatnonzero(np.diff(is_across))), height]:
        if is_across[start]:
            yield left, top + start, left + width, top + end
        else:
            yield from _parts(ink[start:end, :gutter], left, top + start)
            yield from _parts(ink[start:end, gutter:], left + gutter, top + start)
        start = end


def _gutter(ink: Ink) -> int | None:
    """The emptiest upright band with running text on both sides."""
    if ink.shape[1] < 2 * _NARROWEST or ink.any(axis=1).sum() < 3 * LETTER:
        return None
    density = ndimage.uniform_filter1d(ink.sum(axis=0, dtype=float), LETTER + 8)
    full = np.percentile(density, 90)
    written = np.cumsum(density > 0.3 * full)
    inner = np.flatnonzero((written > _NARROWEST) & (written[-1] - written > _NARROWEST))
    if not inner.size or (least := density[inner].min()) > 0.1 * full:
        return None
    emptiest = inner[density[inner] <= least + 0.01 * full]
    return int(emptiest[len(emptiest) // 2])
