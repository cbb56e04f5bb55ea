"""Archives and the course packages that they hold."""

import zipfile

from lessontag.reading.document import Document
from lessontag.reading.package import Member, Package
from lessontag.reading.request import Request


def read_package(request: Request) -> Package | Document | None:
    """None for a file that is no archive, or is a document in one: Office, OpenDocument or EPUB."""
    if not zipfile.is_zipfile(request.path):
        return None
    with zipfile.ZipFile(request.path) as archive:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            return None
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        request.room.check(len(entries), sum(entry.file_size for entry in entries))
        members = []
        for number, entry in enumerate(entries):
            (file := request.folder / str(number)).write_bytes(archive.read(entry))
            folders, _, filename = entry.filename.rpartition("/")
            members.append(Member(entry.filename, file=file, filename=filename, section=folders.replace("/", " > ")))
    return Package(tuple(members))
