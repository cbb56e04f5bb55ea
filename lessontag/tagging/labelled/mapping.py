"""A labelled table whose columns a person may name, where their headings do not."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from lessontag.curriculum.names import read_name
from lessontag.errors import InvalidError, TooLargeError
from lessontag.reading.faults import Fault, Faults, Where
from lessontag.reading.tables import Row, Table, header_row, read_grids, rows_under
from lessontag.tagging.labelled.headings import kind_of
from lessontag.tagging.labelled.reading import from_tables, is_labelled_header, merged
from lessontag.tagging.records import Record

MOST_ROWS, MOST_COLUMNS = 50_000, 200
KINDS = tuple(
    "text option subject grade age age_min age_max stage audience point level label "
    "id title language source group weight".split()
)
_SAMPLED = 50


@dataclass(frozen=True)
class Column:
    key: str
    """What a choice names it by. Columns with the same heading on several sheets are one."""
    heading: str
    """With `(2)` if it comes again, and just its number in brackets if it is empty."""
    samples: tuple[str, ...]
    kind: str | None


@dataclass(frozen=True)
class Mapped:
    header_row: int
    columns: list[Column]
    records: list[Record]
    faults: list[Fault]
    """The rows that gave no record."""
    rows: int
    skipped_sheets: list[str]
    """Those with no text column."""


def read_mapped(
    data: bytes, chosen: Mapping[str, str], headings_in: int | None = None, encoding: str | None = None
) -> Mapped:
    """`chosen` gives kinds by `Column.key`, and "" leaves a column out. `headings_in` is a row, or 0 for none."""
    if not (grids := read_grids(data, MOST_ROWS, encoding)):
        raise InvalidError("The file is empty.")
    numbers = {
        sheet: header_row(grid, is_labelled_header) if headings_in is None else headings_in
        for sheet, grid in grids.items()
    }
    wide: dict[str | None, list[int]] = {sheet: [] for sheet in grids}
    tables = [_table(sheet, grid, numbers[sheet], wide[sheet]) for sheet, grid in grids.items()]
    columns = [_as_chosen(column, chosen) for column in _guessed(_columns(tables))]
    kinds = {column.heading: column.kind for column in columns}
    used = [table for table in tables if "text" in map(kinds.get, table.columns)]
    overflow = "it has more cells than the header. Quote a cell that holds a separator."
    faults = Faults(Fault(Where(number), overflow) for table in used for number in wide[table.sheet])
    records = merged(from_tables(used, faults, kinds.get), faults)
    read = [table.sheet for table in used]
    rows = sum(len(table.rows) + len(wide[table.sheet]) for table in used)
    skipped = [sheet for sheet in grids if sheet and sheet not in read]
    return Mapped(numbers[(used or tables)[0].sheet], columns, records, faults.in_order(), rows, skipped)


def _table(sheet: str | None, grid: list[list[str]], number: int, too_wide: list[int]) -> Table:
    usual = Counter(len(cells) for cells in grid if any(cells)).most_common(1)[0][0]
    written = grid[number - 1] if 0 < number <= len(grid) else [""] * usual
    seen: Counter[str] = Counter()
    headings, rows = [], []
    for place, cell in enumerate(written, 1):
        seen[name := " ".join(cell.split())[:90] or f"({place})"] += 1
        headings.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    for row, cells in rows_under(grid, number):
        if any(cells[len(headings) :]):
            too_wide.append(row)
        else:
            rows.append(Row(row, list(zip(headings, cells, strict=False))))
    return Table(headings, rows, sheet)


def _columns(tables: list[Table]) -> list[Column]:
    """Those that hold anything."""
    samples: dict[str, list[str]] = {heading: [] for table in tables for heading in table.columns}
    for heading, cell in (pair for table in tables for row in table.rows for pair in row.pairs):
        if cell and len(samples[heading]) < _SAMPLED:
            samples[heading].append(cell)
    columns = [
        Column(hashlib.sha256(heading.encode()).hexdigest()[:16], heading, tuple(cells), kind_of(heading))
        for heading, cells in samples.items()
        if cells
    ]
    if len(columns) > MOST_COLUMNS:
        raise TooLargeError(f"The table has too many columns: the limit is {MOST_COLUMNS}.")
    return columns


def _guessed(columns: list[Column]) -> list[Column]:
    """Where no heading says so: the longest cells are the text, and names of subjects or classes are those."""

    def unknown() -> list[int]:
        return [place for place, column in enumerate(columns) if column.kind is None]

    if "text" not in {column.kind for column in columns} and unknown():
        place = max(unknown(), key=lambda place: sum(map(len, columns[place].samples)))
        columns[place] = replace(columns[place], kind="text")
    for place in unknown():
        names = [read_name(cell[:100]) for cell in columns[place].samples]
        votes = Counter("subject" if n.subject else "grade" if n.ages and not n.rest else None for n in names)
        kind, count = votes.most_common(1)[0]
        if 4 * count >= 3 * len(names) and kind not in {column.kind for column in columns}:
            columns[place] = replace(columns[place], kind=kind)
    return columns


def _as_chosen(column: Column, chosen: Mapping[str, str]) -> Column:
    if (kind := chosen.get(column.key, column.kind) or None) not in (None, *KINDS):
        raise InvalidError(f"'{kind}' is not something that a column can hold.")
    return replace(column, kind=kind)
