"""What every kind of package needs to make members: which files teach something, and a page's words."""

import re
from dataclasses import replace
from typing import Literal

from lessontag.reading.banks.wording import html_text
from lessontag.reading.document import Document
from lessontag.reading.package import Member

type Kind = Literal["page", "document", "picture", "sound", "player", "other"]

_KINDS: dict[Kind, str] = {
    "page": "html htm xhtml",
    "document": "pdf doc docx ppt pptx pps ppsx xls xlsx odt odp ods rtf epub h5p mp4 m4v mov webm avi wmv flv ogv mkv",
    "picture": "png jpg jpeg gif bmp tif tiff webp svg avif heic emf wmf",
    "sound": "mp3 wav ogg oga m4a aac wma",
    "player": "js mjs css map xsd dtd xsl woff woff2 ttf otf eot ico cur swf",
}
_BY_EXTENSION = {extension: kind for kind, extensions in _KINDS.items() for extension in extensions.split()}
_TITLE = re.compile(r"<title(?:\s[^<>]*)?>([^<]*)</title>", re.IGNORECASE)
_UNTITLED = re.compile(r"untitled(?: \w+)?|new page.*|document|index|无标题\w*|новая страница.*|без названия", re.I)


def kind_of(path: str) -> Kind:
    return _BY_EXTENSION.get(path.rpartition(".")[2].lower(), "other")


def below(*headings: str | None) -> str | None:
    return " > ".join(filter(None, headings)) or None


def worded(member: Member, *texts: str | None) -> Member:
    return replace(member, document=Document.of("\n".join(filter(None, texts))))


def page(member: Member, html: str) -> Member:
    """A title that the package gives goes before the page's own."""
    own = html_text(found[1]) if (found := _TITLE.search(html)) else ""
    title = member.title or (None if _UNTITLED.fullmatch(own) else own) or None
    return worded(replace(member, title=title), html_text(_TITLE.sub("", html, count=1)))
