"""Importing a folder of files. What is stored already is skipped, so running it again finishes a stopped import."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import batched
from pathlib import Path

from sqlalchemy import Connection, func, select, update

from lessontag.catalogue.access import Actor
from lessontag.catalogue.files import digest_of
from lessontag.catalogue.intake import Upload, submit_many
from lessontag.catalogue.jobs import Priority
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import courses, jobs, resources
from lessontag.errors import InvalidError, TooLargeError
from lessontag.reading.document import tidy

_CHUNK = 100


@dataclass
class Imported:
    paths: dict[int, Path] = field(default_factory=dict)
    """By resource, with those that were there before."""
    stored: int = 0
    refused: dict[Path, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Trouble:
    name: str
    reason: str
    is_failed: bool


def import_files(
    catalogue: Catalogue, actor: Actor, folder: Path, paths: Sequence[Path], model: Upload, done: Callable[[int], None]
) -> Imported:
    """Each upload takes its course and other details from `model`."""
    imported = Imported()
    for some in batched(paths, _CHUNK, strict=False):
        with ExitStack() as copies:
            uploads: dict[Path, Upload] = {}
            for path in some:
                upload = replace(model, external_id=_external_id(path, model.course), section=_section(folder, path))
                try:
                    with path.open("rb") as file:
                        if key := _stored(catalogue, actor, upload, _shown(path.name), digest_of(file)):
                            imported.paths[key] = path
                            continue
                        file.seek(0)
                        copy = copies.enter_context(catalogue.files.receiving(file, _shown(path.name)))
                    uploads[path] = replace(upload, content=copy, priority=Priority.BACKFILL)
                except OSError as error:
                    imported.refused[path] = f"The file cannot be opened: {error.strerror}."
                except (InvalidError, TooLargeError) as error:
                    imported.refused[path] = str(error)
            ids = submit_many(catalogue, actor, list(uploads.values()), all_or_nothing=True)
        imported.paths |= {key: path for key, path in zip(ids, uploads, strict=True) if isinstance(key, int)}
        imported.stored += len(uploads)
        done(len(some))
    return imported


def waiting(connection: Connection, actor: Actor) -> int:
    """It rises when a package is opened."""
    own = (jobs.c.priority == int(Priority.BACKFILL), resources.c.source_id == actor.source_id)
    return connection.scalar(select(func.count()).join_from(jobs, resources).where(*own)) or 0


def troubles(connection: Connection, imported: Imported, folder: Path) -> Iterator[Trouble]:
    """What was not read, or was read only in part, members of packages too."""
    for path, reason in imported.refused.items():
        yield Trouble(_shown(str(path.relative_to(folder))), reason, True)
    root = func.coalesce(resources.c.root_id, resources.c.id)
    query = select(root, resources.c.root_id, *resources.c["filename", "own_title", "error", "notice"])
    for some in batched(imported.paths, 2000, strict=False):
        family = resources.c.id.in_(some) | resources.c.root_id.in_(some)
        said = query.where(family, func.coalesce(resources.c.error, resources.c.notice).is_not(None))
        for key, is_member, filename, title, error, notice in connection.execute(said.order_by(root, resources.c.id)):
            name = _shown(str(imported.paths[key].relative_to(folder))) + f" > {filename or title}" * bool(is_member)
            yield Trouble(name, error or notice, bool(error))


def _stored(catalogue: Catalogue, actor: Actor, upload: Upload, name: str, digest: str) -> int | None:
    """The same file in the same place, though the folder may have moved. One that failed is tried again."""
    own = select(resources).filter_by(source_id=actor.source_id)
    moved = own.filter_by(file_digest=digest, filename=name, section=upload.section, parent_id=None).outerjoin(courses)
    with catalogue.database.reading() as connection:
        row = connection.execute(own.filter_by(external_id=upload.external_id)).first()
        row = row or connection.execute(moved.where(courses.c.name.is_not_distinct_from(upload.course))).first()
    if row is None:
        return None
    if row.external_id != upload.external_id:
        with catalogue.database.writing() as connection:
            connection.execute(update(resources).filter_by(id=row.id).values(external_id=upload.external_id))
    is_alike = upload.curriculum in (None, row.curriculum) and upload.encoding in (None, row.encoding)
    return int(row.id) if is_alike and row.file_digest == digest and row.status != "failed" else None


def _external_id(path: Path, course: str | None) -> str:
    """Authors see it, so it does not show where the file lay. Each course gets a copy of its own."""
    return f"file:{hashlib.sha256(os.fsencode(f'{course or ""}:{path.resolve()}')).hexdigest()[:24]}"


def _section(folder: Path, path: Path) -> str:
    return _shown(" > ".join((folder.resolve().name, *path.relative_to(folder).parts[:-1])))


def _shown(name: str) -> str:
    return tidy(os.fsencode(name).decode(errors="replace")).replace("\n", " ")
