"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB, through anydoc's document model."""

from collections.abc import Iterable, Iterator

import anydoc

from lessontag.reading.document import Document, Passage


def read_office(data: bytes, kind: anydoc.Format) -> Document:
    document = anydoc.to_document(data, kind)
    blocks = [*document.blocks, *(block for note in document.notes for block in note.blocks)]
    return Document((Passage("\n".join(line for line in _lines(blocks) if line.strip())),))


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
            yield block.text or _inline_text(block.content or [])


def _marker(family: str, number: int) -> str:
    if family.endswith("alpha"):
        return chr(ord("a" if family == "lower_alpha" else "A") + (number - 1) % 26) + "."
    return "" if family == "bullet" else f"{number}."


def _inline_text(inlines: Iterable[anydoc.Inline]) -> str:
    """Pictures' descriptions are left out: in real files they are mostly paths on the author's disk."""
    return "".join(
        "\n" if inline.kind == "line_break" else inline.text or _inline_text(inline.content or []) for inline in inlines
    )
