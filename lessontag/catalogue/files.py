"""Originals, kept by content hash. A file's row is its lock, so a deletion never takes a file from an upload."""

import hashlib
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BufferedReader
from itertools import batched
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import IO

from sqlalchemy import Connection, delete, exists, select

from lessontag.catalogue.database import Database, upsert
from lessontag.catalogue.tables import files, resources
from lessontag.errors import InvalidError, TooLargeError, UnavailableError
from lessontag.settings import Settings

_ABANDONED_SECONDS = 3600
_UNUSED = ~exists().where(resources.c.file_digest == files.c.digest)


@dataclass(frozen=True)
class IncomingFile:
    name: str
    digest: str
    size: int
    path: Path


def digest_of(file: BufferedReader) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


class FileStore:
    def __init__(self, settings: Settings) -> None:
        self._root = settings.folder("files")
        self._incoming = settings.folder("files/incoming")
        self._limit_mb = settings.max_upload_mb

    def path(self, digest: str) -> Path:
        return self._root / digest[:2] / digest

    @contextmanager
    def receiving(self, stream: IO[bytes], name: str) -> Iterator[IncomingFile]:
        """Copy a stream to disk. The copy is dropped unless `keep` is called inside the block."""
        try:
            with NamedTemporaryFile(dir=self._incoming, delete=False) as copy:
                try:
                    digest = self._copy(stream, copy)
                    yield IncomingFile(name, digest, copy.tell(), Path(copy.name))
                finally:
                    Path(copy.name).unlink(missing_ok=True)
        except OSError as error:
            raise UnavailableError(f"The file could not be stored: {error.strerror}.") from error

    def scratch(self) -> TemporaryDirectory[str]:
        """A folder whose files can be adopted."""
        return TemporaryDirectory(dir=self._incoming)

    def adopt(self, path: Path, name: str) -> IncomingFile:
        with path.open("rb") as file:
            os.fsync(file.fileno())
            return IncomingFile(name, digest_of(file), file.tell(), path)

    def reserve(self, connection: Connection, incoming: Iterable[IncomingFile]) -> None:
        """Add and lock the files' rows, in the transaction that stores their resources and before it locks those."""
        if rows := [
            {"digest": digest, "size": size} for digest, size in sorted({(f.digest, f.size) for f in incoming})
        ]:
            row = upsert(connection, files)
            connection.execute(row.on_conflict_do_update(index_elements=["digest"], set_=dict(row.excluded)), rows)

    def keep(self, incoming: Iterable[IncomingFile]) -> None:
        """Put reserved files in their places, before that transaction commits."""
        targets = {self.path(file.digest): file for file in incoming}
        for target, file in targets.items():
            target.parent.mkdir(exist_ok=True)
            file.path.replace(target)
        for parent in {target.parent for target in targets}:
            folder = os.open(parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def release(self, database: Database, digests: Iterable[str]) -> None:
        """Remove the files that no resource has any longer."""
        for some in batched(sorted(set(digests)), 500, strict=False):
            with database.writing() as connection:
                named = files.c.digest.in_(some)
                connection.execute(select(files.c.digest).where(named).order_by(files.c.digest).with_for_update())
                for digest in connection.scalars(delete(files).where(named, _UNUSED).returning(files.c.digest)).all():
                    self.path(digest).unlink(missing_ok=True)

    def tidy(self, database: Database) -> None:
        """Remove what a process left when it was killed between two steps."""
        with database.reading() as connection:
            digests = connection.scalars(select(files.c.digest).where(_UNUSED)).all()
        self.release(database, digests)
        for path in self._incoming.iterdir():
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                    (shutil.rmtree if path.is_dir() else Path.unlink)(path)

    def _copy(self, stream: IO[bytes], copy: IO[bytes]) -> str:
        digest = hashlib.sha256()
        while chunk := stream.read(1 << 20):
            digest.update(chunk)
            copy.write(chunk)
            if copy.tell() > self._limit_mb << 20:
                raise TooLargeError(f"The file is too large: the limit is {self._limit_mb} MB.")
        if not copy.tell():
            raise InvalidError("The file is empty.")
        copy.flush()
        os.fsync(copy.fileno())
        return digest.hexdigest()
