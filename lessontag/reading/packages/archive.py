"""The files of one package. All that is read or unpacked of them is counted against the upload's room."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element

from lessontag.errors import UnreadableError
from lessontag.reading.decoding import decode
from lessontag.reading.package import Member, Package
from lessontag.reading.packages.containers import MOST_PARSED_MB, Entry, damage
from lessontag.reading.request import Request
from lessontag.reading.xml import parse_xml

_MISSING = "The package names this file but does not hold it."
_DAMAGED = "The file is damaged inside its archive. Pack or export it again."


@dataclass
class Unpacking:
    """Files are unpacked last and together, so that a refusal writes nothing and a tar is read only once more."""

    request: Request
    claimed: dict[Path, Entry] = field(default_factory=dict)
    members: int = 0
    size: int = 0

    def spend(self, members: int = 0, size: int = 0) -> None:
        self.members, self.size = self.members + members, self.size + size
        self.request.room.check(self.members, self.size)

    def unpacked(self, package: Package) -> Package:
        """zipfile and tarfile give no more bytes than an entry declares, so the sizes that were counted hold."""
        paths = (member.file for member in package.members if member.file)
        faults: dict[Path | None, str] = {}
        written: dict[Entry, Path] = {}
        for path in sorted(paths, key=lambda path: self.claimed[path].offset):
            entry = self.claimed[path]
            try:
                with _opened(entry) if entry not in written else written[entry].open("rb") as source:
                    with path.open("wb") as file:
                        shutil.copyfileobj(source, file, 1 << 20)
                    written[entry] = path
            except UnreadableError as error:
                faults[path] = str(error)
                path.unlink(missing_ok=True)
        members = (
            replace(each, file=None, error=faults[each.file]) if each.file in faults else each
            for each in package.members
        )
        return replace(package, members=tuple(members))


@dataclass(frozen=True)
class Archive:
    entries: dict[str, Entry]
    """By path from the package's own top folder."""
    unpacking: Unpacking

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        if (entry := self.entries.get(path)) is None:
            raise UnreadableError(f"The package lacks its file {path}.")
        self.unpacking.spend(size=entry.size)
        with _opened(entry) as file:
            yield file

    def read(self, path: str) -> bytes:
        if path in self.entries and self.entries[path].size > MOST_PARSED_MB << 20:
            raise UnreadableError(f"{path} is too large: the limit is {MOST_PARSED_MB} MB for one page or XML file.")
        with self.open(path) as file:
            return file.read()

    def text(self, path: str) -> str:
        return decode(self.read(path))

    def xml(self, path: str) -> Element:
        return parse_xml(self.read(path))

    def json(self, path: str) -> object:
        return parse_json(self.read(path), path)

    def file(self, path: str, member: Member) -> Member:
        """The member, with this as its file."""
        member = replace(member, filename=member.filename or path.rpartition("/")[2])
        if (entry := self.entries.get(path)) is None or entry.fault:
            return replace(member, error=entry.fault if entry else _MISSING)
        self.unpacking.spend(size=entry.size)
        target = self.unpacking.request.folder / str(len(self.unpacking.claimed))
        self.unpacking.claimed[target] = entry
        return replace(member, file=target)

    def alone(self, members: Iterable[Member], part: Member) -> list[Member]:
        """What a generator gives of one part of the package. If it fails, `part` carries the error."""
        found = []
        try:
            for member in members:
                self.unpacking.spend(members=1)
                found.append(member)
        except UnreadableError as error:
            self.unpacking.spend(members=1)  # a limit refuses the whole package
            found.append(replace(part, error=str(error)))
        return found


def parse_json(data: str | bytes, name: str = "The content") -> object:
    try:
        return json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"{name} is damaged ({error}). Export it again.") from None


@contextmanager
def _opened(entry: Entry) -> Iterator[IO[bytes]]:
    if entry.fault:
        raise UnreadableError(entry.fault)
    with damage(_DAMAGED), entry.open() as file:
        yield file
