"""How often the tagger has been right, by the labels that people then confirmed, rejected or replaced."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

from sqlalchemy import Connection, and_, delete, func, select

from lessontag.catalogue.access import Actor, can_see
from lessontag.catalogue.changes import differing
from lessontag.catalogue.database import upsert
from lessontag.catalogue.labels import Facet, LabelRow, load_rows
from lessontag.catalogue.tables import labels, resources, verdicts


@dataclass(frozen=True)
class Score:
    right: int
    judged: int


@dataclass(frozen=True)
class TrackRecord:
    sure: dict[Facet, Score]
    guesses: dict[Facet, Score]
    missed_points: int
    """That people added, and that the tagger had not even guessed."""


def record_verdicts(
    connection: Connection, change_id: int, resource: Any, before: Sequence[LabelRow], after: Sequence[LabelRow]
) -> None:
    if resource.kind == "package" or not any(row.model_version for row in before):
        return  # the tagger has said nothing of it
    borrowed, offered = _borrowed(connection, resource), {row.value for row in before if row.facet == "point"}
    found: list[tuple[LabelRow, str]] = [(row, row.status) for row in differing(before, after) if not row.is_decided]
    found += [(row, "missed") for row in after if row.facet == "point" and row.value not in offered]
    rows = [
        {"resource_id": resource.id, "change_id": change_id, "facet": row.facet, "value": row.value, "said": said}
        for row, said in found
        if row.facet not in borrowed
    ]
    if rows:
        connection.execute(upsert(connection, verdicts).on_conflict_do_nothing(), rows)


def drop_verdicts(connection: Connection, resource_id: int, change_id: int) -> None:
    connection.execute(delete(verdicts).filter_by(resource_id=resource_id, change_id=change_id))


def track_record(connection: Connection, actor: Actor) -> TrackRecord:
    """On the resources that the actor may see. Each label counts once, by the last word on it."""
    same = and_(*(labels.c[name] == verdicts.c[name] for name in ("resource_id", "facet", "value")))
    groups = (verdicts.c.said, verdicts.c.facet, labels.c.status)
    query = select(*groups, func.count()).select_from(verdicts.join(resources).outerjoin(labels, same))
    right: Counter[tuple[str, str]] = Counter()
    judged: Counter[tuple[str, str]] = Counter()
    for said, facet, status, count in connection.execute(query.where(can_see(actor)).group_by(*groups)):
        judged[said, facet] += count
        right[said, facet] += count * (status == "confirmed")
    sure, guesses = (
        {facet: Score(right[said, facet], judged[said, facet]) for facet in get_args(Facet)}
        for said in ("applied", "suggested")
    )
    return TrackRecord(sure, guesses, right["missed", "point"])


def _borrowed(connection: Connection, resource: Any) -> set[str]:
    """The labels that it takes from its paper, its questions or a person's word on its package earn no credit."""
    if resource.is_cut:
        return {"subject", "age"}
    given: set[str] = set()
    key = resource.parent_id
    while key is not None:
        given.update(row.facet for row in load_rows(connection, [key])[key] if row.status == "confirmed")
        key = connection.scalar(select(resources.c.parent_id).filter_by(id=key))
    return given | {"point"} if resource.kind == "exam" else given - {"point"}
