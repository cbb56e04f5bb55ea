"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB, through anydoc's document model."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import anydoc

from lessontag.errors import NeedsOcrError, NoTextError, UnreadableError
from lessontag.reading.asides import page_headers, text_boxes
from lessontag.reading.document import Document, Passage, Place
from lessontag.reading.equations import with_equations
from lessontag.reading.marking import SLIDE_BREAK, Importer, marked, with_numerals
from lessontag.reading.ocr import HOW_TO_GET
from lessontag.reading.pictures import is_picture, read_pictures

# A file with less text than this, and a picture as large as that, is a scan that was pasted into it.
_LITTLE_TEXT, _LARGE_PICTURE = 200, 20_000
_RTF_HEADER = re.compile(rb"\{\\(?:header|footer)[lrf]?(?![a-z])")


def read_office(data: bytes, kind: anydoc.Format, ocr: bool, imported: Importer) -> Document:
    """`imported` gives the text of a whole file inside this one, as in a Word file that was made from a web page."""
    document = _with_pictures(_own_text(data, kind, imported), data, kind, ocr)
    if document.text.strip():
        return document
    # Elsewhere a page's header is the school's name and a number. Here it is all that there is.
    if kind == "rtf":
        return _own_text(_RTF_HEADER.sub(b"{", data), kind, imported)
    return Document.of(page_headers(data)) if kind == "docx" else document


def _with_pictures(document: Document, data: bytes, kind: anydoc.Format, ocr: bool) -> Document:
    if len(own := document.text.strip()) >= _LITTLE_TEXT or len(data) < _LARGE_PICTURE:
        return document
    assets = (asset.data for asset in anydoc.to_document(data, kind).assets)
    if not (pictures := [each for each in assets if len(each) >= _LARGE_PICTURE and is_picture(each[:32])]):
        return document
    try:
        scanned = read_pictures(pictures, ocr)
    except NeedsOcrError:
        if not own:
            raise
        return replace(document, notice=f"Its pictures were not read. They need OCR. {HOW_TO_GET}", scans=True)
    except NoTextError:
        return document
    return replace(scanned, passages=(Passage(own), *scanned.passages))


def _own_text(data: bytes, kind: anydoc.Format, imported: Importer) -> Document:
    document = anydoc.to_document(marked(data, kind, imported), kind)
    groups: list[tuple[Place | None, list[str]]] = [(None, [])]
    slides = 0
    for block in [*document.blocks, *(block for note in document.notes for block in note.blocks)]:
        lines = [with_equations(with_numerals(line)) for line in _lines([block]) if line.strip()]
        if lines == [SLIDE_BREAK]:
            slides += 1
            groups.append((Place("slide", str(slides)), []))
        elif lines and not slides and block.kind == "heading" and (block.level or 1) <= 3:
            groups.append((Place.section(lines[0]), lines))
        else:
            groups[-1][1].extend(lines)
    if kind == "xlsx":
        groups.append((None, [text_boxes(data)]))
    return Document(tuple(Passage("\n".join(lines), place) for place, lines in groups))


def _lines(blocks: Iterable[anydoc.Block]) -> Iterator[str]:
    for block in blocks:
        if block.list:
            for number, item in enumerate(block.list.items, block.list.start):
                marker = item.marker_label or _marker(block.list.marker, number)
                yield f"{marker} " * bool(marker) + "\n".join(_lines(item.blocks))
        elif block.table:
            for row in block.table.grid:
                yield "\t".join(" ".join(_lines(slot.cell.blocks)) for slot in row if slot.cell)
        elif block.blocks:
            yield from _lines(block.blocks)
        else:
            yield _formula(block.text) if block.kind == "math" else block.text or _inline_text(block.content or [])


def _marker(family: str, number: int) -> str:
    if family.endswith("alpha"):
        return chr(ord("a" if family == "lower_alpha" else "A") + (number - 1) % 26) + "."
    if family.endswith("roman") and 0 < number < 40:
        numeral = "X" * (number // 10) + ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")[number % 10]
        return f"{numeral.lower() if family == 'lower_roman' else numeral}."
    return "" if family == "bullet" else f"{number}."


def _inline_text(inlines: Iterable[anydoc.Inline]) -> str:
    """Pictures' descriptions are left out: in real files they are mostly paths on the author's disk."""

    def text(inline: anydoc.Inline) -> str:
        if inline.kind == "math":
            return _formula(inline.text)
        return "\n" if inline.kind == "line_break" else inline.text or _inline_text(inline.content or [])

    return "".join(map(text, inlines))


def _formula(latex: str | None) -> str:
    """anydoc gives Word's equations in LaTeX, which their author never typed."""
    from lessontag.reading.latex import read_latex

    try:
        return read_latex(f"${latex}$").text if latex and "\\" in latex else latex or ""
    except UnreadableError:
        return latex or ""
