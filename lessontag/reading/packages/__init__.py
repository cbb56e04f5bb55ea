"""Archives and the course packages that they hold."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import PurePath

from lessontag.errors import NoTextError, UnreadableError
from lessontag.reading.document import Document
from lessontag.reading.package import Member, Package
from lessontag.reading.packages.archive import Archive, Unpacking
from lessontag.reading.packages.blackboard import is_blackboard, read_blackboard
from lessontag.reading.packages.cartridge import is_cartridge, read_cartridge
from lessontag.reading.packages.containers import ENCRYPTED, Entry, stream_entries, zip_entries
from lessontag.reading.packages.folders import read_folders
from lessontag.reading.packages.h5p import read_h5p
from lessontag.reading.packages.manifest import read_manifest
from lessontag.reading.packages.members import below
from lessontag.reading.packages.moodle import read_moodle, refuse_old_moodle
from lessontag.reading.packages.scorm import read_scorm
from lessontag.reading.request import Request

type _Reader = Callable[[Archive], Package | Document]

_ZIP = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_UNSUPPORTED = {b"Rar!\x1a\x07": "RAR", b"7z\xbc\xaf\x27\x1c": "7z"}
_DOCUMENT_PART = re.compile(
    r"\[Content_Types\]\.xml|mimetype|_rels/\.rels|word/document\.xml|ppt/presentation\.xml|xl/workbook\.(?:xml|bin)"
    r"|META-INF/(?:container|manifest)\.xml"
)
_DOCUMENT_NAME = re.compile(r"\.(?:(?:doc|dot|ppt|pps|pot|xls|xlt)[xmb]?|o[dt][tpsg]|epub)", re.IGNORECASE)
_DOCUMENT_START = re.compile(rb"(?s).{30}(?:\[Content_Types\]|mimetype|_rels/|docProps/|word/|ppt/|xl/)")
# Zips that are one program's own file: their parts mean nothing alone.
_PROGRAMS = frozenset(
    ".sb2 .sb3 .ggb .xmind .jar .apk .apkg .notebook .flipchart .enbx .kmz .pages .key .numbers".split()
)
_HIDDEN = re.compile(r"(?:^|/)(?:\.(?!\./)|~\$|__MACOSX/|__pycache__/|(?i:thumbs\.db|desktop\.ini)$)")


def _read_ims(archive: Archive) -> Package:
    manifest = read_manifest(archive)
    if is_blackboard(manifest):
        return read_blackboard(archive, manifest)
    return (read_cartridge if is_cartridge(archive, manifest) else read_scorm)(archive, manifest)


# The files that mark a folder as a package. The first that fits is taken.
_KINDS: dict[tuple[str, ...], _Reader] = {
    ("moodle_backup.xml",): read_moodle,
    ("files.xml", "roles.xml"): read_moodle,  # one that lost its list must not be read as plain files
    ("moodle.xml", "user_files"): refuse_old_moodle,
    ("moodle.xml", "course_files"): refuse_old_moodle,
    ("moodle.xml", "moddata"): refuse_old_moodle,
    ("imsmanifest.xml",): _read_ims,
    ("res00001.dat",): _read_ims,  # nor must Blackboard's
    ("h5p.json",): read_h5p,
    ("tincan.xml",): read_scorm,
    ("cmi5.xml",): read_scorm,
    ("story.html", "story_content"): read_scorm,
}
_MARKS = frozenset(mark for marks in _KINDS for mark in marks)


def read_package(request: Request) -> Package | Document | None:
    """None for a file that is no archive, or is a document in one: Office, OpenDocument or EPUB."""
    with request.path.open("rb") as file:
        head = file.read(512)
    if kind := next((kind for mark, kind in _UNSUPPORTED.items() if head.startswith(mark)), None):
        raise UnreadableError(f"The file is a {kind} archive, an unsupported format. Pack its files as a zip.")
    with ExitStack() as stack:
        entries = _zip(request, head, stack) if head.startswith(_ZIP) else stream_entries(request, head, stack)
        if entries is None:
            return None
        entries = {path: entry for path, entry in entries.items() if not _HIDDEN.search(path)}
        if entries and all(entry.fault == ENCRYPTED for entry in entries.values()):
            raise UnreadableError(ENCRYPTED)
        unpacking = Unpacking(request)
        unpacking.spend()
        found = _read(entries, unpacking)
        unpacking.spend()
        return unpacking.unpacked(found) if isinstance(found, Package) else found


def _zip(request: Request, head: bytes, stack: ExitStack) -> dict[str, Entry] | None:
    extension = PurePath(request.filename).suffix.lower()
    try:
        entries = zip_entries(request, stack)
    except UnreadableError:
        if _DOCUMENT_START.match(head) or _DOCUMENT_NAME.fullmatch(extension):
            return None
        raise
    if "imsmanifest.xml" not in entries and any(map(_DOCUMENT_PART.fullmatch, entries)):
        return None
    if extension in _PROGRAMS:
        raise NoTextError(f"The file is a program's own ({extension}), and holds no text that can be read.")
    return entries


def _read(entries: dict[str, Entry], unpacking: Unpacking) -> Package | Document:
    readers = _packages(entries)
    groups: defaultdict[str | None, dict[str, Entry]] = defaultdict(dict)
    for path, entry in entries.items():
        top = next((folder for folder, _ in _steps(path) if folder in readers), None)
        groups[top][path.removeprefix(top or "")] = entry
    loose = Archive(groups.pop(None, {}), unpacking)
    if len(groups) == 1 and not loose.entries:
        ((top, own),) = groups.items()
        return readers[top or ""](Archive(own, unpacking))
    # Unpacked packages lie among other files.
    members = list(read_folders(loose).members)
    is_personal = False
    for top, own in groups.items():
        whole = Member(top or "", section=below(*(top or "").split("/")))
        try:
            found = readers[whole.name](Archive(own, unpacking))
        except UnreadableError as error:
            found = Package((Member("", whole.section, error=str(error)),), has_personal_data=True)
        if isinstance(found, Document):
            found = Package((Member("content", document=found),))
        is_personal |= found.has_personal_data
        members += (
            replace(each, name=each.name and whole.name + each.name, section=below(whole.section, each.section))
            for each in found.members
        )
    return Package(tuple(members), has_personal_data=is_personal)


def _packages(entries: dict[str, Entry]) -> dict[str, _Reader]:
    """The folders that are packages."""
    marks = defaultdict(set)
    for folder, name in (step for path in entries for step in _steps(path) if step[1] in _MARKS):
        marks[folder].add(name)
    if "content/content.json" in entries and any(path.endswith("/library.json") for path in entries):
        marks[""].add("h5p.json")
    return {folder: _KINDS[kind] for kind in reversed(_KINDS) for folder, found in marks.items() if found >= set(kind)}


def _steps(path: str) -> Iterator[tuple[str, str]]:
    """Each folder on the way, from the top, with the next name in it."""
    folder = ""
    for name in path.split("/", 30):
        yield folder, name
        folder += f"{name}/"
