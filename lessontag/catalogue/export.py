"""The catalogue, or a search of it, as CSV, xlsx or XML."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import batched, chain
from typing import get_args
from xml.etree.ElementTree import Element, SubElement, tostring

from sqlalchemy import func, select

from lessontag.catalogue.access import Actor
from lessontag.catalogue.resources import Resource, load_resources
from lessontag.catalogue.search import Search, all_found
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import texts
from lessontag.errors import InvalidError
from lessontag.reading.sheets import CHUNK, LONGEST_CELL, SHEETS, stream_sheet, writable
from lessontag.tagging.labels import SURE, PointLabel, Status

FORMATS = SHEETS | {".xml": "application/xml"}

_BATCH = 400
_STATUSES: tuple[Status, ...] = get_args(Status)
_LEADING = ("id", "title", "kind")
_DETAILS = (
    *"parent parent_title section number parts status error notice language course source external_id".split(),
    *"author publication year url description curriculum shared filename size created_at updated_at".split(),
)
# `reading.tables` knows an export by the two status columns, and keeps it from being taken for people's labels.
_LABELS = (
    *"subject subject_status subject_confidence age_min age_max audience age_status age_confidence".split(),
    *(f"{status}_points" for status in _STATUSES),
    "sure_point_ids",
)


@dataclass(frozen=True)
class Export:
    total: int
    """How many matched at the start. One that is deleted or hidden before its turn is left out."""
    chunks: Iterator[bytes]


@dataclass(frozen=True)
class _Entry:
    resource: Resource
    parent_title: str | None
    text: str | None

    def details(self, names: Sequence[str]) -> list[object]:
        values = vars(self.resource) | {"parent_title": self.parent_title, "parts": self.resource.parts or None}
        return [values[name] for name in names]


def export(catalogue: Catalogue, actor: Actor, wanted: Search, extension: str, with_texts: bool = False) -> Export:
    """A wrong search is refused here. No connection is held while the chunks' reader waits."""
    if (extension := extension.lower()) not in FORMATS:
        raise InvalidError(f"Give the export a name that ends in one of {', '.join(FORMATS)}.")
    ids = all_found(catalogue, actor, wanted)
    entries = _entries(catalogue, actor, ids, with_texts)
    if extension in SHEETS:
        header = (*_LEADING, *_LABELS, *_DETAILS, *["text"] * with_texts)
        rows = (_row(entry)[: len(header)] for entry in entries)
        return Export(len(ids), stream_sheet(chain([header], rows), extension))
    return Export(len(ids), _xml(catalogue, entries))


def _entries(catalogue: Catalogue, actor: Actor, ids: Sequence[int], with_texts: bool) -> Iterator[_Entry]:
    """With a text to just past what a cell holds, so that a batch of books is not all in memory."""
    opening = select(texts.c.resource_id, func.substr(texts.c.text, 1, LONGEST_CELL + 1))
    for batch in batched(ids, _BATCH, strict=False):
        with catalogue.database.reading() as connection:
            found = load_resources(catalogue, connection, actor, batch)
            titles = {resource.id: resource.title for resource in found}
            if parents := list({each.parent for each in found if each.parent and each.parent not in titles}):
                titles |= {parent.id: parent.title for parent in load_resources(catalogue, connection, actor, parents)}
            read = connection.execute(opening.where(texts.c.resource_id.in_(batch))).all() if with_texts else ()
        stored = dict(read)
        yield from (_Entry(each, titles.get(each.parent or 0), stored.get(each.id)) for each in found)


def _row(entry: _Entry) -> list[object]:
    subject, age, points = entry.resource.subject, entry.resource.age, entry.resource.points
    return [
        *entry.details(_LEADING),
        *((subject.id, subject.status, round(subject.confidence, 2)) if subject else [None] * 3),
        *((age.min, age.max, age.audience, age.status, round(age.confidence, 2)) if age else [None] * 5),
        *(" | ".join([_path(point) for point in points if point.status == status]) or None for status in _STATUSES),
        " | ".join(point.reference for point in points if point.status in SURE) or None,
        *(v.replace(tzinfo=None, microsecond=0) if isinstance(v, datetime) else v for v in entry.details(_DETAILS)),
        entry.text,
    ]


def _path(point: PointLabel) -> str:
    return " > ".join((*point.path, point.name))


def _xml(catalogue: Catalogue, entries: Iterable[_Entry]) -> Iterator[bytes]:
    """The root is not <records>, which `train` would read."""
    chunk = bytearray(b'<?xml version="1.0" encoding="UTF-8"?>\n<catalogue format="1">\n')
    for entry in entries:
        element, text = _element(entry), entry.text
        if text and len(text) > LONGEST_CELL:
            with catalogue.database.reading() as connection:
                text = connection.scalar(select(texts.c.text).filter_by(resource_id=entry.resource.id))
        if text:
            SubElement(element, "text").text = text
        chunk += f"{writable(tostring(element, 'unicode'))}\n".encode()
        if len(chunk) >= CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk + b"</catalogue>\n")


def _element(entry: _Entry) -> Element:
    resource, names = entry.resource, (*_LEADING, *_DETAILS)
    element = Element("resource")
    for name, value in zip(names, entry.details(names), strict=True):
        if value is not None:
            SubElement(element, name).text = _written(value)
    labels = [("subject", resource.subject), ("age", resource.age), *(("point", point) for point in resource.points)]
    for tag, label in labels:
        if label:
            fields = {name: value for name, value in vars(label).items() if isinstance(value, str | int | float)}
            child = SubElement(element, tag, {name: _written(value) for name, value in fields.items()})
            child.text = _path(label) if isinstance(label, PointLabel) else None
    return element


def _written(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return str(value).lower() if isinstance(value, bool) else str(value)
