"""What a worker takes from the catalogue for a claim, and what it writes back."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select, update

from lessontag.ages import AgeRange
from lessontag.catalogue import jobs
from lessontag.catalogue.courses import Course
from lessontag.catalogue.database import upsert
from lessontag.catalogue.fulltext import Entry, index_of
from lessontag.catalogue.labels import load_rows, retagged, search_columns, store_rows
from lessontag.catalogue.tables import courses, resources, texts
from lessontag.language.analysis import ANALYSIS_VERSION
from lessontag.tagging.labels import Labels

_UPDATE = update(resources).where(resources.c.id == bindparam("key"))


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
    notice: str | None
    text: str | None
    """None until the file has been read."""
    course: Course | None


@dataclass(frozen=True)
class Result:
    entry: Entry
    labels: Labels
    text: str | None = None
    """Newly read from the file."""
    notice: str | None = None
    error: str | None = None


def load_tasks(connection: Connection, claim: jobs.Claim) -> list[Task]:
    own = (
        "id",
        "title",
        "author",
        "publication",
        "curriculum",
        "filename",
        "encoding",
        "file_digest",
        "notice",
    )
    query = (
        select(*resources.c[own], texts.c.text, *courses.c["name", "title", "curriculum", "age_min", "age_max"])
        .select_from(resources.outerjoin(texts).outerjoin(courses))
        .where(resources.c.id.in_(claim.resource_ids))
        .order_by(resources.c.id)
    )
    tasks = []
    for *values, name, title, curriculum, youngest, oldest in connection.execute(query):
        course = name and Course(name, title, None if youngest is None else AgeRange(youngest, oldest), curriculum)
        tasks.append(Task(*values, course=course))  # type: ignore[misc]
    return tasks


def write_results(connection: Connection, token: str, results: Mapping[int, Result], model_version: str) -> int:
    """Write the results whose claim still holds, and return how many did."""
    held = {key: results[key] for key in sorted(jobs.finish(connection, token, results))}
    if not held:
        return 0
    before = load_rows(connection, held)
    rows = {key: retagged(before[key], result.labels, model_version) for key, result in held.items()}
    store_rows(connection, rows)
    index_of(connection).store(connection, {key: result.entry for key, result in held.items()})
    if read := [{"resource_id": key, "text": result.text} for key, result in held.items() if result.text]:
        connection.execute(upsert(connection, texts), read)
    now = time.time()
    changes = [
        {
            "key": key,
            "status": "failed" if result.error else "tagged",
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
    return len(held)
