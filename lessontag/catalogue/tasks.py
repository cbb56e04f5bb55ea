"""What a worker takes from the catalogue for a claim."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, func, select

from lessontag.ages import AgeRange
from lessontag.catalogue import jobs, parts
from lessontag.catalogue.courses import Course
from lessontag.catalogue.labels import confirmed, load_rows
from lessontag.catalogue.tables import courses, files, resources, texts
from lessontag.reading.document import Document
from lessontag.reading.package import Room
from lessontag.tagging.documents import Earlier


@dataclass(frozen=True)
class Above:
    """The packages that a resource is in, the nearest first."""

    titles: tuple[str, ...] = ()
    subject: str | None = None
    """As a person confirmed it, like `ages`."""
    ages: AgeRange | None = None
    is_paper: bool = False
    """Its parent is an exam paper, and it is tagged only with that."""
    depth: int = 0


@dataclass(frozen=True)
class Task:
    resource_id: int
    title: str | None
    description: str | None
    section: str | None
    author: str | None
    publication: str | None
    curriculum: str | None
    filename: str | None
    encoding: str | None
    file_digest: str | None
    kind: parts.Kind
    split: bool | None
    error: str | None
    """Why its package could not give its content."""
    root_id: int | None
    document: Document | None
    """None until the file has been read."""
    course: Course | None
    subject: str | None
    """As a person confirmed it, like `ages`."""
    ages: AgeRange | None
    earlier: Sequence[Earlier]
    above: Above


_TITLE = func.coalesce(resources.c.title, resources.c.own_title)
_OWN = ("description", "section", "author", "publication", "curriculum", "filename", "encoding", "file_digest")


def load_tasks(connection: Connection, claim: jobs.Claim) -> list[Task]:
    query = (
        select(resources.c.id, _TITLE, *resources.c[*_OWN, "kind", "split", "error", "root_id", "parent_id"])
        .add_columns(*texts.c["text", "places", "notice"])
        .add_columns(*courses.c["name", "title", "curriculum", "age_min", "age_max"])
        .select_from(resources.outerjoin(texts).outerjoin(courses))
        .where(resources.c.id.in_(claim.resource_ids))
        .order_by(resources.c.id)
    )
    rows = connection.execute(query).all()
    questions = parts.part_documents(connection, [row.id for row in rows if row.kind == "exam"])
    labels = load_rows(connection, [*claim.resource_ids, *(key for found in questions.values() for key in found)])
    parents = _above(connection, {row.parent_id for row in rows if row.parent_id})
    tasks = []
    for key, *values, parent_id, text, places, notice, name, title, curriculum, youngest, oldest in rows:
        course = name and Course(name, title, None if youngest is None else AgeRange(youngest, oldest), curriculum)
        document = None if text is None else Document.of(text, places, notice)
        earlier = [Earlier(part, found, *confirmed(labels[part])) for part, found in questions[key].items()]
        rest = (document, course, *confirmed(labels[key]), earlier, parents.get(parent_id, Above()))
        tasks.append(Task(key, *values, *rest))  # type: ignore[call-arg]
    return tasks


def room_left(connection: Connection, task: Task) -> Room:
    """Of the limits on the upload that it came in."""
    family = select(func.count(), func.coalesce(func.sum(files.c.size), 0)).select_from(resources.outerjoin(files))
    members, size = connection.execute(family.where(resources.c.root_id == task.root_id)).one()
    whole = Room()
    return Room(whole.members - members, whole.bytes - int(size), whole.depth - task.above.depth)


def _above(connection: Connection, ids: Collection[int]) -> Mapping[int, Above]:
    if not ids:
        return {}
    named = select(*resources.c["id", "parent_id", "kind", "section"], func.coalesce(_TITLE, resources.c.filename))
    rows: Sequence[Any] = connection.execute(named.where(resources.c.id.in_(ids))).all()
    higher, labels = _above(connection, {row.parent_id for row in rows if row.parent_id}), load_rows(connection, ids)
    found = {}
    for key, parent_id, kind, section, title in rows:
        rest, (subject, ages) = higher.get(parent_id, Above()), confirmed(labels[key])
        titles = (*filter(None, (title, section)), *rest.titles)
        found[key] = Above(titles, subject or rest.subject, ages or rest.ages, kind == "exam", rest.depth + 1)
    return found
