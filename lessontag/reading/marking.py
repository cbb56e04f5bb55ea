"""anydoc shows no slide breaks, and counts 一、二、 and а) б) as 1 and 2. So it reads a copy with marks for them.

In that copy, what it would pass over is also written in a way that it reads.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from posixpath import join, normpath
from urllib.parse import unquote

from lessontag.errors import UnreadableError
from lessontag.reading.compound import with_shown_equations
from lessontag.reading.equations import shown_in_rtf
from lessontag.reading.word import plainer

SLIDE_BREAK = "\ue0f0"
MOST_BYTES = 100 << 20
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError, OSError)

_NUMERAL = re.compile("([\ue0f1-\ue0f3])([0-9]{1,4})\ue0f0")
_CHINESE, _RUSSIAN, _CIRCLED = "\ue0f1\ue0f2\ue0f3"
_FORMATS = {
    **dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting"), _CHINESE),
    **dict.fromkeys(("taiwaneseCounting", "taiwaneseCountingThousand", "ideographDigital"), _CHINESE),
    **dict.fromkeys(("russianLower", "russianUpper"), _RUSSIAN),
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), _CIRCLED),
}
_LEVEL = re.compile(r'<w:lvl\b[^>]*?w:ilvl="(\d)".*?</w:lvl>', re.DOTALL)
_FORMAT = re.compile(r'<w:numFmt w:val="(\w+)"')
_SPACE = "http://schemas.openxmlformats.org"
_BREAK_SLIDE = (
    f'<p:sld xmlns:p="{_SPACE}/presentationml/2006/main" xmlns:a="{_SPACE}/drawingml/2006/main"><p:cSld><p:spTree>'
    f"<p:sp><p:txBody><a:p><a:r><a:t>{SLIDE_BREAK}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>"
)
_BREAK_LINK = f'<Relationship Id="break" Type="{_SPACE}/officeDocument/2006/relationships/slide" Target="break.xml"/>'
_BREAK_PAGE = (
    f"<draw:page><draw:frame><draw:text-box><text:p>{SLIDE_BREAK}</text:p></draw:text-box></draw:frame></draw:page>"
)
_WORD_TEXTS = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_LINK = re.compile(r"""<Relationship\b(?=[^<>]*\bId=["']([^"']*))(?=[^<>]*\bTarget=["']([^"']*))""")
# Only at a group's opening does \* mean that the group may be skipped. OpenOffice wrote it among a run's styles.
_STRAY_STAR = re.compile(rb"\\\*(?<=[a-z\d]\\\*)(?=\\cs\d)")

type Importer = Callable[[bytes], str]


def marked(data: bytes, kind: str, imported: Importer) -> bytes:
    """A file that needs no marks, or that is too odd or too large to take them, is left for anydoc to judge."""
    if kind == "doc":
        return with_shown_equations(data)
    if kind == "rtf":
        return shown_in_rtf(_STRAY_STAR.sub(b"", data))
    if kind not in ("docx", "pptx", "odp"):
        return data
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # Pictures and films are not read, so the copy does without them.
            kept = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels", "mimetype"))]
            if sum(each.file_size for each in kept) > MOST_BYTES:
                return data
            if not (changed := _word(archive, imported) if kind == "docx" else _SLIDES[kind](archive)):
                return data
            members = {each.filename: archive.read(each) for each in kept} | changed
    except ZIP_FAULTS:
        return data
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return copy.getvalue()


def with_numerals(line: str) -> str:
    """A line of the marked copy, with its numbers as Word shows them."""
    return _NUMERAL.sub(_numeral, line)


def _numeral(found: re.Match[str]) -> str:
    number = int(found[2])
    if found[1] == _CHINESE and 0 < number < 100:
        digits = ("", *"一二三四五六七八九")
        return digits[number // 10] * (number >= 20) + "十" * (number >= 10) + digits[number % 10]
    signs = {_RUSSIAN: "абвгдежзиклмнопрстуфхцчшщыэюя", _CIRCLED: "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"}.get(found[1], "")
    return signs[number - 1] if 0 < number <= len(signs) else found[2]


def _word(archive: zipfile.ZipFile, imported: Importer) -> dict[str, str]:
    links: dict[str, str] = {}
    with suppress(KeyError):
        links = dict(_LINK.findall(archive.read("word/_rels/document.xml.rels").decode()))
    unread, room = set(archive.namelist()), MOST_BYTES

    def linked(link: str) -> str:
        nonlocal room
        if (name := normpath(join("/word", unquote(links.get(link, ""))))[1:]) not in unread:
            return ""
        unread.remove(name)
        if (room := room - archive.getinfo(name).file_size) < 0:
            raise UnreadableError(f"The files inside this one are too large: the limit is {MOST_BYTES >> 20} MB.")
        return imported(archive.read(name))

    changed = {}
    for name in archive.namelist():
        if (is_numbering := name == "word/numbering.xml") or _WORD_TEXTS.fullmatch(name):
            before = archive.read(name).decode()
            if (after := _numbering(before) if is_numbering else plainer(before, linked)) != before:
                changed[name] = after
    return changed


def _numbering(xml: str) -> str:
    def mark(level: re.Match[str]) -> str:
        named, own = _FORMAT.search(level[0]), f"%{int(level[1]) + 1}"
        sign = _FORMATS.get(named[1]) if named else None
        return level[0].replace(own, f"{sign}{own}{SLIDE_BREAK}") if sign else level[0]

    return _LEVEL.sub(mark, xml)


def _powerpoint(archive: zipfile.ZipFile) -> dict[str, str]:
    deck, links = "ppt/presentation.xml", "ppt/_rels/presentation.xml.rels"
    return {
        deck: re.sub(r'(<\w+:sldId\s[^<>]*?\b\w+:id=")[^"]*"', r'\1break"/>\g<0>', archive.read(deck).decode()),
        links: archive.read(links).decode().replace("</Relationships>", f"{_BREAK_LINK}</Relationships>"),
        "ppt/break.xml": _BREAK_SLIDE,
    }


def _impress(archive: zipfile.ZipFile) -> dict[str, str]:
    return {"content.xml": re.sub(r"(?=<draw:page[\s>/])", _BREAK_PAGE, archive.read("content.xml").decode())}


_SLIDES = {"pptx": _powerpoint, "odp": _impress}
