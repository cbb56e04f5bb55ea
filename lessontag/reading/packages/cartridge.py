"""Common Cartridge, with what Canvas adds to it, and QTI packages."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from html import unescape
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from lessontag.errors import UnreadableError
from lessontag.reading.banks.qti import qti_questions
from lessontag.reading.banks.wording import html_text, loose_text
from lessontag.reading.document import Document
from lessontag.reading.package import Member, Package
from lessontag.reading.packages.archive import Archive
from lessontag.reading.packages.manifest import Manifest, Resource
from lessontag.reading.packages.members import below, kind_of, page, worded
from lessontag.reading.xml import local_name

_DESCRIBED = re.compile("imsdt|imswl|imsbasiclti|assignment_xml|imsqti|ims_qti|d2lquiz|d2lquestionlibrary")
_PICTURE = re.compile(r"""<img\s[^<>]*?src\s*=\s*["']([^"'?<>]+)""", re.IGNORECASE)
_SYLLABUS, _SETTINGS = "course_settings/syllabus.html", "course_settings/course_settings.xml"


def is_cartridge(archive: Archive, manifest: Manifest) -> bool:
    kinds = " ".join({resource.kind for resource in manifest.resources.values()})
    return "cartridge" in manifest.schema.lower() or _SETTINGS in archive.entries or bool(_DESCRIBED.search(kinds))


def read_cartridge(archive: Archive, manifest: Manifest) -> Package:
    reader = _Reader(archive, manifest)
    # Pictures come last, when it is known which of them only illustrate a page.
    placed = sorted(manifest.placed(), key=lambda each: not each[1].title and kind_of(each[0].href) == "picture")
    members = [each for resource, member in placed for each in archive.alone(reader.members(resource, member), member)]
    return Package(tuple(members), manifest.title or reader.test_title, manifest.description)


class _Reader:
    def __init__(self, archive: Archive, manifest: Manifest) -> None:
        self._archive, self._resources = archive, manifest.resources
        self._read: set[str] = set()
        self._shown: set[str] = set()
        self._asked: dict[Document | None, str] = {}
        self.test_title: str | None = None
        self._is_course = "cartridge" in manifest.schema.lower() or bool(manifest.places)

    def members(self, resource: Resource, member: Member) -> Iterator[Member]:
        main = resource.href or next(iter(resource.files), "")
        if _DESCRIBED.search(resource.kind):
            yield from self._described(resource, main, member)
        elif "://" in main:
            yield worded(member)
        elif resource.kind == "webcontent" or resource.kind.startswith("associatedcontent"):
            for path in dict.fromkeys(filter(None, (main, *resource.files))):
                own = member if path == main else Member(path, section=member.section)
                yield from self._file(resource, path, own, is_main=path == main)

    def _file(self, resource: Resource, path: str, member: Member, is_main: bool) -> Iterator[Member]:
        is_syllabus = path == _SYLLABUS and path in self._archive.entries  # it is listed even where there is none
        if path in self._read or (path.startswith("course_settings/") and not is_syllabus):
            return
        if path.endswith(".qti"):
            yield from self._questions(path, None)
            return
        if kind_of(path) == "page":
            self._read.add(path)
            found = page(replace(member, name=path), self._seen(self._archive.text(path)))
            title = (found.title or "").removeprefix("Assignment: ") or None
            yield replace(found, title=title, section=member.section or _folders(path))
        elif (member.title and is_main) or self._is_material(resource, path, is_main):
            self._read.add(path)
            yield self._archive.file(path, replace(member, name=path, section=member.section or _folders(path)))

    def _is_material(self, resource: Resource, path: str, is_main: bool) -> bool:
        match kind_of(path):
            case "picture":
                is_shown = path.rpartition("/")[2] in self._shown or "/course_image/" in path
                return is_main and resource.kind == "webcontent" and not is_shown and self._is_course
            case "other":
                return not path.endswith((".xml", ".json"))
            case kind:
                return kind != "player"

    def _seen(self, html: str) -> str:
        self._shown.update(unquote(unescape(source)).rpartition("/")[2] for source in _PICTURE.findall(html))
        return html

    def _described(self, resource: Resource, path: str, member: Member) -> Iterator[Member]:
        """A resource that is an XML file: a discussion's prompt, a link, an assignment or a test."""
        # Canvas writes each test twice, and the standard's copy lacks the kinds of question that it cannot hold.
        if (fuller := f"non_cc_assessments/{resource.name}.xml.qti") in self._archive.entries:
            path = fuller
        if path in self._read:
            return
        root, settings = self._archive.xml(path), self._settings(resource)
        if settings.findtext("{*}type") == "announcement":  # a post to the class
            return
        if "qti" in resource.kind or resource.kind.startswith("d2l"):
            test = root if local_name(root) == "assessmentTest" else root.find("{*}assessment")
            title = None if test is None else member.title or test.get("title")
            self.test_title = self.test_title or title
            about = html_text(self._seen(settings.findtext("{*}description", "")))
            if about or member.title:
                yield worded(replace(member, title=title or member.title), about)
            yield from self._questions(path, member.section, root)
        else:
            text = self._seen(root.findtext("{*}text") or root.findtext("{*}description") or "")
            yield worded(replace(member, title=member.title or root.findtext("{*}title")), loose_text(text))

    def _settings(self, resource: Resource) -> Element:
        """What Canvas keeps beside a test or a discussion."""
        for needed in filter(None, map(self._resources.get, resource.needs)):
            if needed.kind.startswith("associatedcontent") and needed.href.endswith(".xml"):
                with suppress(UnreadableError):
                    return self._archive.xml(needed.href)
        return Element("none")

    def _questions(self, path: str, section: str | None, root: Element | None = None) -> Iterator[Member]:
        self._read.add(path)
        root = self._archive.xml(path) if root is None else root
        for text in root.itertext():
            self._seen(text)
        for member in qti_questions(root):
            # Canvas writes a bank's question again in each test that uses it, under another id.
            is_shared = member.document and path.startswith("non_cc_assessments/")
            if not is_shared or self._asked.setdefault(member.document, path) == path:
                yield replace(member, section=below(section, member.section))


def _folders(path: str) -> str | None:
    """Only those that a teacher made."""
    top, *folders = path.split("/")
    return (
        below(*(each for each in folders[:-1] if not re.fullmatch(r"_assoc|\w{32,}", each)))
        if top == "web_resources"
        else None
    )
