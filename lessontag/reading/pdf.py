"""PDF, page by page."""

import re
from contextlib import closing

import anydoc
import pypdfium2

from lessontag.errors import NeedsOcrError, UnreadableError
from lessontag.reading.document import Document, Passage, Place
from lessontag.reading.ocr import HOW_TO_GET

# A full line of Chinese wraps in the middle of a word. A short one is a heading, and one with a D. ends a question.
_WRAPPED = re.compile(
    r"^(?![^\n]*D[.．、])([^\n]{15,}[\u2e80-\u9fff])(?<!。)\r\n"
    r"(?=[\u2e80-\u9fff])(?![一二三四五六七八九十]+[、．.]|第.(?:卷|部分)|.{0,20}参考答案|阅读下)",
    re.MULTILINE,
)
_NO_OCR = f"OCR, which is not installed. {HOW_TO_GET}"


def read_pdf(data: bytes, ocr: bool = False) -> Document:
    unreadable = _pages_needing_ocr(data)
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            passages = tuple(
                Passage(_page_text(pdf, number), Place("page", str(number)))
                for number in range(1, len(pdf) + 1)
                if number not in unreadable
            )
    except pypdfium2.PdfiumError:
        raise UnreadableError("The PDF file is damaged. Save or export it again.") from None
    if not unreadable:
        return Document(passages)
    if not any(passage.text.strip() for passage in passages):
        raise NeedsOcrError(f"The PDF is a scan, or its text layer is garbled. It needs {_NO_OCR}")
    listed = ", ".join(map(str, sorted(unreadable)[:20])) + "…" * (len(unreadable) > 20)
    return Document(passages, f"Scanned or garbled pages were not read ({listed}). They need {_NO_OCR}", scans=True)


def _pages_needing_ocr(data: bytes) -> set[int]:
    """PDFium returns a garbled text layer as if it were text; anydoc tells the two apart."""
    try:
        anydoc.to_markdown_bytes(data, "pdf", ocr="reject")
    except anydoc.NeedsOcrError as error:
        return set(error.pages)
    return set()


def _page_text(pdf: pypdfium2.PdfDocument, number: int) -> str:
    with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as text:
        return _WRAPPED.sub(r"\1", text.get_text_bounded())
