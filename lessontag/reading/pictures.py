"""Photos and scans that come as pictures."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import cast

import pi_heif
from PIL import ExifTags, Image, ImageOps, ImageSequence

from lessontag.errors import NeedsOcrError, NoTextError, UnreadableError
from lessontag.reading.document import Document, Passage, Place
from lessontag.reading.ocr import NOT_INSTALLED, WORKING_PIXELS, check_pages, check_pixels

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # check_pixels stands in, and names the limit

# "BM" may begin a text, so a bitmap is known by its header's size too.
_SIGNATURE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0"
    rb"|....ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avi[fs])",
    re.DOTALL,
)
_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "WEBP", "BMP", "AVIF", "HEIF")
_SMALLEST_SIDE, _FEWEST_PIXELS = 16, 70 * 70  # anything less is an icon or a rule


def is_picture(head: bytes) -> bool:
    """By a file's first 18 bytes."""
    return _SIGNATURE.match(head) is not None


def read_pictures(pictures: Sequence[bytes], ocr: bool) -> Document:
    """Each picture is a page, and so is each frame of a TIFF. Among several, a damaged one is left out."""
    sound, count, faults = [], 0, []
    for data in pictures:
        try:
            with _decoding():
                for _ in _frames(data):
                    check_pages(count := count + 1)
            sound.append(data)
        except _DamagedError as error:
            faults.append(error)
    if faults and not sound:
        raise UnreadableError(str(faults[0]))
    if not count:
        raise NoTextError("The picture is too small to hold text.")
    if not ocr:
        raise NeedsOcrError(f"The file is a picture, or holds only pictures. It needs {NOT_INSTALLED}")
    from lessontag.reading.ocr.pages import read_pages  # SciPy is slow to load

    texts = list(read_pages(_pages(sound, faults)))
    if not any(texts):
        raise UnreadableError(str(faults[0])) if faults else NoTextError("OCR found no text in the picture.")
    passages = (Passage(text, Place("page", str(at)) if count > 1 else None) for at, text in enumerate(texts, 1))
    return Document(tuple(passages), "Some of its pictures are damaged, and were not read." if faults else None)


class _DamagedError(Exception):
    pass


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd EXIF, which cameras often write
            yield
    except UnreadableError:
        raise
    except Exception:  # Pillow's decoders raise errors of a dozen kinds
        raise _DamagedError("The picture is damaged. Save or export it again.") from None


def _frames(data: bytes) -> Iterator[Image.Image]:
    """Not yet decoded. The later frames of other formats are animation, depth maps or previews."""
    with Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
        for frame in ImageSequence.Iterator(picture) if picture.format == "TIFF" else [picture]:
            check_pixels(*frame.size)
            if min(frame.size) >= _SMALLEST_SIDE and frame.width * frame.height >= _FEWEST_PIXELS:
                yield frame


def _pages(pictures: Sequence[bytes], faults: list[_DamagedError]) -> Iterator[Image.Image]:
    for data in pictures:
        try:
            with _decoding():
                yield from map(_grey, _frames(data))
        except _DamagedError as error:
            faults.append(error)


def _grey(frame: Image.Image) -> Image.Image:
    # A large JPEG is decoded at a fraction of its size.
    shrink = max(1, int((frame.width * frame.height / WORKING_PIXELS) ** 0.5))
    frame.draft("L", (frame.width // shrink, frame.height // shrink))
    if frame.mode.startswith(("I", "F")):
        deep = frame.convert("F")
        scale = 255 / max(1.0, cast("float", deep.getextrema()[1]))
        grey = deep.point(lambda value: value * scale).convert("L")
    elif frame.has_transparency_data:
        solid = frame if frame.mode in ("RGBA", "LA") else frame.convert("RGBA")
        ink, cover = solid.convert("L"), solid.getchannel("A")
        # Pale writing on nothing was meant for a dark slide.
        is_pale = sum(ink.histogram(cover)[:200]) == 0
        grey = Image.composite(ink, Image.new("L", frame.size, 0 if is_pale else 255), cover)
    else:
        grey = frame.convert("L")
    across, down = map(float, frame.info.get("dpi", (0, 0)))
    if frame.format == "TIFF" and across > 1.5 * down > across / 2:  # a fax's dots are twice as tall as wide
        grey = grey.resize((grey.width, round(grey.height * across / down)))
    grey.getexif()[ExifTags.Base.Orientation] = frame.getexif().get(ExifTags.Base.Orientation, 1)
    return ImageOps.exif_transpose(grey)
