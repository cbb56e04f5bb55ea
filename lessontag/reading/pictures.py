"""Photos and scans that come as pictures."""

import re
from collections.abc import Sequence

from lessontag.errors import NeedsOcrError
from lessontag.reading.document import Document
from lessontag.reading.ocr import HOW_TO_GET

# "BM" may begin a text, so a bitmap is known by its header's size too.
_SIGNATURE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0"
    rb"|....ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avi[fs])",
    re.DOTALL,
)


def is_picture(head: bytes) -> bool:
    """By a file's first 18 bytes."""
    return _SIGNATURE.match(head) is not None


def read_pictures(pictures: Sequence[bytes], ocr: bool) -> Document:
    raise NeedsOcrError(f"The file is a picture. It needs OCR, which is not installed. {HOW_TO_GET}")
