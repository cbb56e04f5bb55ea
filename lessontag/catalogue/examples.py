"""What people have taught: labelled texts that were given for training, and their decisions on resources."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched
from typing import Any

from sqlalchemy import Connection, delete, exists, func, select, true

from lessontag.ages import parse_range
from lessontag.catalogue.database import upsert
from lessontag.catalogue.tables import changes, examples, labels, resources, texts
from lessontag.errors import NotFoundError
from lessontag.tagging.labelled.rows import text_id
from lessontag.tagging.learning.example import Taught
from lessontag.tagging.records import Record

_MOST_CHARACTERS = 20_000  # of one text; a book is one label
_DECIDED = labels.c.decided_at.is_not(None)


def add_examples(connection: Connection, records: Sequence[Record], at: float) -> int:
    """The same id replaces; returns how many did. Points must be CURRICULUM:ID references."""
    row, replaced = upsert(connection, examples), 0
    replacing = row.on_conflict_do_update(index_elements=["id"], set_=dict(row.excluded.items()[1:]))
    latest = {str(record.id): record for record in records}
    for some in batched(sorted(latest), 2000, strict=False):
        stored = dict(connection.execute(select(examples.c.id, examples.c.record).where(examples.c.id.in_(some))).all())
        found = {key: _fields(latest[key], stored.get(key)) for key in some}
        rows = [{"id": key, "subject": f["subject"], "record": f, "added_at": at} for key, f in found.items()]
        connection.execute(replacing, rows)
        replaced += len(stored)
    return replaced


def _fields(record: Record, stored: dict[str, Any] | None) -> dict[str, Any]:
    """A row with no id of its own is known by its text, and keeps the labels that its table has no column for."""
    fields = vars(record) | {"text": record.text[:_MOST_CHARACTERS]}
    if stored and record.id == text_id(record.text):
        for names in (("subject",), ("age_min", "age_max", "audience"), ("points",)):
            if all(fields[name] is None for name in names):
                fields |= {name: stored[name] for name in names}
    return fields


def list_examples(connection: Connection) -> Iterator[Record]:
    return map(_record, connection.scalars(select(examples.c.record).order_by(examples.c.id)))


def remove_examples(connection: Connection, ids: Sequence[str] | None) -> int:
    """With no ids, all of them."""
    which = true() if ids is None else examples.c.id.in_(ids)
    removed = set(connection.scalars(delete(examples).where(which).returning(examples.c.id)))
    if unknown := [key for key in ids or () if key not in removed]:
        raise NotFoundError(f"There is no example '{unknown[0]}'. `lessontag models examples` lists them.")
    return len(removed)


def release_example(connection: Connection, example_id: str) -> None:
    """An example that became a resource goes with the last such resource."""
    is_held = exists().where(resources.c.example_id == example_id)
    connection.execute(delete(examples).where(examples.c.id == example_id, ~is_held))


def taught_subjects(connection: Connection) -> list[str]:
    return list(connection.scalars(select(examples.c.subject).where(examples.c.subject.is_not(None)).distinct()))


def last_decision(connection: Connection) -> float | None:
    """Undoing one counts, so that a model that has learnt it is replaced."""
    decided = connection.scalar(select(func.max(labels.c.decided_at)).where(_DECIDED))
    undone = connection.scalar(select(func.max(changes.c.undone_at)).where(changes.c.kind == "labels"))
    found: float | None = decided and max(decided, undone or 0)
    return found


def load_taught(connection: Connection) -> list[Taught]:
    """Only people's labels: nothing that a model applied is here. Of an example and its resource, the later counts."""
    decisions: defaultdict[int, defaultdict[tuple[str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    times: dict[int, float] = {}
    query = select(*labels.c["resource_id", "facet", "status", "value", "decided_at"]).where(_DECIDED)
    # A paper's point is one question's, so the whole paper is no example of it.
    query = query.join_from(labels, resources).where((labels.c.facet != "point") | (resources.c.kind != "exam"))
    for key, facet, status, value, at in connection.execute(query.order_by(labels.c.decided_at, labels.c.value)):
        decisions[key][facet, status].append(value)
        times[key] = at
    stored = connection.execute(select(*examples.c["id", "record", "added_at"]).order_by(examples.c.id))
    given = {key: Taught(_record(fields), at=at) for key, fields, at in stored}
    decided, outranked = [], set()
    opening = func.substr(texts.c.text, 1, _MOST_CHARACTERS)
    readable = select(resources.c.id, resources.c.example_id, resources.c.title, opening).join_from(resources, texts)
    for some in batched(sorted(decisions), 2000, strict=False):
        query = readable.where(resources.c.id.in_(some), resources.c.kind != "package", texts.c.text != "")
        for key, example_id, title, text in connection.execute(query.order_by(resources.c.id)):
            record, origin = Record(f"resource {key}", text, title), given.get(example_id)
            if origin and origin.record.text == text:
                if origin.at > times[key]:
                    continue
                record = origin.record
                outranked.add(example_id)
            decided.append(_decided(record, decisions[key], times[key]))
    return [*(each for key, each in given.items() if key not in outranked), *decided]


def _record(fields: dict[str, Any]) -> Record:
    record = Record(**fields)
    return replace(record, points=None if record.points is None else tuple(record.points))


def _decided(record: Record, said: defaultdict[tuple[str, str], list[str]], at: float) -> Taught:
    ages = next(map(parse_range, said["age", "confirmed"]), None)
    confirmed = replace(
        record,
        subject=next(iter(said["subject", "confirmed"]), None),
        age_min=ages.min if ages else None,
        age_max=ages.max if ages else None,
        points=tuple(said["point", "confirmed"]) or None,
    )
    return Taught(
        confirmed,
        tuple(said["subject", "rejected"]),
        tuple(map(parse_range, said["age", "rejected"])),
        tuple(said["point", "rejected"]),
        at,
    )
