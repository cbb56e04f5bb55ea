"""Labelled records as examples, and as resources whose labels a person has confirmed."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import batched

from sqlalchemy import bindparam, select, update

from lessontag.catalogue import jobs
from lessontag.catalogue.access import Actor, can_change
from lessontag.catalogue.changes import record_import
from lessontag.catalogue.examples import add_examples, taught_subjects
from lessontag.catalogue.intake import Upload, submit_many
from lessontag.catalogue.labels import Choice, LabelRow, corrected, load_rows, search_columns, store_rows
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import resources
from lessontag.errors import InvalidError
from lessontag.tagging.records import Record

_CHUNK = 500
_LONGEST_ID = 400


@dataclass(frozen=True)
class Taken:
    examples: int
    replaced: int = 0
    """Of those, how many had the id of a stored one."""
    new_subjects: dict[str, int] = field(default_factory=dict)
    """Those that the school did not have, with their numbers of examples. A misspelt one shows here."""


def take_examples(
    catalogue: Catalogue, records: Sequence[Record], cataloguer: Actor | None, course: str | None
) -> Taken:
    """Store those that have a text and a label. With a cataloguer they become resources too."""
    usable = {str(r.id): r for r in records if r.teaches}
    if not usable:
        raise InvalidError("No record has both a text and a label that can be used, so nothing was stored.")
    now = time.time()
    if cataloguer:
        add_confirmed(catalogue, cataloguer, usable.values(), course)
    with catalogue.database.writing() as connection:
        known = {*catalogue.shelf(connection).subjects(), *taught_subjects(connection)}
        replaced = add_examples(connection, list(usable.values()), now)
    return Taken(
        len(usable), replaced, Counter(r.subject for r in usable.values() if r.subject and r.subject not in known)
    )


def add_confirmed(catalogue: Catalogue, actor: Actor, records: Iterable[Record], course: str | None) -> list[int]:
    """Each record's resource id. Points must be resolved. A load that was stopped is finished by running it again."""
    records = list(records)
    _check(catalogue, records)
    ids: list[int] = []
    prefix = f"example:{course}:" if course else "example:"  # or one course would take another's
    for chunk in batched(records, _CHUNK, strict=False):
        uploads = [
            Upload(
                record.text,
                f"{prefix}{record.id}",
                course,
                record.title,
                split=False,
                priority=jobs.Priority.BACKFILL,
            )
            for record in chunk
        ]
        added = [key for key in submit_many(catalogue, actor, uploads, all_or_nothing=True) if isinstance(key, int)]
        _confirm(catalogue, actor, dict(zip(added, chunk, strict=True)))
        ids += added
    return ids


def _check(catalogue: Catalogue, records: Sequence[Record]) -> None:
    """Before anything is stored."""
    if empty := next((record for record in records if not record.text), None):
        raise InvalidError(f"The record '{empty.id}' has no text.")
    if long := next((name for record in records if len(name := str(record.id)) > _LONGEST_ID), None):
        raise InvalidError(f"The id '{long[:40]}…' is longer than {_LONGEST_ID} characters.")
    with catalogue.database.reading() as connection:
        shelf = catalogue.shelf(connection)
    for reference in dict.fromkeys(reference for record in records for reference in record.points or ()):
        if shelf.point(reference)[1].retired:
            raise InvalidError(f"The point '{reference}' is no longer in its curriculum.")


def _confirm(catalogue: Catalogue, actor: Actor, records: dict[int, Record]) -> None:
    still_there = select(*resources.c["id", "course_id"]).where(resources.c.id.in_(records), can_change(actor))
    with catalogue.database.writing() as connection:
        if not (held := connection.execute(still_there.order_by(resources.c.id).with_for_update()).all()):
            return
        before = load_rows(connection, [row.id for row in held])
        rows = {row.id: _relabelled(before[row.id], records[row.id], actor) for row in held}
        store_rows(connection, rows)
        record_import(connection, actor, ((row, before[row.id], rows[row.id]) for row in held))
        copies = [
            {"key": key, "example_id": str(records[key].id), **search_columns(found)} for key, found in rows.items()
        ]
        connection.execute(update(resources).where(resources.c.id == bindparam("key")), copies)


def _relabelled(before: Sequence[LabelRow], record: Record, actor: Actor) -> list[LabelRow]:
    """A record's points replace those that the same person confirmed before. What others decided stays."""
    if record.points is not None:
        mine = ("point", "confirmed", actor.id)
        before = [row for row in before if (row.facet, row.status, row.decided_by) != mine]
    return corrected(before, Choice(record.subject, record.ages, record.points or ()), Choice(), actor.id)
