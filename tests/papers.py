"""Exam papers as teachers make them."""

import io
from pathlib import Path

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

ZH, RU, EN = (
    (Path(__file__).parent / "exams" / f"{name}.txt").read_text(encoding="utf-8")
    for name in ("zh-physics", "ru-biology", "en-mathematics")
)


def numbered_word(levels, paragraphs):
    """Word numbers these itself. A level is a format and a pattern; a paragraph is its level, or None, and its text."""
    document, space = docx.Document(), nsdecls("w")
    formats = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{name}"/><w:lvlText w:val="{pattern}"/></w:lvl>'
        for at, (name, pattern) in enumerate(levels)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {space} w:abstractNumId="90">{formats}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {space} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    for level, text in paragraphs:
        properties = document.add_paragraph(text)._p.get_or_add_pPr()
        if level is not None:
            properties.append(parse_xml(f'<w:numPr {space}><w:ilvl w:val="{level}"/><w:numId w:val="90"/></w:numPr>'))
    document.save(file := io.BytesIO())
    return file.getvalue()
