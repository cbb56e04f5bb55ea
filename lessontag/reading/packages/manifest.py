"""imsmanifest.xml: the resources of a package, and where its table of contents puts them."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from lessontag.errors import UnreadableError
from lessontag.reading.package import Member
from lessontag.reading.packages.archive import Archive
from lessontag.reading.packages.members import below

_BASE, _BLACKBOARD = "{http://www.w3.org/XML/1998/namespace}base", "{http://www.blackboard.com/content-packaging/}"
_UNSEEN = ("--TOP--", "ROOT", "INTERACTIVE", "INDIRECT")  # Blackboard's own folders


@dataclass(frozen=True)
class Resource:
    name: str
    kind: str
    href: str
    """Its main file's path in the archive, or an address. It may have none."""
    files: tuple[str, ...]
    base: str
    needs: tuple[str, ...]


@dataclass(frozen=True)
class Manifest:
    title: str | None
    description: str | None
    schema: str
    resources: dict[str, Resource]
    places: dict[str, Member]
    """The title and section of each resource in the table of contents, in its order."""

    def placed(self) -> Iterator[tuple[Resource, Member]]:
        for name in dict.fromkeys((*self.places, *self.resources)):
            if name in self.resources:
                yield self.resources[name], self.places.get(name, Member(name))


def read_manifest(archive: Archive) -> Manifest:
    try:
        root = archive.xml("imsmanifest.xml")
    except UnreadableError as error:
        raise UnreadableError(f"The package's imsmanifest.xml cannot be read. {error}") from None
    # Packages are made on systems that ignore letter case.
    paths = {path.casefold(): path for path in archive.entries} | {path: path for path in archive.entries}
    # A fallback repeats another resource for older readers.
    preferred = {
        each.get("identifier"): variant.get("identifierref", "")
        for each in root.iterfind(".//{*}resource")
        for variant in each.iterfind("{*}variant")
    }
    resources = (
        _resource(each, root.get(_BASE, "") + group.get(_BASE, ""), paths)
        for group in root.iterfind(".//{*}resources")
        for each in group.iterfind("{*}resource")
        if each.get("identifier") not in preferred
    )
    default = next((each.get("default") for each in root.iterfind("{*}organizations")), None)
    tables = sorted(root.iterfind(".//{*}organization"), key=lambda each: each.get("identifier") != default)
    places: dict[str, Member] = {}
    for member in (member for table in tables for member in _places(table, None)):
        name = preferred.get(member.name, member.name)
        places.setdefault(name, replace(member, name=name))
    title = _text(tables[0], "{*}title") if tables else None
    return Manifest(
        _text(root, "{*}metadata//{*}general/{*}title") or title,
        _text(root, "{*}metadata//{*}general/{*}description"),
        _text(root, "{*}metadata/{*}schema") or "",
        {each.name: each for each in resources},
        places,
    )


def _text(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else next(filter(None, map(str.strip, found.itertext())), None)


def _places(parent: Element, section: str | None) -> Iterator[Member]:
    for item in parent.iterfind("{*}item"):
        title = _text(item, "{*}title")
        if title in _UNSEEN or (title or "").startswith("COURSE_DEFAULT."):
            title = None
        if name := item.get("identifierref"):
            yield Member(name, title, section=section)
        yield from _places(item, below(section, title))


def _resource(element: Element, base: str, paths: dict[str, str]) -> Resource:
    base = posixpath.join(base, element.get(_BASE, ""))

    def located(href: str) -> str:
        if not href or "://" in href:
            return href
        bare = href.partition("?")[0].partition("#")[0]
        tried = [posixpath.normpath(posixpath.join(base, each).replace("\\", "/")) for each in (href, unquote(bare))]
        return next((paths[key] for each in tried for key in (each, each.casefold()) if key in paths), tried[-1])

    return Resource(
        element.get("identifier", ""),
        element.get("type", "").lower(),
        element.get(f"{_BLACKBOARD}file") or element.get("file") or located(element.get("href", "")),
        tuple(located(each.get("href", "")) for each in element.iterfind("{*}file")),
        base,
        tuple(each.get("identifierref", "") for each in element.iterfind("{*}dependency")),
    )
