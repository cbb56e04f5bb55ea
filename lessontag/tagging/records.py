"""Records files: JSON Lines or XML of texts, with or without labels."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from lessontag.ages import OLDEST, AgeRange, Audience
from lessontag.curriculum.subjects import subject_id
from lessontag.errors import InvalidError
from lessontag.reading.decoding import decode
from lessontag.reading.document import MOST_CHARACTERS, tidy
from lessontag.tagging.context import Context
from lessontag.tagging.labelled.xmlfiles import scan_xml, xml_root

_Years = Annotated[int, Field(ge=0, le=OLDEST)]
_UNLABELLED = ("id", "text", "title", "language", "filename")


@dataclass(frozen=True)
class Record:
    id: str | int
    text: Annotated[str, Field(max_length=MOST_CHARACTERS)]
    title: str | None = None
    language: str | None = None
    subject: str | None = None
    age_min: _Years | None = None
    age_max: _Years | None = None
    audience: Audience | None = None
    weight: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 1
    points: tuple[str, ...] | None = None
    source: str | None = None
    """The publisher or collection. Calibration holds out whole sources."""
    group: str | None = None
    """A book, unit or author. A grouped split keeps each one whole."""
    filename: str | None = None
    """Of the file that an analysis was made from, since its name may state a class."""

    @property
    def ages(self) -> AgeRange | None:
        return None if self.age_min is None else AgeRange(self.age_min, self.age_max)

    @property
    def teaches(self) -> bool:
        return bool(self.text and (self.subject or self.ages or self.audience or self.points))

    @property
    def context(self) -> Context:
        return Context(title=self.title, filename=self.filename, language=self.language)


_RECORD = TypeAdapter(Record)


def is_records_file(path: Path) -> bool:
    return path.name.lower().endswith((".jsonl", ".jsonl.gz")) or xml_root(path) is not None


def read_records(path: Path, encoding: str | None = None) -> list[Record]:
    """All of a file's records, or the first fault in it."""
    records = []
    for record in scan_records(path, encoding=encoding):
        if isinstance(record, InvalidError):
            raise InvalidError(f"{path}: {record}")
        records.append(record)
    return records


def scan_records(
    path: Path, *, with_labels: bool = True, encoding: str | None = None
) -> Iterator[Record | InvalidError]:
    """Each record, or what is wrong with it."""
    if xml_root(path) is None:
        yield from _scan_lines(path, with_labels, encoding)
        return
    for found in scan_xml(path, with_labels, encoding):
        yield found if isinstance(found, InvalidError) else checked(*found, with_labels)


def checked(place: str, fields: dict[str, Any], with_labels: bool = True) -> Record | InvalidError:
    """The record that has these fields, or what is wrong with them."""
    try:
        record = _RECORD.validate_python(_cleaned(fields, with_labels))
        _ = record.ages
    except ValidationError as error:
        fault = error.errors()[0]
        return InvalidError(f"{place}: {fault['loc'][0] if fault['loc'] else 'the record'}: {fault['msg']}.")
    except InvalidError as error:
        return InvalidError(f"{place}: {error}")
    return record


def _scan_lines(path: Path, with_labels: bool, encoding: str | None) -> Iterator[Record | InvalidError]:
    is_empty = True
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            lines = io.BytesIO(decode(file.read(), encoding).encode()) if encoding else file
            for number, line in enumerate(lines, 1):
                if line.removeprefix(b"\xef\xbb\xbf").strip():
                    is_empty = False
                    yield _parse(number, line, with_labels)
    except gzip.BadGzipFile, EOFError, zlib.error:
        yield InvalidError("The gzip file is damaged.")
    else:
        if is_empty:
            yield InvalidError("The file is empty.")


def _parse(number: int, line: bytes, with_labels: bool) -> Record | InvalidError:
    try:
        fields = json.loads(line)
    except ValueError, RecursionError:
        fields = None
    if not isinstance(fields, dict):
        return InvalidError(f"Line {number} is not one JSON object in UTF-8.")
    return checked(f"Line {number}", fields | {"filename": None}, with_labels)


def _cleaned(fields: dict[str, Any], with_labels: bool) -> dict[str, Any]:
    names = Record.__dataclass_fields__ if with_labels else _UNLABELLED
    kept = {name: fields[name] for name in names if fields.get(name) is not None}
    kept = {name: tidy(value) if isinstance(value, str) else value for name, value in kept.items()}
    if isinstance(kept.get("subject"), str):
        kept["subject"] = subject_id(kept["subject"]) or None
    if isinstance(points := kept.get("points"), str | int):
        kept["points"] = (str(points),) if points != "" else None
    elif isinstance(points, list):
        kept["points"] = [tidy(str(point)) if isinstance(point, str | int) else point for point in points]
    kept |= {name: str(kept[name]) for name in ("source", "group") if name in kept}
    return kept
