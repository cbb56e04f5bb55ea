"""Labels as rows. What a person decided outlasts anything that a model says later."""

import json
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import Connection, delete, select

from lessontag.ages import AgeRange, parse_range
from lessontag.catalogue.database import insert_many
from lessontag.catalogue.tables import labels
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import InvalidError
from lessontag.reading.document import Place
from lessontag.tagging.labels import SURE, AgeLabel, Labels, PointLabel, Status, SubjectLabel

Facet = Literal["subject", "age", "point"]

_to_json = json.JSONEncoder(ensure_ascii=False, default=vars).encode
_ORDER: dict[Status, int] = {"confirmed": 0, "applied": 1, "suggested": 2, "rejected": 3}


@dataclass(frozen=True)
class LabelRow:
    facet: Facet
    value: str
    status: Status
    confidence: float
    evidence: Sequence[str] = ()
    model_version: str | None = None
    decided_by: int | None = None
    decided_at: float | None = None
    places: tuple[Place, ...] = ()

    @property
    def is_decided(self) -> bool:
        return self.status in ("confirmed", "rejected")


@dataclass(frozen=True)
class Choice:
    """Labels that a person confirms, or rejects."""

    subject: str | None = None
    age: AgeRange | None = None
    points: tuple[str, ...] = ()

    def keys(self) -> list[tuple[Facet, str]]:
        found: list[tuple[Facet, str]] = [("point", reference) for reference in self.points]
        if self.subject is not None:
            found.append(("subject", self.subject))
        if self.age is not None:
            found.append(("age", str(self.age)))
        return found


def load_rows(connection: Connection, ids: Collection[int]) -> defaultdict[int, list[LabelRow]]:
    found = defaultdict(list)
    columns = [labels.c[name] for name in LabelRow.__dataclass_fields__]
    query = select(labels.c.resource_id, *columns).where(labels.c.resource_id.in_(ids))
    for key, *values, places in connection.execute(query):
        row = LabelRow(*values)
        found[key].append(replace(row, places=tuple(Place(**place) for place in places)) if places else row)
    return found


def store_rows(connection: Connection, rows: dict[int, list[LabelRow]]) -> None:
    """Replace all the labels of these resources, which the caller has locked."""
    connection.execute(delete(labels).where(labels.c.resource_id.in_(rows)))
    values = [(key, *_stored(row).values()) for key, found in rows.items() for row in found]
    insert_many(connection, labels.name, ("resource_id", *LabelRow.__dataclass_fields__), values)


def _stored(row: LabelRow) -> dict[str, object]:
    return vars(row) | {"evidence": _to_json(row.evidence), "places": _to_json(row.places) if row.places else None}


def confirmed(rows: Sequence[LabelRow]) -> tuple[str | None, AgeRange | None]:
    """The subject and the ages that a person has given."""
    values = {row.facet: row.value for row in rows if row.status == "confirmed"}
    return values.get("subject"), parse_range(values["age"]) if "age" in values else None


def retagged(before: Sequence[LabelRow], guess: Labels, model_version: str) -> list[LabelRow]:
    """People's decisions, and those of the model's new labels that the decisions leave room for."""
    fresh = _as_rows(guess, model_version)
    places = {(row.facet, row.value): row.places for row in fresh}
    decided = [replace(row, places=places.get((row.facet, row.value), ())) for row in before if row.is_decided]
    closed = {facet for facet in ("subject", "age") if (row := _shown(before, facet)) and row.is_decided}
    taken = {(row.facet, row.value) for row in decided}
    return decided + [row for row in fresh if row.facet not in closed and (row.facet, row.value) not in taken]


def corrected(before: Sequence[LabelRow], confirm: Choice, reject: Choice, person: int) -> list[LabelRow]:
    if both := set(confirm.keys()) & set(reject.keys()):
        raise InvalidError(f"'{min(both)[1]}' is both confirmed and rejected.")
    shown = _shown(before, "age")
    if reject.age and shown and reject.age.overlaps(parse_range(shown.value)):
        reject = replace(reject, age=parse_range(shown.value))  # "not for 12" rejects 12-14
    rows = {(row.facet, row.value): row for row in before}
    decisions: tuple[tuple[Choice, Status], ...] = ((reject, "rejected"), (confirm, "confirmed"))
    for choice, status in decisions:
        for facet, value in choice.keys():  # noqa: SIM118
            row = rows.get((facet, value), LabelRow(facet, value, status, 0))
            if status == "confirmed" and facet != "point":
                rows = {key: kept for key, kept in rows.items() if kept.facet != facet or kept.status == "rejected"}
            confidence = 1.0 if status == "confirmed" else row.confidence
            rows[facet, value] = replace(
                row, status=status, confidence=confidence, decided_by=person, decided_at=time.time()
            )
    return list(rows.values())


def search_columns(rows: Sequence[LabelRow]) -> dict[str, object]:
    """The copy of the labels that is kept on the resource's own row."""
    subject, age = _shown(rows, "subject"), _shown(rows, "age")
    ages = parse_range(age.value) if age and age.status != "rejected" else None
    return {
        "subject": subject.value if subject and subject.status in SURE else None,
        "age_min": ages and ages.min,
        "age_max": ages and ages.max,
        "age_sure": age.status in SURE if age and ages else None,
        "points": "\n".join(row.value for row in rows if row.facet == "point" and row.status in SURE) or None,
    }


def as_labels(rows: Sequence[LabelRow], language: str | None, shelf: Shelf) -> Labels:
    subject, age = _shown(rows, "subject"), _shown(rows, "age")
    ranked = sorted(rows, key=lambda row: (_ORDER[row.status], -row.confidence, row.value))
    return Labels(
        language,
        SubjectLabel(subject.value, subject.confidence, subject.status, tuple(subject.evidence)) if subject else None,
        AgeLabel.of(parse_range(age.value), age.confidence, age.status, tuple(age.evidence)) if age else None,
        tuple(label for row in ranked if row.facet == "point" and (label := _point_label(row, shelf))),
    )


def _point_label(row: LabelRow, shelf: Shelf) -> PointLabel | None:
    curriculum, point = shelf.point(row.value)
    if point.retired and row.status == "suggested":
        return None
    path, evidence = curriculum.path(point), tuple(row.evidence)
    return PointLabel(point.id, curriculum.name, point.name, path, row.confidence, row.status, evidence, row.places)


def _shown(rows: Iterable[LabelRow], facet: str) -> LabelRow | None:
    """The one subject or age that a resource shows."""
    candidates = (row for row in rows if row.facet == facet)
    return min(candidates, key=lambda row: (_ORDER[row.status], -(row.decided_at or 0)), default=None)


def _as_rows(guess: Labels, model_version: str) -> list[LabelRow]:
    found: list[tuple[Facet, str, SubjectLabel | AgeLabel | PointLabel, tuple[Place, ...]]] = []
    if guess.subject:
        found.append(("subject", guess.subject.id, guess.subject, ()))
    if guess.age:
        found.append(("age", str(guess.age.ages), guess.age, ()))
    found += [("point", point.reference, point, point.where) for point in guess.points]
    return [
        LabelRow(facet, value, label.status, label.confidence, label.evidence, model_version, places=places)
        for facet, value, label, places in found
    ]
