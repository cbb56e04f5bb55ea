"""What people have taught: labelled texts that were given for training, and their decisions on resources."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import batched

from sqlalchemy import Connection, delete, func, select

from lessontag.ages import parse_range
from lessontag.catalogue.database import upsert
from lessontag.catalogue.tables import examples, labels, resources, texts
from lessontag.tagging.learning.example import Taught
from lessontag.tagging.records import Record

CATALOGUED = "example:"  # starts the external id of an example that is a resource too
_MOST_CHARACTERS = 20_000  # of one text; a book is one label
_DECIDED = labels.c.decided_at.is_not(None)


def add_examples(connection: Connection, records: Sequence[Record]) -> None:
    """The same id replaces. Points must be CURRICULUM:ID references."""
    row, now = upsert(connection, examples), time.time()
    replacing = row.on_conflict_do_update(index_elements=["id"], set_=dict(row.excluded.items()[1:]))
    latest = {str(record.id): record for record in records}
    for some in batched(sorted(latest.items()), 2000, strict=False):
        rows = [
            {"id": key, "subject": r.subject, "record": vars(r) | {"text": r.text[:_MOST_CHARACTERS]}, "added_at": now}
            for key, r in some
        ]
        connection.execute(replacing, rows)


def remove_examples(connection: Connection, ids: Sequence[str] | None) -> int:
    """With no ids, all of them."""
    return connection.execute(
        delete(examples) if ids is None else delete(examples).where(examples.c.id.in_(ids))
    ).rowcount


def taught_subjects(connection: Connection) -> list[str]:
    return list(connection.scalars(select(examples.c.subject).where(examples.c.subject.is_not(None)).distinct()))


def last_decision(connection: Connection) -> float | None:
    found: float | None = connection.scalar(select(func.max(labels.c.decided_at)).where(_DECIDED))
    return found


def load_taught(connection: Connection) -> list[Taught]:
    """Only people's labels: nothing that a model applied is here. A resource outranks the example that it came from."""
    decisions: defaultdict[int, defaultdict[tuple[str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    times: dict[int, float] = {}
    query = select(*labels.c["resource_id", "facet", "status", "value", "decided_at"]).where(_DECIDED)
    for key, facet, status, value, at in connection.execute(query.order_by(labels.c.decided_at, labels.c.value)):
        decisions[key][facet, status].append(value)
        times[key] = at
    given = {
        key: Taught(Record(**fields | {"points": fields["points"] and tuple(fields["points"])}), at=at)
        for key, fields, at in connection.execute(
            select(*examples.c["id", "record", "added_at"]).order_by(examples.c.id)
        )
    }
    decided = []
    opening = func.substr(texts.c.text, 1, _MOST_CHARACTERS)
    readable = select(resources.c.id, resources.c.external_id, resources.c.title, opening).select_from(
        resources.join(texts)
    )
    for some in batched(sorted(decisions), 2000, strict=False):
        for key, name, title, text in connection.execute(
            readable.where(resources.c.id.in_(some)).order_by(resources.c.id)
        ):
            origin = given.pop(name.removeprefix(CATALOGUED), None) if name and name.startswith(CATALOGUED) else None
            record = origin.record if origin else Record(f"resource {key}", text, title)
            decided.append(_decided(record, decisions[key], times[key]))
    return [*given.values(), *decided]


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
