"""A plain archive: each file is a member, and its folders are the section."""

import re
from collections.abc import Container, Iterator

from lessontag.reading.package import Member, Package
from lessontag.reading.packages.archive import Archive
from lessontag.reading.packages.members import below, kind_of

_SAVED_PAGE = re.compile(r"(.*?)[_.]files/")  # where a browser or Word puts a saved page's parts
_OUTSIDE = "The entry's path leads outside the archive, so it is not read."


def read_folders(archive: Archive) -> Package:
    return Package(tuple(archive.alone(_members(archive), Member(""))))


def _members(archive: Archive) -> Iterator[Member]:
    for path in archive.entries:
        *folders, filename = path.split("/")
        if ".." in folders:
            yield Member(path, filename=filename, error=_OUTSIDE)
        elif not is_part_of_a_page(path, archive.entries):
            yield archive.file(path, Member(path, section=below(*folders)))


def is_part_of_a_page(path: str, paths: Container[str]) -> bool:
    """A plain script or style sheet stays: in computing it is the lesson."""
    if (saved := _SAVED_PAGE.match(path)) and any(saved[1] + end in paths for end in (".html", ".htm")):
        return True
    return kind_of(path) == "player" and not re.search(r"(?<!\.min)\.(?:js|css|swf)$", path)
