"""Writing a table as CSV or xlsx, so that a spreadsheet takes none of its text for a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import datetime
from itertools import chain, islice, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lessontag.errors import InvalidError, UnavailableError

SHEETS = {".csv": "text/csv", ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}
# Excel's limits. It counts a cell in UTF-16 units.
MOST_ROWS, LONGEST_CELL = 1_048_576, 32_767
CHUNK = 1 << 16

_FORMULA = re.compile(r"'*[-=+@\t\r]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CUT = "… [cut]"
_NARROWEST, _WIDEST = 8, 45

Rows = Iterable[Sequence[object]]


def write_sheet(rows: Rows, extension: str) -> bytes:
    return b"".join(stream_sheet(rows, extension))


def stream_sheet(rows: Rows, extension: str) -> Iterator[bytes]:
    """The first row is the header. None is an empty cell. Few rows are in memory at a time."""
    if extension.lower() not in SHEETS:
        raise InvalidError(f"A table is written as {' or '.join(SHEETS)}, not as '{extension}'.")
    return _csv(rows) if extension.lower() == ".csv" else _xlsx(iter(rows))


def writable(text: str) -> str:
    """With U+FFFD for each character that XML, and so xlsx, cannot hold."""
    return _NOT_XML.sub("\ufffd", text)


def _fitted(text: str) -> str:
    """In CSV too: Excel spills the rest of a longer cell into new rows, where it could start a formula."""
    text = writable(text)
    if len(text) <= LONGEST_CELL // 2 or len(units := text.encode("utf-16-le")) <= 2 * LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - len(_CUT))].decode("utf-16-le", "ignore") + _CUT


def _csv(rows: Rows) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # Excel needs the mark to read UTF-8
    text = io.StringIO()
    writer = csv.writer(text)
    for row in rows:
        writer.writerow([_fitted(f"'{c}" if _FORMULA.match(c) else c) if isinstance(c, str) else c for c in row])
        if text.tell() >= CHUNK:
            yield text.getvalue().encode()
            text.seek(0)
            text.truncate()
    yield text.getvalue().encode()


def _xlsx(rows: Iterator[Sequence[object]]) -> Iterator[bytes]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with TemporaryDirectory(prefix="lessontag-") as folder:
        path = Path(folder, "table.xlsx")
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        try:
            with closing(Workbook(path, options | {"default_date_format": "yyyy-mm-dd hh:mm"})) as book:
                _fill(book, rows)
        except FileCreateError as error:
            raise UnavailableError(f"The workbook cannot be written in the temporary folder: {error}") from error
        with path.open("rb") as file:
            yield from iter(lambda: file.read(CHUNK), b"")


def _fill(book: Any, rows: Iterator[Sequence[object]]) -> None:
    """Rows past a sheet's last go on to another sheet, under the same header."""
    first = list(islice(rows, 100))
    as_text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})  # 1.10 is not 1.1
    widths = [max(len(str(value or "").encode()) for value in column) + 2 for column in zip_longest(*first)]

    def new_sheet() -> Any:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 1)
        for column, (heading, width) in enumerate(zip_longest(first[0], widths, fillvalue="")):
            sheet.set_column(column, column, min(max(int(width), _NARROWEST), _WIDEST))
            sheet.write_string(0, column, _fitted(str(heading)), bold)
        return sheet

    sheet, number = new_sheet(), 0
    for row in chain(first[1:], rows):
        if (number := number + 1) == MOST_ROWS:
            sheet, number = new_sheet(), 1
        for column, value in enumerate(row):
            if isinstance(value, str):
                # Excel shows a cell of the Text format as #### when it is longer than this.
                sheet.write_string(number, column, _fitted(value), as_text if len(value) <= 255 else None)
            elif isinstance(value, datetime):
                sheet.write_datetime(number, column, value)
            elif value is not None:
                sheet.write(number, column, value)
    for sheet in book.worksheets():
        sheet.autofilter(0, 0, sheet.dim_rowmax, len(widths) - 1)
