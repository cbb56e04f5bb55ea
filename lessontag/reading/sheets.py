"""Writing a table as CSV or xlsx, so that a spreadsheet takes none of its text for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from lessontag.errors import InvalidError

SHEETS = {".csv": "text/csv", ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}

_FORMULA = re.compile(r"^(?='*[-=+@])")
_NARROWEST, _WIDEST = 8, 45


def write_sheet(rows: Iterable[Sequence[object]], extension: str) -> bytes:
    """The first row is the header. None is an empty cell."""
    if extension.lower() not in SHEETS:
        raise InvalidError(f"A table is written as {' or '.join(SHEETS)}, not as '{extension}'.")
    return _csv(rows) if extension.lower() == ".csv" else _xlsx(list(rows))


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_FORMULA.sub("'", c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _xlsx(rows: Sequence[Sequence[object]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def as_text(value: str) -> object:
        cell = WriteOnlyCell(sheet, value)
        cell.data_type, cell.number_format = "s", "@"  # never a formula, and 1.10 is not 1.1
        return cell

    book, file = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    sheet.freeze_panes = "B2"
    for number, column in enumerate(zip_longest(*rows[:100]), 1):
        longest = max(len(str(value or "").encode()) for value in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(max(longest + 2, _NARROWEST), _WIDEST)
    for row in rows:
        sheet.append([as_text(value) if isinstance(value, str) else value for value in row])
    book.save(file)
    return file.getvalue()
