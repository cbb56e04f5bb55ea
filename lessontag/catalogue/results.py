"""What a worker writes back for a claim."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, func, select, update

from lessontag.catalogue import jobs, parts, tables
from lessontag.catalogue.files import FileStore
from lessontag.catalogue.fulltext import Entry, index_of
from lessontag.catalogue.labels import LabelRow, load_rows, retagged, search_columns, store_rows
from lessontag.catalogue.members import Unpacked, store_members
from lessontag.catalogue.packages import settle
from lessontag.catalogue.tables import resources
from lessontag.language.analysis import ANALYSIS_VERSION
from lessontag.reading.document import Document
from lessontag.tagging.labels import Labels

_SCANS = func.coalesce(bindparam("scans", type_=resources.c.needs_ocr.type), resources.c.needs_ocr)
_UPDATE = update(resources).where(resources.c.id == bindparam("key")).values(needs_ocr=_SCANS)
_JOB = tables.jobs.c.resource_id


@dataclass(frozen=True)
class Result:
    entry: Entry
    labels: Labels
    document: Document | None = None
    """Newly read from the file."""
    notice: str | None = None
    error: str | None = None
    needs_ocr: bool | None = None
    """None where the file was not read this time."""
    questions: Sequence[tuple[parts.Part, Result]] = ()
    is_package: bool = False
    unpacked: Unpacked | None = None


def write_results(
    connection: Connection, files: FileStore, claim: jobs.Claim, results: Mapping[int, Result], model_version: str
) -> set[str]:
    """Write the results whose claim still holds. Returns the digests of files to release after the commit."""
    incoming = [file for each in results.values() if each.unpacked for file in each.unpacked.files.values()]
    files.reserve(connection, incoming)
    released = {file.digest for file in incoming}
    parts.lock_families(connection, results)
    ended = jobs.finish(connection, claim.token, results)
    query = select(*resources.c["id", "kind", "parent_id"], parts.is_cut().label("is_cut"))
    stored = connection.execute(query.where(resources.c.id.in_(ended)).order_by(resources.c.id)).all()
    _pass_to_papers(connection, {row.parent_id for row in stored if row.is_cut} - ended)
    held = {row.id: results[row.id] for row in stored if not row.is_cut}
    kinds = {row.id: row.kind for row in stored}
    before = load_rows(connection, held)
    rows = {key: retagged(before[key], result.labels, model_version) for key, result in held.items()}
    for key, result in held.items():
        # A version that cannot be read leaves the parts, and people's work on them, for the next.
        if not result.error and (result.is_package or result.questions or kinds[key] in ("exam", "package")):
            kind = "package" if result.is_package else "exam" if result.questions else "document"
            if kind != kinds[key]:
                gone = connection.scalars(select(resources.c.id).filter_by(parent_id=key)).all()
                released |= parts.remove(connection, gone)
            if result.unpacked:
                released |= _write_package(connection, key, result.unpacked, claim.priority)
            elif result.questions:
                _write_questions(connection, key, result.questions, rows[key], model_version)
            elif kind == "document":
                connection.execute(update(resources).filter_by(id=key, parent_id=None).values(own_title=None))
            kinds[key] = kind
        if kinds[key] == "exam":
            rows[key] = parts.with_parts_points(connection, key, rows[key])
        elif kinds[key] == "package" and parts.part_counts(connection, [key]):
            rows[key] = before[key]  # until its members have theirs
    parts.store_texts(connection, {key: result.document for key, result in held.items() if result.document})
    for key, unpacked in ((key, result.unpacked) for key, result in held.items() if result.unpacked):
        connection.execute(update(resources).filter_by(id=key).values(text_digest=unpacked.digest))
    _write(connection, held, rows, kinds)
    settle(connection, [*(key for key in held if kinds[key] == "package"), *(row.parent_id for row in stored)])
    files.keep(incoming)
    return released


def _write_package(connection: Connection, key: int, unpacked: Unpacked, priority: jobs.Priority) -> set[str]:
    package, row = unpacked.package, update(resources).filter_by(id=key)
    connection.execute(row.values(guarded=package.has_personal_data))
    connection.execute(row.filter_by(parent_id=None).values(own_title=package.title))
    return store_members(connection, key, unpacked, priority)


def _pass_to_papers(connection: Connection, paper_ids: set[int]) -> None:
    """A question is tagged only with its paper, so a question's job becomes its paper's."""
    if paper_ids:
        paper_ids -= set(connection.scalars(select(_JOB).where(_JOB.in_(paper_ids))))
    if paper_ids:
        jobs.enqueue(connection, [jobs.Job(key, "long", jobs.Priority.BACKFILL) for key in sorted(paper_ids)])


def _write_questions(
    connection: Connection,
    paper_id: int,
    questions: Sequence[tuple[parts.Part, Result]],
    paper: Sequence[LabelRow],
    model_version: str,
) -> None:
    ids = parts.store_parts(connection, paper_id, [part for part, _ in questions])
    held = {ids[part.name]: result for part, result in questions if part.name in ids}
    connection.execute(delete(tables.jobs).where(_JOB.in_(held)))
    # Questions take their paper's subject and age, but not one that a person has rejected.
    rejected = {(row.facet, row.value) for row in paper if row.status == "rejected" and row.facet != "point"}
    before = load_rows(connection, held)
    rows = {
        key: [
            row
            for row in retagged(before[key], result.labels, model_version)
            if row.is_decided or (row.facet, row.value) not in rejected
        ]
        for key, result in held.items()
    }
    _write(connection, held, rows, dict.fromkeys(held, "question"))


def _write(
    connection: Connection, held: Mapping[int, Result], rows: dict[int, list[LabelRow]], kinds: Mapping[int, str]
) -> None:
    if not held:
        return
    store_rows(connection, rows)
    index_of(connection).store(connection, {key: result.entry for key, result in held.items()})
    now = time.time()
    changes = [
        {
            "key": key,
            "status": "failed" if result.error else "working" if result.is_package else "tagged",
            "scans": result.needs_ocr,
            "kind": kinds[key],
            "error": result.error,
            "notice": result.notice,
            "language": result.labels.language,
            "analysis_version": ANALYSIS_VERSION,
            "updated_at": now,
            **search_columns(rows[key]),
        }
        for key, result in held.items()
    ]
    connection.execute(_UPDATE, changes)
