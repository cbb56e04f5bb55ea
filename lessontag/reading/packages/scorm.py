"""SCORM, xAPI and IMS content packages: small web sites, whose manifest may name only a launcher."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lessontag.reading.package import Member, Package
from lessontag.reading.packages.archive import Archive
from lessontag.reading.packages.authored import authored_members
from lessontag.reading.packages.manifest import Manifest
from lessontag.reading.packages.members import kind_of, page

_PLAYER = re.compile(
    r"(?:.*/)?(?:(?:scormdriver|lms|node_modules|bower_components|mathjax|ckeditor|tinymce|pdfjs)/.*"
    r"|(?:blank|goodbye|launch(?:er|page)|amplaunch|mobileinstall|index_(?:lms|scorm|aicc)\w*|story(?:_\w+)?"
    r"|[\w-]*unsupported\w*|assessmenttemplate)\.html?)",
    re.IGNORECASE,
)
_SCRIPTED = re.compile(r"<(?:script|i?frame|object|embed)\b", re.IGNORECASE)
_MOST_BUTTONS = 60  # bytes of text, so that Chinese counts for more: a scripted page with no more is a frame
_NO_PAGES = "Its pages hold no text: the content is drawn by scripts or Flash. Only its titles were read."


def read_scorm(archive: Archive, manifest: Manifest | None = None) -> Package:
    manifest = manifest or Manifest(None, None, "", {}, {})
    listed: dict[str, Member] = {}
    for resource, member in manifest.placed():
        if member.title and (path := resource.href or next(iter(resource.files), "")):
            listed.setdefault(path, replace(member, name=path))
    title = manifest.title or next((member.title for member in listed.values()), None)
    titles = {path[: path.rfind("/") + 1]: member.title for path, member in listed.items() if len(listed) > 1}
    authored = authored_members(archive, titles | {"": title})
    members, players = [member for found in authored.values() for member in found], tuple(authored)
    for path in dict.fromkeys((*listed, *sorted(archive.entries, key=_in_order))):
        member = listed.get(path, Member(path))
        if not (kind_of(path) == "page" and path.startswith(players)):
            members += archive.alone(_members(archive, path, member, len(listed) > 1), member)
    return Package(tuple(members), title, manifest.description, None if members else _NO_PAGES)


def _in_order(path: str) -> list[str]:
    """Page 2 comes before page 10."""
    return [part.zfill(12) if part.isdecimal() else part.casefold() for part in re.split(r"(\d+)", path)]


def _members(archive: Archive, path: str, member: Member, has_contents: bool) -> Iterator[Member]:
    kind = kind_of(path)
    if "://" in path:
        yield page(member, "")
    elif kind == "page":
        html = "" if _PLAYER.fullmatch(path) else archive.text(path)
        found = page(member, html)
        size = len(found.document.text.encode(errors="replace")) if found.document else 0
        if size > _MOST_BUTTONS * bool(_SCRIPTED.search(html)):
            yield found
        elif member.title and has_contents:
            yield page(member, "")
    elif member.title or (kind == "document" and not _PLAYER.fullmatch(path)):
        yield archive.file(path, member)
