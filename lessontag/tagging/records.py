"""Records files: JSON Lines of texts, with or without labels."""

import gzip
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
from lessontag.reading.document import MOST_CHARACTERS, tidy
from lessontag.tagging.context import Context

_Years = Annotated[int, Field(ge=0, le=OLDEST)]
_UNLABELLED = ("id", "text", "title", "language")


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

    @property
    def ages(self) -> AgeRange | None:
        return None if self.age_min is None else AgeRange(self.age_min, self.age_max)

    @property
    def context(self) -> Context:
        return Context(title=self.title, language=self.language)


_RECORD = TypeAdapter(Record)


def is_records_file(path: Path) -> bool:
    return path.name.lower().endswith((".jsonl", ".jsonl.gz"))


def read_records(path: Path) -> list[Record]:
    """All of a file's records, or the first fault in it."""
    records = []
    for record in scan_records(path):
        if isinstance(record, InvalidError):
            raise InvalidError(f"{path}: {record}")
        records.append(record)
    return records


def scan_records(path: Path, *, with_labels: bool = True) -> Iterator[Record | InvalidError]:
    """Each line's record, or what is wrong with that line."""
    is_empty = True
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as lines:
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
        record = _RECORD.validate_python(_cleaned(json.loads(line), with_labels))
        _ = record.ages
    except ValidationError as error:
        fault = error.errors()[0]
        return InvalidError(f"Line {number}: {fault['loc'][0] if fault['loc'] else 'the record'}: {fault['msg']}.")
    except InvalidError as error:
        return InvalidError(f"Line {number}: {error}")
    except ValueError, RecursionError:
        return InvalidError(f"Line {number} is not one JSON object in UTF-8.")
    return record


def _cleaned(fields: Any, with_labels: bool) -> Any:
    if not isinstance(fields, dict):
        raise ValueError
    names = Record.__dataclass_fields__ if with_labels else _UNLABELLED
    kept = {name: fields[name] for name in names if fields.get(name) is not None}
    kept = {name: tidy(value) if isinstance(value, str) else value for name, value in kept.items()}
    if isinstance(kept.get("subject"), str):
        kept["subject"] = subject_id(kept["subject"]) or None
    kept |= {name: str(kept[name]) for name in ("source", "group") if name in kept}
    return kept
