"""A curriculum from a CSV file. A fault is refused with its row."""

import re
from dataclasses import replace

from lessontag.ages import AgeRange
from lessontag.curriculum.subjects import subject_id
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError
from lessontag.reading.tables import Row, read_table

MOST_POINTS = 20_000
MOST_LEVELS = 20
_LONGEST_ID = 100


def read_curriculum(data: bytes, name: str, encoding: str | None = None) -> Curriculum:
    if not re.fullmatch(r"\w[\w. -]{0,99}", name):
        raise InvalidError(f"'{name}' cannot name a curriculum: use up to 100 letters, digits, dots and hyphens.")
    rows = read_table(data, ("id", "parent_id", "name"), encoding)
    if not 0 < len(rows) <= MOST_POINTS:
        raise InvalidError(f"A curriculum has from 1 to {MOST_POINTS:,} rows; this one has {len(rows):,}.")
    points: dict[str, Point] = {}
    numbers: dict[str, int] = {}
    for row in rows:
        try:
            point = _point(row)
        except InvalidError as error:
            raise InvalidError(f"Row {row.number}: {error}") from None
        if point.id in points:
            raise InvalidError(f"Row {row.number}: the id '{point.id}' is already used in row {numbers[point.id]}.")
        points[point.id], numbers[point.id] = point, row.number
    return Curriculum(name, tuple(_inherit(point, points, numbers) for point in points.values()))


def _point(row: Row) -> Point:
    cell = row.cells.get
    point_id, name = cell("id", ""), cell("name", "")
    if not point_id or not name:
        raise InvalidError(f"the {'name' if point_id else 'id'} is empty.")
    if len(point_id) > _LONGEST_ID:
        raise InvalidError(f"the id is longer than {_LONGEST_ID} characters.")
    youngest, oldest = _years(cell("age_min", "")), _years(cell("age_max", ""))
    if youngest is None and oldest is not None:
        raise InvalidError("age_max is given without age_min.")
    return Point(
        id=point_id,
        parent_id=cell("parent_id") or None,
        name=name,
        aliases=_listed(cell("aliases", "")),
        terms=_listed(cell("terms", "")),
        subject=subject_id(cell("subject", "")) or None,
        ages=None if youngest is None else AgeRange(youngest, oldest),
    )


def _listed(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split("[|｜]", cell)))))


def _years(cell: str) -> int | None:
    if not cell:
        return None
    if found := re.fullmatch(r"(\d{1,3})(?:[.,]0+)?", cell):
        return int(found[1])
    raise InvalidError(f"'{cell}' is not an age in whole years.")


def _inherit(point: Point, points: dict[str, Point], numbers: dict[str, int]) -> Point:
    """Check the way up to the chapter, and take from it the subject and ages that the point leaves empty."""
    above, seen = point, {point.id}
    while above.parent_id is not None:
        row = f"Row {numbers[above.id]}"
        if above.parent_id not in points:
            raise InvalidError(f"{row}: the parent '{above.parent_id}' is not an id in the table.")
        if above.parent_id in seen:
            raise InvalidError(f"{row}: '{above.id}' is its own ancestor (a cycle).")
        if len(seen) >= MOST_LEVELS:
            raise InvalidError(f"Row {numbers[point.id]}: the tree is more than {MOST_LEVELS} levels deep.")
        above = points[above.parent_id]
        seen.add(above.id)
        if (above.subject and not point.subject) or (above.ages and not point.ages):
            point = replace(point, subject=point.subject or above.subject, ages=point.ages or above.ages)
    return point
