"""A curriculum as a file that imports again."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from pathlib import PurePath

from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError

_HEADER = ("id", "parent_id", "name", "aliases", "terms", "subject", "age_min", "age_max")
_FORMULA = re.compile(r"^(?='*[-=+@])")


def export_curriculum(curriculum: Curriculum, filename: str) -> bytes:
    """In the format that the name's extension asks for. Retired points are left out."""
    extension = PurePath(filename).suffix.lower()
    if extension not in _WRITERS:
        raise InvalidError(f"A curriculum is exported as {', '.join(_WRITERS)}; '{filename}' is none of them.")
    return _WRITERS[extension](curriculum)


def _in_order(curriculum: Curriculum, parent_id: str | None = None, depth: int = 0) -> Iterator[tuple[int, Point]]:
    for point in curriculum.children.get(parent_id, ()):
        if not point.retired:
            yield depth, point
            yield from _in_order(curriculum, point.id, depth + 1)


def _rows(curriculum: Curriculum) -> Iterator[tuple[object, ...]]:
    yield _HEADER
    for _, p in _in_order(curriculum):
        ages = (p.ages.min, p.ages.max) if p.ages else (None, None)
        yield p.id, p.parent_id, p.name, "|".join(p.aliases), "|".join(p.terms), p.subject, *ages


def _csv(curriculum: Curriculum) -> bytes:
    text = io.StringIO()
    guarded = (
        [_FORMULA.sub("'", cell) if isinstance(cell, str) else cell for cell in row] for row in _rows(curriculum)
    )
    csv.writer(text).writerows(guarded)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _xlsx(curriculum: Curriculum) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book, file = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("Curriculum")
    sheet.freeze_panes = "A2"
    for column in "CDE":
        sheet.column_dimensions[column].width = 45
    for row in _rows(curriculum):
        cells = [WriteOnlyCell(sheet, value) for value in row]
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type, cell.number_format = "s", "@"  # never a formula, and 1.10 is not 1.1
        sheet.append(cells)
    book.save(file)
    return file.getvalue()


def _outline(curriculum: Curriculum) -> bytes:
    lines = (f"{'  ' * depth}- {' | '.join((point.name, *point.aliases))}\n" for depth, point in _in_order(curriculum))
    return "".join(lines).encode()


_WRITERS: dict[str, Callable[[Curriculum], bytes]] = {".csv": _csv, ".xlsx": _xlsx, ".txt": _outline, ".md": _outline}
