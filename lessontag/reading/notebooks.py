"""Jupyter notebooks: their prose and their code, but not what the code printed or drew."""

import json
from html import escape
from typing import Any

from lessontag.errors import UnreadableError
from lessontag.reading.document import Document
from lessontag.reading.markup import html_document, markdown_html


def read_notebook(text: str) -> Document:
    try:
        notebook = json.loads(text)
        # Before format 4, cells were in worksheets, and code was `input`.
        cells = [cell for sheet in notebook.get("worksheets") or [notebook] for cell in sheet["cells"]]
        return html_document("".join(_html(cell, "worksheets" in notebook) for cell in cells))
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise UnreadableError("The notebook is damaged. Open it in Jupyter and save it again.") from None


def _html(cell: Any, is_old: bool) -> str:
    lines = cell.get("source") or cell.get("input") or ""
    # Format 2, and some writers of 3, kept lines without their ends.
    source = ("\n" if is_old and isinstance(lines, list) and not lines[0].endswith("\n") else "").join(lines)
    if cell["cell_type"] == "heading":
        return markdown_html(f"# {source}")
    return markdown_html(source) if cell["cell_type"] in ("markdown", "html") else f"<pre>{escape(source)}</pre>"
