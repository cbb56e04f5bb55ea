"""Reading a package's bytes as a worker does."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from lessontag.reading.document import Document
from lessontag.reading.package import Package
from lessontag.reading.packages import read_package
from lessontag.reading.request import Request
from tests.documents import zipped


def opened(data, filename="course.zip", **options):
    """Files are zipped first. A member's file is given as its document, and nothing else may be left on the disk."""
    with TemporaryDirectory() as name:
        (path := Path(name, "upload")).write_bytes(zipped(data) if isinstance(data, dict) else data)
        (folder := Path(name, "members")).mkdir()
        found = read_package(Request(path, filename, folder, **options))
        if not isinstance(found, Package):
            return found
        assert set(Path(name).rglob("*")) == {path, folder, *(each.file for each in found.members if each.file)}
        members = (
            replace(each, file=None, document=Document.of(each.file.read_text(errors="replace"))) if each.file else each
            for each in found.members
        )
        return replace(found, members=tuple(members))


def rows(package):
    return [
        (each.section, each.title or each.filename, each.document.text if each.document else each.error)
        for each in package.members
    ]
