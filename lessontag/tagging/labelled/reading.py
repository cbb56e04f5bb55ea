"""Any labelled file or folder as records. A fault is refused with its row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lessontag.curriculum.names import read_name
from lessontag.errors import InvalidError, LessontagError
from lessontag.reading.faults import Faults, Where
from lessontag.reading.tables import Table, find_tables
from lessontag.tagging.labelled.folders import path_labels, visible_files
from lessontag.tagging.labelled.headings import LABELS, kind_of
from lessontag.tagging.labelled.rows import Kinds, are_row_numbers, row_fields, text_id
from lessontag.tagging.records import Record, checked, is_records_file, read_records

MOST_TABLE_MB = 500

Placed = Iterator[tuple[Where | str, dict[str, Any]]]


def read_labelled(path: Path, read_file: Callable[[Path], str], encoding: str | None = None) -> list[Record]:
    """`read_file` gives the text of a document in a folder. Points stay as written, for `resolve_points`."""
    if is_records_file(path):
        return read_records(path, encoding)
    files = list(visible_files(path)) if path.is_dir() else []
    lists = [file for file in files if is_records_file(file)]
    records = [record for file in lists for record in read_records(file, encoding)]
    try:
        documents, faults = sorted(set(files).difference(lists)), Faults()
        rows = _from_documents(path, documents, read_file) if path.is_dir() else _from_table(path, encoding, faults)
        records += merged(rows, faults)
        faults.refuse()
    except LessontagError as error:
        raise (InvalidError if isinstance(error, InvalidError) else type(error))(f"{path}: {error}") from None
    if not records:
        raise InvalidError(f"{path}: There are no texts in it.")
    return records


def _from_documents(folder: Path, files: Iterable[Path], read_file: Callable[[Path], str]) -> Placed:
    for file in files:
        place = str(file.relative_to(folder))
        try:
            yield place, path_labels(folder, file) | {"text": read_file(file)}
        except LessontagError as error:
            raise type(error)(f"{place}: {error}") from None


def _from_table(path: Path, encoding: str | None, faults: Faults) -> Placed:
    if path.stat().st_size > MOST_TABLE_MB << 20:
        raise InvalidError(f"The table is too large: the limit is {MOST_TABLE_MB} MB. Split it, or use JSON Lines.")
    if not (tables := find_tables(path.read_bytes(), is_labelled_header, encoding=encoding, prose=True)):
        raise InvalidError(
            "It is not JSON Lines (.jsonl), <records> XML or a labelled table. A table needs a header row with a text "
            "column (Text, Question, 题目, Задание) and a label column (Subject, Age, Grade, Topic, 知识点, Тема)."
        )
    return from_tables(tables, faults)


def is_labelled_header(columns: list[str]) -> bool:
    kinds = set(map(kind_of, columns))
    return "text" in kinds and not LABELS.isdisjoint(kinds)


def from_tables(tables: Sequence[Table], faults: Faults, kinds: Kinds = kind_of) -> Placed:
    for table in tables:
        rows = list(_from_rows(table, table.sheet if len(tables) > 1 else None, faults, kinds))
        are_numbered = are_row_numbers([fields["id"] for _, fields in rows if "id" in fields])
        for place, fields in rows:
            yield place, fields | {"id": None} if are_numbered else fields


def _from_rows(table: Table, where: str | None, faults: Faults, kinds: Kinds) -> Placed:
    sheet = read_name(table.sheet or "")
    for row in table.rows:
        if all(kind_of(cell) == kinds(heading) for heading, cell in row.pairs if kinds(heading)):
            continue  # the header again, on a new page
        fields = {}
        with faults.at(place := Where(row.number, where)):
            fields = row_fields(row.pairs, kinds=kinds)
        if fields:
            fields["subject"] = fields["subject"] or sheet.subject
            if sheet.ages and fields["age_min"] is None and not fields["audience"]:
                fields |= {"age_min": sheet.ages.min, "age_max": sheet.ages.max}
            yield place, fields


def merged(rows: Placed, faults: Faults) -> list[Record]:
    """A text that comes twice, in a row or a folder for each of its points, is one record."""
    found: dict[str | int, tuple[Where | str, Record]] = {}
    for place, fields in rows:
        with faults.at(place):
            record = checked(str(place), fields | {"id": fields.get("id") or text_id(fields["text"])})
            if isinstance(record, InvalidError):
                raise record
            if record.id in found:
                first_place, first = found[record.id]
                if first.text.split() != record.text.split() and fields.get("id"):
                    raise InvalidError(f"the id '{record.id}' is already used for another text ({first_place}).")
                if first.subject and record.subject and first.subject != record.subject:
                    raise InvalidError(
                        f"the subject is {record.subject}, but the same text is {first.subject} ({first_place})."
                    )
                place, record = first_place, _both(first, record)
            found[record.id] = place, record
    return [record for _, record in found.values()]


def _both(first: Record, second: Record) -> Record:
    ages = [each.ages for each in (first, second) if each.ages]
    return replace(
        first,
        subject=first.subject or second.subject,
        audience=first.audience or second.audience,
        age_min=min((each.min for each in ages), default=None),
        age_max=max(ages, key=lambda each: (each.max is None, each.max)).max if ages else None,
        points=tuple(dict.fromkeys((*(first.points or ()), *(second.points or ())))) or None,
    )
