"""Tables as people save them: CSV with any usual separator or a spreadsheet, a title above the header, empty rows."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise, zip_longest
from typing import Any
from xml.etree.ElementTree import ParseError, iterparse

from lessontag.errors import InvalidError, TooLargeError
from lessontag.reading.decoding import decode
from lessontag.reading.document import MOST_CHARACTERS, tidy

MOST_UNPACKED_MB = 200
MOST_CELLS = 30_000_000
_HEADER_WITHIN = 30
_END = "\uffff"
_SPREADSHEET = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# The apostrophe that keeps a spreadsheet from taking a cell for a formula.
_GUARD = re.compile(r"^'(?='*[-=+@\t\r])")
_TOTAL = re.compile(
    r"(?:(?:grand |sub-? ?)?total(?: (?:hours|lessons|marks|questions))?|[合总總小共] ?[计計]|[总總][课課][时時][数數]?"
    r"|(?:итого|всего|общее количество)(?: (?:часов|уроков|заданий|вопросов))?"
    r"(?: (?:за|по) (?:\w+ )?(?:раздел|тем|глав|модул|программ|курс|предмет|четверт|полугоди|год|класс)\w*(?: \d+)?)?)"
    r"(?:[ :：]*\d+ ?\w{0,9})?[ :：.]*",
    re.IGNORECASE,
)
_AMOUNT = re.compile(r"\d[\d.,]* ?(?:%|\w{1,9}\.?)?|[-–—/]")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_EXPORTED = frozenset(("subject_status", "age_status"))


_Range = tuple[tuple[int, int], tuple[int, int]]


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet numbers it."""
    pairs: list[tuple[str, str]]

    @cached_property
    def cells(self) -> dict[str, str]:
        return dict(self.pairs)


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[Row]
    sheet: str | None = None


def is_spreadsheet(data: bytes) -> bool:
    return data.startswith(_SPREADSHEET)


def read_table(data: bytes, required: Collection[str], encoding: str | None = None) -> list[Row]:
    """The rows under the first line that names all the required columns."""
    tables = find_tables(data, lambda columns: set(required) <= set(columns), encoding=encoding)
    if not tables:
        raise InvalidError(f"The table needs a header row with the columns {', '.join(required)}.")
    return [row for table in tables for row in table.rows]


def find_tables(
    data: bytes,
    is_header: Callable[[list[str]], bool],
    rename: Callable[[str], str] = str,
    encoding: str | None = None,
    *,
    prose: bool = False,
    most_rows: int | None = None,
) -> list[Table]:
    """A table for each sheet that has a header. Columns are named in small letters with underscores, then renamed.

    In a table of `prose`, cells keep their line breaks, and a heading may come again: `Row.pairs` has every cell.
    """
    if is_spreadsheet(data):
        found = (_table(_capped(rows, most_rows), is_header, rename, prose, name) for name, rows in _sheets(data))
        return list(filter(None, found))
    text = decode(data, encoding)
    tables = (_table(_capped(_csv_rows(text, separator), most_rows), is_header, rename, prose) for separator in ",;\t")
    return list(islice(filter(None, tables), 1))


def read_grids(data: bytes, most_rows: int, encoding: str | None = None) -> dict[str | None, list[list[str]]]:
    """Each sheet's cells, for a table whose headings are not known. CSV is one sheet, with no name."""
    sheets: Iterable[tuple[str | None, Iterator[list[str]]]]
    if is_spreadsheet(data):
        sheets = _sheets(data)
    else:
        text = decode(data, encoding)
        sheets = [(None, _csv_rows(text, max(",;\t", key=lambda separator: _evenness(text, separator))))]
    grids: dict[str | None, list[list[str]]] = {}
    filled = 0
    for name, lines in sheets:
        grids[name] = [list(map(tidy, cells)) if any(cells) else [] for cells in _capped(lines, most_rows, filled)]
        filled += max(sum(map(bool, grids[name])) - 1, 0)
    return {name: grid for name, grid in grids.items() if any(map(any, grid))}


