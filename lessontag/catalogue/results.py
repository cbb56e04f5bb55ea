"""What a worker takes from the catalogue for a claim, and what it writes back."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, delete, select, update

from lessontag.ages import AgeRange
from lessontag.catalogue import jobs, parts, tables
from lessontag.catalogue.courses import Course
from lessontag.catalogue.fulltext import Entry, index_of
from lessontag.catalogue.labels import LabelRow, confirmed, load_rows, retagged, search_columns, store_rows
from lessontag.catalogue.tables import courses, resources, texts
from lessontag.language.analysis import ANALYSIS_VERSION
from lessontag.reading.document import Document
from lessontag.tagging.documents import Earlier
from lessontag.tagging.labels import Labels

_UPDATE = update(resources).where(resources.c.id == bindparam("key"))
_JOB = tables.jobs.c.resource_id


@dataclass(frozen=True)
class Task:
    resource_id: int
    title: str | None
    author: str | None
    publication: str | None
    curriculum: str | None
    filename: str | None
    encoding: str | None
    file_digest: str | None
    kind: parts.Kind
    split: bool | None
    document: Document | None
    """None until the file has been read."""
    course: Course | None
    subject: str | None
    """As a person confirmed it, like `ages`."""
    ages: AgeRange | None
    earlier: Sequence[Earlier]


@dataclass(frozen=True)
class Result:
    entry: Entry
    labels: Labels
    document: Document | None = None
    """Newly read from the file."""
    notice: str | None = None
    error: str | None = None
    questions: Sequence[tuple[parts.Part, Result]] = ()


def load_tasks(connection: Connection, claim: jobs.Claim) -> list[Task]:
    own = ("title", "author", "publication", "curriculum", "filename", "encoding", "file_digest", "kind", "split")
    query = (
        select(*resources.c["id", *own], *texts.c["text", "places", "notice"])
        .add_columns(*courses.c["name", "title", "curriculum", "age_min", "age_max"])
        .select_from(resources.outerjoin(texts).outerjoin(courses))
        .where(resources.c.id.in_(claim.resource_ids))
        .order_by(resources.c.id)
    )
    rows = connection.execute(query).all()
    questions = parts.part_documents(connection, [row.id for row in rows if row.kind == "exam"])
    labels = load_rows(connection, [*claim.resource_ids, *(key for found in questions.values() for key in found)])
    tasks = []
    for key, *values, text, places, notice, name, title, curriculum, youngest, oldest in rows:
        course = name and Course(name, title, None if youngest is None else AgeRange(youngest, oldest), curriculum)
        document = None if text is None else Document.of(text, places, notice)
        earlier = [Earlier(part, found, *confirmed(labels[part])) for part, found in questions[key].items()]
        tasks.append(Task(key, *values, document, course, *confirmed(labels[key]), earlier))  # type: ignore[call-arg]
    return tasks


def write_results(connection: Connection, token: str, results: Mapping[int, Result], model_version: str) -> int:
    """Write the results whose claim still holds, and return how many did."""
    parts.lock_families(connection, results)
    ended = jobs.finish(connection, token, results)
    if not ended:
        return 0
    query = select(*resources.c["id", "kind", "parent_id"]).where(resources.c.id.in_(ended)).order_by(resources.c.id)
    stored = connection.execute(query).all()
    _pass_to_papers(connection, {row.parent_id for row in stored if row.kind == "question"} - ended)
    held = {row.id: results[row.id] for row in stored if row.kind != "question"}
    kinds = {row.id: row.kind for row in stored}
    before = load_rows(connection, held)
    rows = {key: retagged(before[key], result.labels, model_version) for key, result in held.items()}
    for key, result in held.items():
        # A version that cannot be read leaves the questions, and people's work on them, for the next.
        if not result.error and (result.questions or kinds[key] == "exam"):
            _write_questions(connection, key, result.questions, rows[key], model_version)
            kinds[key] = "exam" if result.questions else "document"
        if kinds[key] == "exam":
            rows[key] = parts.with_parts_points(connection, key, rows[key])
    parts.store_texts(connection, {key: result.document for key, result in held.items() if result.document})
    _write(connection, held, rows, kinds)
    return len(ended)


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
            "status": "failed" if result.error else "tagged",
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
