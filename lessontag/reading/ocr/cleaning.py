"""A photo or a scan as Tesseract reads best: dark on white, level, sharp, and with letters of one size."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from scipy import ndimage

from lessontag.reading.ocr import WORKING_PIXELS

LETTER = 32  # pixels, for a tall letter or a Chinese character
_LONGEST_SIDE = 30_000  # Tesseract counts pixels in 16 bits
_FEWEST_MARKS, _MOST_POINTS = 4, 40_000


def cleaned(grey: Image.Image) -> Image.Image | None:
    """None if nothing in it is shaped like letters. It may be left upside down."""
    flat = _flattened(_scaled(grey, 1))
    marks, boxes = marks_of(flat)
    sizes = boxes.max(axis=1)
    is_letter = (sizes >= 5) & (sizes < max(flat.size) / 5) & (sizes < 8 * boxes.min(axis=1))
    if is_letter.sum() < _FEWEST_MARKS:
        return None
    down, across = np.nonzero(np.append(False, is_letter)[marks])
    slope = _slope(down, across, float(np.percentile(sizes[is_letter], 75)))
    # Letters run together along a line but not across it.
    letter = np.percentile(boxes[is_letter, int(abs(slope) > 45)], 85)
    level = _scaled(flat, min(LETTER / letter, 4))
    if abs(slope) > 0.15:
        level = _scaled(level.rotate(slope, Image.Resampling.BICUBIC, expand=True, fillcolor=255), 1)
    return level.filter(ImageFilter.UnsharpMask(2.5, 150, 4))


def strips(page: Image.Image) -> list[Image.Image]:
    """The two places where letters lie thickest, a few lines each, on which to try languages and turns."""
    marks, boxes = marks_of(page)
    heights, widths = boxes.T
    is_letter = (heights > 0.45 * LETTER) & (heights < 1.5 * LETTER) & (widths < 4 * LETTER)
    weights = np.select([is_letter, heights > 3 * LETTER], [1, -1])
    ink = np.append(0, weights).astype(np.int8)[marks]
    found = []
    for _ in range(2):
        top, bottom = _fullest(ink.clip(0).sum(axis=1), 5 * LETTER)
        left, right = _fullest(ink[top:bottom].sum(axis=0), 22 * LETTER)
        found.append(page.crop((left, top, right, bottom)))
        ink[top:bottom] = 0
    return found


def _fullest(counts: NDArray[np.int64], length: int) -> tuple[int, int]:
    length = min(length, len(counts))
    start = int(np.convolve(counts, np.ones(length), "valid").argmax())
    return start, start + length


def marks_of(flat: Image.Image) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Each pixel's connected mark, counted from 1, and each mark's height and width."""
    marks, _ = ndimage.label(np.asarray(flat) < 150)
    boxes = [(down.stop - down.start, across.stop - across.start) for down, across in ndimage.find_objects(marks)]
    return marks, np.array(boxes, np.int64).reshape(-1, 2)


def _scaled(picture: Image.Image, wanted: float) -> Image.Image:
    width, height = picture.size
    scale = min(wanted, math.sqrt(WORKING_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
    return picture.resize((math.ceil(width * scale), math.ceil(height * scale)), Image.Resampling.LANCZOS)


def _flattened(grey: Image.Image) -> Image.Image:
    """Ink is what differs from the median around it, so shadows and coloured bands go, and chalk turns black."""
    step = max(4, round(math.sqrt(grey.width * grey.height) / 220))
    pixels = np.asarray(grey, np.float32)
    samples = grey.resize((math.ceil(grey.width / step), math.ceil(grey.height / step)), Image.Resampling.NEAREST)
    around = ndimage.median_filter(np.asarray(samples, np.float32), 11)
    ground = np.asarray(Image.fromarray(around).resize(grey.size, Image.Resampling.BILINEAR))
    grain = min(3 * float(np.median(np.abs(pixels - ground)[::4, ::4])), 20)
    ink = (ground - pixels - grain) / np.maximum(ground, 60)
    chalk = (pixels - ground - 40) / np.maximum(215 - ground, 60)
    ink = np.maximum(ink, np.where(ground < 170, chalk, 0))
    marked = ink[ink > 0.15]
    darkest = max(0.3, float(np.percentile(marked, 90))) if marked.size else 1
    return Image.fromarray((255 * (1 - (ink - 0.06) / (darkest - 0.06)).clip(0, 1)).astype(np.uint8))


def _slope(down: NDArray[np.intp], across: NDArray[np.intp], letter: float) -> float:
    """Of the lines, in degrees: seen along them, ink falls into the sharpest bands."""
    chosen = np.random.default_rng(0).integers(len(down), size=_MOST_POINTS)
    down, across = down[chosen], across[chosen]

    def sharpness(degrees: float) -> float:
        offsets = down * math.cos(math.radians(degrees)) - across * math.sin(math.radians(degrees))
        bands = np.pad(np.bincount(((offsets - offsets.min()) * 4 / letter).astype(int)), 12).astype(float)
        return float(((bands - ndimage.uniform_filter1d(bands, 13)) ** 2).sum())

    rough = max((turn + tilt for turn in (0, 90) for tilt in range(-20, 21)), key=sharpness)
    return max((rough + tenths / 10 for tenths in sorted(range(-8, 9), key=abs)), key=sharpness)