def header_row(grid: list[list[str]], is_header: Callable[[list[str]], bool]) -> int:
    """The number of the row that is known for a header, or else of the first that is about as wide as any."""
    top = grid[:_HEADER_WITHIN]
    widths = [sum(map(bool, cells)) for cells in top]
    known = (number for number, cells in enumerate(top, 1) if is_header(cells))
    wide = (number for number, width in enumerate(widths, 1) if 3 * width >= 2 * max(widths))
    return next(chain(known, wide))


def rows_under(grid: list[list[str]], number: int) -> Iterator[tuple[int, list[str]]]:
    """The entries below the header in this row, with their numbers. 0 means that there is no header."""
    headings = grid[number - 1] if 0 < number <= len(grid) else []
    _refuse_export([_column(cell) for cells in grid[:_HEADER_WITHIN] for cell in cells])
    return _entries(headings or [""], enumerate(grid[number:], number + 1))


def _capped(lines: Iterator[list[str]], most_rows: int | None, filled: int = 0) -> Iterator[list[str]]:
    """Empty rows do not count, and there is room for a title and a header."""
    for cells in lines:
        if most_rows and (filled := filled + any(cells)) > most_rows + _HEADER_WITHIN:
            raise TooLargeError(f"The table has too many rows: the limit is {most_rows:,}. Split it into parts.")
        yield cells


