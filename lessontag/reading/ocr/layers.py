"""Judging a PDF page: whether its text layer is the page's text, or the page must be read from its picture."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import batched

import anydoc
import pypdfium2
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE, FPDF_PAGEOBJ_PATH

from lessontag.reading.ocr import check_pixels

STAMP_BYTES = 200  # a scanner's mark, a page number or a running head is shorter
_BARE_BYTES = 12
_OUTLINED_LETTERS = 200  # paths, on a page whose letters were turned into curves
_BATCH = 50

# No garbling spells these by chance.
_COMMON = re.compile(
    r"\b(?:the|and|of|to|is|that|for|with|are|what|что|как|это|для|при|или|если|котор\w+)\b"
    r"|\B(?:ого|ние|ния|ных|ный|ать|ить|тся)\b|[的是了在和有为為这這]"
)
# Glyphs with no character, and Russian or Chinese bytes taken for Western letters.
_NONSENSE = re.compile("[\x00\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]|[\xa1-\xb6\xb8-\xff]{4,}")


def is_nonsense(text: str) -> bool:
    return sum(map(len, _NONSENSE.findall(text))) > max(_BARE_BYTES, 0.4 * len("".join(text.split())))


def is_prose(text: str) -> bool:
    opening = text[:1500]
    return len(_COMMON.findall(opening)) >= max(2, len(opening) / 150)


def is_scan(page: pypdfium2.PdfPage, layer: pypdfium2.PdfTextPage, text: str) -> bool:
    """A picture of a page, with at most a stamp in real text."""
    if (length := len(text.strip().encode())) >= STAMP_BYTES:
        return False
    width, height = page.get_size()
    covered = sum(map(_area, page.get_objects([FPDF_PAGEOBJ_IMAGE]))) / max(1, width * height)
    if length < _BARE_BYTES:
        return covered > 0.05 or sum(1 for _ in page.get_objects([FPDF_PAGEOBJ_PATH])) > _OUTLINED_LETTERS
    return covered > 0.4 and not is_slide(page, layer)


def is_slide(page: pypdfium2.PdfPage, layer: pypdfium2.PdfTextPage) -> bool:
    """Its few words over a background are its text. They are in large type, which a stamp is not."""
    width, height = page.get_size()
    boxes = (layer.get_charbox(at, loose=True) for at in range(min(layer.count_chars(), 20)))
    return bool(width > height and any(top - bottom > max(14, height / 32) for _, bottom, _, top in boxes))


def garbled(pdf: pypdfium2.PdfDocument, suspects: Sequence[int]) -> Iterator[int]:
    """Those of the pages that anydoc refuses. It gets a few at a time, since its cost grows faster than a file."""
    for batch in batched(suspects, _BATCH, strict=False):
        with closing(pypdfium2.PdfDocument.new()) as part:
            part.import_pages(pdf, list(batch))
            part.save(file := io.BytesIO())
        try:
            anydoc.to_markdown_bytes(file.getvalue(), "pdf", ocr="reject")
        except anydoc.NeedsOcrError as error:
            yield from (batch[number - 1] for number in error.pages)
        except anydoc.ConvertError:
            continue  # PDFium has read them


def check_pictures(page: pypdfium2.PdfPage) -> None:
    for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]):
        check_pixels(*picture.get_px_size())


def _area(shape: pypdfium2.PdfObject | None) -> float:
    """A picture is the unit square, stretched by its matrix and by those of the forms around it."""
    if shape is None:
        return 1
    matrix = shape.get_matrix()
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c)) * _area(shape.container)
