"""A school's curricula in the catalogue."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select

from lessontag.ages import AgeRange
from lessontag.catalogue.database import upsert
from lessontag.catalogue.tables import curricula, points
from lessontag.curriculum.national import built_in_names
from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError

_REVISION = select(func.sum(curricula.c.revision))


@dataclass(frozen=True)
class ImportSummary:
    added: int
    changed: int
    retired: int


class ShelfCache:
    """The shelf, read again only when some process has changed a curriculum."""

    def __init__(self) -> None:
        self._held: tuple[int | None, Shelf] = (None, Shelf())

    def current(self, connection: Connection) -> Shelf:
        held, revision = self._held, connection.scalar(_REVISION)
        if revision != held[0]:
            held = self._held = (revision, load_shelf(connection))
        return held[1]


def load_shelf(connection: Connection) -> Shelf:
    own = defaultdict(list)
    query = select(curricula.c.name.label("curriculum"), points).join(points)
    for row in connection.execute(query.order_by(curricula.c.name, points.c.position)):
        own[row.curriculum].append(_point(row))
    switched_off = connection.scalars(select(curricula.c.name).where(~curricula.c.enabled))
    return Shelf((Curriculum(name, tuple(found)) for name, found in own.items()), switched_off)


def save_curriculum(connection: Connection, curriculum: Curriculum) -> ImportSummary:
    """Add or update by id. A point that is gone is retired, not deleted, so that its labels keep their name."""
    if curriculum.name in built_in_names():
        raise InvalidError(f"'{curriculum.name}' is a built-in curriculum. Import yours under another name.")
    key = _touch(connection, curriculum.name)
    stored = connection.execute(select(points).filter_by(curriculum_id=key).order_by(points.c.position))
    before = {row.id: _point(row) for row in stored}
    gone = [point for point in before.values() if point.id not in curriculum.by_id]
    after = [*curriculum.points, *(replace(point, retired=True) for point in gone)]
    connection.execute(delete(points).filter_by(curriculum_id=key))
    connection.execute(insert(points), [_row(key, position, point) for position, point in enumerate(after)])
    return ImportSummary(
        added=sum(point.id not in before for point in curriculum.points),
        changed=sum(before.get(point.id, point) != point for point in curriculum.points),
        retired=sum(not point.retired for point in gone),
    )


def switch_curriculum(connection: Connection, name: str, enabled: bool) -> None:
    load_shelf(connection).get(name)
    _touch(connection, name, enabled=enabled)


def _touch(connection: Connection, name: str, **values: object) -> int:
    """Lock a curriculum's row and raise its revision."""
    row = upsert(connection, curricula).values({"name": name, "enabled": True, "revision": 1, **values})
    row = row.on_conflict_do_update(index_elements=["name"], set_={"revision": curricula.c.revision + 1, **values})
    return int(connection.execute(row.returning(curricula.c.id)).scalar_one())


def _point(row: Any) -> Point:
    ages = None if row.age_min is None else AgeRange(row.age_min, row.age_max)
    return Point(row.id, row.parent_id, row.name, tuple(row.aliases), tuple(row.terms), row.subject, ages, row.retired)


def _row(curriculum_id: int, position: int, point: Point) -> dict[str, object]:
    values = {name: getattr(point, name) for name in points.c.keys() & vars(point).keys()}
    ages = {"age_min": point.ages and point.ages.min, "age_max": point.ages and point.ages.max}
    return {"curriculum_id": curriculum_id, "position": position, **values, **ages}