def _evenness(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows this separator cuts into the same number of cells, and that number."""
    widths: Counter[int] = Counter()
    with suppress(InvalidError):
        widths.update(len(cells) for cells in islice(_csv_rows(text, separator), 200) if len(cells) > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))


def _column(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.lower())


def _refuse_export(header: list[str]) -> None:
    if not _EXPORTED.isdisjoint(header):
        raise InvalidError(
            "This is an export of the catalogue, so its labels may be a model's own. Confirmed labels already "
            "train the models. If a person has checked every row, delete the columns subject_status and age_status."
        )


def _table(
    lines: Iterable[list[str]],
    is_header: Callable[[list[str]], bool],
    rename: Callable[[str], str],
    prose: bool,
    sheet: str | None = None,
) -> Table | None:
    rows = enumerate(([tidy(cell) if prose else " ".join(tidy(cell).split()) for cell in cells] for cells in lines), 1)
    for _, cells in islice(rows, _HEADER_WITHIN):
        header = [rename(_column(cell)) for cell in cells]
        if is_header(header):
            _refuse_export(header)
            if not prose and (repeated := sorted({name for name in header if name and header.count(name) > 1})):
                raise InvalidError(f"The header has the column {repeated[0]} twice.")
            return Table(header, _under(header, _entries(cells, rows)), sheet)
        if not _EXPORTED.isdisjoint(header):
            break  # no resource's row is to be taken for a header
    return None


def _entries(headings: list[str], rows: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """Without empty rows, totals, or the header again on a new page."""
    again, above = [heading.lower() for heading in headings], headings
    filled = (row for row in rows if any(row[1]))
    for row, following in pairwise(chain(filled, [None])):
        assert row is not None
        cells = row[1]
        is_header = cells[0].lower() == again[0] and [cell.lower() for cell in cells] == again
        if not is_header and not _is_total(cells, above, following is None):
            if not (cells[0].startswith("```") and "\n" not in cells[0]):  # a chat's fence
                yield row
            above = [cell or older for cell, older in zip_longest(cells, above, fillvalue="")]


def _is_total(cells: list[str], above: list[str], is_last: bool) -> bool:
    """A word for a total with nothing but amounts after it. A cell that is merged from above may come before it."""
    start = next((n for n, cell in enumerate(cells) if cell and [cell] != above[n : n + 1]), None)
    if start is None or not _TOTAL.fullmatch(cells[start]):
        return False
    rest = [cell for n, cell in enumerate(cells) if n > start and cell]
    if not all(_AMOUNT.fullmatch(cell) or cell in above for cell in rest):
        return False
    # Alone, in the midst of a chapter, the English word is a point's name.
    return is_last or not start or bool(rest) or cells[start].lower() != "total"


def _under(header: list[str], rows: Iterator[tuple[int, list[str]]]) -> list[Row]:
    found = []
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise InvalidError(f"Row {number} has more cells than the header. Quote a cell that holds a separator.")
        found.append(Row(number, list(zip(header, cells, strict=False))))
    return found


def _csv_rows(text: str, separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(MOST_CHARACTERS)
    # A quote that is never closed would silently take in the rest of the file, and with it this last line.
    reader = csv.reader(io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise InvalidError(f"Row {number} opens a quote that is never closed.")
            yield [_GUARD.sub("", cell) for cell in cells] if any(cells) else cells
    except csv.Error as error:
        raise InvalidError(f"Line {reader.line_num} is not CSV: {error}.") from None


def _sheets(data: bytes) -> list[tuple[str, Iterator[list[str]]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    merged = None
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_MB << 20:
            raise TooLargeError(f"The spreadsheet is too large: the limit is {MOST_UNPACKED_MB} MB unpacked.")
        if "content.xml" in archive.namelist():
            merged = _merged_in_ods(archive)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                _refuse_vast(archive, name)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = (book.get_sheet_by_name(name, load_merged_cells=merged is None) for name in book.sheet_names)
        grids = {s.name: _grid(s, (s.merged_cell_ranges or ()) if merged is None else merged[s.name]) for s in sheets}
    except CalamineError:
        raise InvalidError("The file is not a spreadsheet, or is damaged or encrypted.") from None
    return [(name, (list(map(_cell_text, row)) for row in grid)) for name, grid in grids.items()]


def _refuse_vast(archive: zipfile.ZipFile, sheet: str) -> None:
    """Calamine holds every cell up to the furthest filled one, and ends the process if they do not fit in memory."""
    with suppress(RuntimeError, zlib.error):  # Calamine then names the damage
        rows, letters = 0, {b"A"}
        for found in _FILLED_CELL.finditer(archive.read(sheet)):
            letters.add(found[1])
            rows = max(rows, int(found[2]))
        columns = max(sum((code - 64) * 26**place for place, code in enumerate(each[::-1])) for each in letters)
        if rows * columns > MOST_CELLS:
            raise TooLargeError(
                f"A sheet is too large: the limit is {MOST_CELLS:,} cells, with the empty ones. "
                "Delete any stray cell far from the table."
            )


def _merged_in_ods(archive: zipfile.ZipFile) -> dict[str, list[_Range]]:
    """Calamine gives the merged cells of Excel's formats alone."""
    found: dict[str, list[_Range]] = defaultdict(list)
    sheet, row, column = "", 0, 0
    # Calamine then names any damage.
    with suppress(ParseError, ValueError, RuntimeError, zlib.error), archive.open("content.xml") as content:
        for event, element in iterparse(content, ("start", "end")):
            match event, element.tag.removeprefix(_ODS):
                case "start", "table":
                    sheet, row = element.get(f"{_ODS}name", ""), 0
                case "end", "table-row":
                    row, column = row + int(element.get(f"{_ODS}number-rows-repeated", 1)), 0
                    element.clear()
                case "end", "table-cell" | "covered-table-cell":
                    if (height := int(element.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                        found[sheet].append(((row, column), (row + height - 1, column)))
                    column += int(element.get(f"{_ODS}number-columns-repeated", 1))
    return found


def _grid(sheet: Any, merged: Iterable[_Range]) -> list[list[object]]:
    """A cell that is merged downwards gives its value to each of its rows."""
    grid: list[list[object]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in merged:
        for row in grid[top + 1 : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]
    return grid


def _cell_text(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
