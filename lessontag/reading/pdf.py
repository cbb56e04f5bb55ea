"""PDF, page by page."""

import re
from contextlib import closing

import pypdfium2
from PIL import Image
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from lessontag.errors import NeedsOcrError, NoTextError, UnreadableError
from lessontag.reading.document import Document, Passage, Place
from lessontag.reading.ocr import NOT_INSTALLED, WORKING_PIXELS, check_pages, layers

MOST_PAGES = 10_000

# A full line of Chinese wraps in the middle of a word. A short one is a heading, and one with a D. ends a question.
_WRAPPED = re.compile(
    r"^(?![^\n]*D[.．、])([^\n]{15,}[\u2e80-\u9fff])(?<!。)\r\n"
    r"(?=[\u2e80-\u9fff])(?![一二三四五六七八九十]+[、．.]|第.(?:卷|部分)|.{0,20}参考答案|阅读下)",
    re.MULTILINE,
)
_UNSTAMPED = re.compile(r"[\W\d]+")
_SCALE, _LEAST_PIXELS, _LONGEST_SIDE = 300 / 72, 4_000_000, 30_000


def read_pdf(data: bytes, ocr: bool = False) -> Document:
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MOST_PAGES:
                raise UnreadableError(f"The PDF has too many pages: the limit is {MOST_PAGES:,}. Split it into parts.")
            texts, scans = _text_layer(pdf)
            check_pages(len(scans))
            if ocr and scans:
                return _recognised(pdf, texts, scans)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise UnreadableError("The file is encrypted. Save a copy without its password.") from None
        raise UnreadableError("The PDF file is damaged. Save or export it again.") from None
    if not scans:
        return Document(_passages(texts))
    stamps = "".join({_UNSTAMPED.sub("", texts[at]) for at in scans})
    if len(stamps.encode()) < layers.STAMP_BYTES and sum(map(len, texts)) == sum(len(texts[at]) for at in scans):
        raise NeedsOcrError(f"The PDF is a scan, or its text layer is garbled. It needs {NOT_INSTALLED}")
    listed = ", ".join(str(at + 1) for at in scans[:20]) + "…" * (len(scans) > 20)
    notice = f"Scanned or garbled pages were not read ({listed}). They need {NOT_INSTALLED}"
    return Document(_passages(texts), notice, scans=True)


def _text_layer(pdf: pypdfium2.PdfDocument) -> tuple[list[str], list[int]]:
    """Each page's text, and the indexes of those that need OCR. A garbled page has no text."""
    texts, scans, garbled, suspects = [], [], [], []
    for at in range(len(pdf)):
        with closing(pdf[at]) as page, closing(page.get_textpage()) as layer:
            texts.append(text := _WRAPPED.sub(r"\1", layer.get_text_bounded()).strip())
            if layers.is_nonsense(text):
                garbled.append(at)
            elif layers.is_scan(page, layer, text):
                scans.append(at)
            elif text and not layers.is_prose(text) and not layers.is_slide(page, layer):
                suspects.append(at)
    garbled += layers.garbled(pdf, suspects)
    for at in garbled:
        texts[at] = ""
    return texts, sorted(scans + garbled)


def _recognised(pdf: pypdfium2.PdfDocument, texts: list[str], scans: list[int]) -> Document:
    from lessontag.reading.ocr.pages import read_pages  # SciPy is slow to load

    found = dict(zip(scans, read_pages(_picture(pdf, at) for at in scans), strict=True))
    # A stamp is drawn with its page, and so is read with it.
    texts = [found.get(at) or text for at, text in enumerate(texts)]
    if not any(texts):
        raise NoTextError("OCR found no text in the PDF's pictures.")
    return Document(_passages(texts))


def _picture(pdf: pypdfium2.PdfDocument, at: int) -> Image.Image:
    with closing(pdf[at]) as page:
        layers.check_pictures(page)
        width, height = page.get_size()
        # Scanning apps give pages any size in points.
        pixels = min(max(width * height * _SCALE**2, _LEAST_PIXELS), WORKING_PIXELS)
        scale = min((pixels / (width * height)) ** 0.5, _LONGEST_SIDE / max(width, height))
        with closing(page.render(scale, grayscale=True)) as bitmap:
            picture: Image.Image = bitmap.to_pil().convert("L")
            return picture


def _passages(texts: list[str]) -> tuple[Passage, ...]:
    return tuple(Passage(text, Place("page", str(number))) for number, text in enumerate(texts, 1))
