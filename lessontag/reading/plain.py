"""Plain text, and the formats that are written in it."""

import re
from collections.abc import Callable
from importlib import import_module

from lessontag.reading.document import Document, Passage

# For each reader: its extensions, and what its content opens with whatever its name.
_FORMATS = {
    # Sites export web pages and bare tables under the names of Word and Excel files.
    "markup.html_document": (
        ".html .htm .xhtml",
        r"(?is)(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype\s+html|html|head|body|meta |table)",
    ),
    "subtitles.read_subtitles": (
        ".srt .vtt .ass .ssa",
        r"WEBVTT\b|\[Script Info\]|\d+\s+\d+:\d+:\d+(?:[,.]\d+)? *-->",
    ),
    "latex.read_latex": (".tex .latex .ltx", r"(?:%[^\n]*\s+)*+\\(?:documentclass|RequirePackage|usepackage)\b"),
    "notebooks.read_notebook": (".ipynb", r'(?s)\{\s*"(?:cells|metadata|nbformat)".*"(?:cell_type|nbformat)"'),
    "xmltext.read_xml": (".xml .fb2 .fodt .fodp", r"<\?xml"),
    "markup.read_markdown": (".md .markdown .rmd .qmd", r"(?!)"),
}
_OPENING = 4000


def signed_reader(text: str) -> Callable[[str], Document] | None:
    opening = text[:_OPENING].lstrip()
    return next((_reader(name) for name, (_, sign) in _FORMATS.items() if re.match(sign, opening)), None)


def named_reader(extension: str) -> Callable[[str], Document]:
    return next((_reader(name) for name, (names, _) in _FORMATS.items() if extension in names.split()), read_plain)


def read_plain(text: str) -> Document:
    return Document((Passage(text),))


def _reader(name: str) -> Callable[[str], Document]:
    module, _, function = name.partition(".")
    found: Callable[[str], Document] = getattr(import_module(f"lessontag.reading.{module}"), function)
    return found
