"""CSV tables as people save them: any usual separator, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from lessontag.errors import InvalidError
from lessontag.reading.decoding import decode
from lessontag.reading.document import tidy

_HEADER_WITHIN = 30
_END = "\uffff"


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet numbers it."""
    cells: dict[str, str]


def read_table(data: bytes, required: Collection[str], encoding: str | None = None) -> list[Row]:
    """The rows under the first line that names all the required columns."""
    text = decode(data, encoding)
    for separator in ",;\t":
        rows = _rows(text, separator)
        for number, cells in rows:
            header = [re.sub(r"[\s_-]+", "_", cell.lower()) for cell in cells]
            if set(required) <= set(header):
                return _under(header, rows)
            if number >= _HEADER_WITHIN:
                break
    raise InvalidError(f"The table needs a header row with the columns {', '.join(required)}, and must be CSV.")


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # A quote that is never closed would silently take in the rest of the file, and with it this last line.
    reader = csv.reader(io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise InvalidError(f"Row {number} opens a quote that is never closed.")
            yield number, [" ".join(tidy(cell).split()) for cell in cells]
    except csv.Error as error:
        raise InvalidError(f"Line {reader.line_num} is not CSV: {error}.") from None


def _under(header: list[str], rows: Iterator[tuple[int, list[str]]]) -> list[Row]:
    if repeated := sorted({name for name in header if name and header.count(name) > 1}):
        raise InvalidError(f"The header has the column {repeated[0]} twice.")
    found = []
    for number, cells in rows:
        if any(cells[len(header) :]):
            raise InvalidError(f"Row {number} has more cells than the header. Quote a cell that holds a separator.")
        if any(cells):
            found.append(Row(number, dict(zip(header, cells, strict=False))))
    return found
