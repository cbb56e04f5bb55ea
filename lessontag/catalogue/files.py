"""Originals, kept by content hash. A file's row is its lock, so a deletion never takes a file from an upload."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from sqlalchemy import Connection, delete, exists, select

from lessontag.catalogue.database import Database, upsert
from lessontag.catalogue.tables import files, resources
from lessontag.errors import InvalidError, TooLargeError, UnavailableError
from lessontag.settings import Settings

_ABANDONED_SECONDS = 3600


@dataclass(frozen=True)
class IncomingFile:
    name: str
    digest: str
    size: int
    path: Path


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

    def reserve(self, connection: Connection, file: IncomingFile) -> None:
        """Add and lock the file's row, in the transaction that stores its resource."""
        row = upsert(connection, files).values(digest=file.digest, size=file.size)
        connection.execute(row.on_conflict_do_update(index_elements=[files.c.digest], set_={"size": file.size}))

    def keep(self, file: IncomingFile) -> None:
        """Put a reserved file in its place, before that transaction commits."""
        target = self.path(file.digest)
        target.parent.mkdir(exist_ok=True)
        file.path.replace(target)
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)

    def release(self, database: Database, digest: str) -> None:
        """Remove a file if no resource has it any longer."""
        with database.writing() as connection:
            locked = connection.scalar(select(files.c.digest).filter_by(digest=digest).with_for_update())
            if locked and not connection.scalar(select(exists().where(resources.c.file_digest == digest))):
                connection.execute(delete(files).filter_by(digest=digest))
                self.path(digest).unlink(missing_ok=True)

    def tidy(self, database: Database) -> None:
        """Remove what a process left when it was killed between two steps."""
        with database.reading() as connection:
            unused = select(files.c.digest).where(~exists().where(resources.c.file_digest == files.c.digest))
            digests = connection.scalars(unused).all()
        for digest in digests:
            self.release(database, digest)
        for path in self._incoming.iterdir():
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                    path.unlink()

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
