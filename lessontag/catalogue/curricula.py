"""A school's curricula in the catalogue."""

from collections import defaultdict
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select

from lessontag.ages import AgeRange
from lessontag.catalogue.database import upsert
from lessontag.catalogue.tables import curricula, points
from lessontag.curriculum.changes import Change, reconcile
from lessontag.curriculum.national import built_in_names
from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError, NotFoundError

_REVISION = select(func.sum(curricula.c.revision))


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


def find_curriculum(shelf: Shelf, name: str) -> Curriculum:
    """For a curriculum that is itself what was asked for."""
    if name not in shelf.names():
        raise NotFoundError(f"There is no curriculum called '{name}'.")
    return shelf.get(name)


def save_curriculum(connection: Connection, read: Curriculum) -> list[Change]:
    """Add or update a curriculum, whole."""
    _refuse_built_in(read.name)
    key = _touch(connection, read.name)
    stored = connection.execute(select(points).filter_by(curriculum_id=key).order_by(points.c.position))
    after, changes = reconcile(Curriculum(read.name, tuple(map(_point, stored))), read)
    connection.execute(delete(points).filter_by(curriculum_id=key))
    connection.execute(insert(points), [_row(key, position, point) for position, point in enumerate(after.points)])
    return changes


def preview_curriculum(shelf: Shelf, read: Curriculum) -> list[Change]:
    """What `save_curriculum` would change."""
    _refuse_built_in(read.name)
    return reconcile(shelf.own.get(read.name, Curriculum(read.name, ())), read)[1]


def _refuse_built_in(name: str) -> None:
    if name in built_in_names():
        raise InvalidError(f"'{name}' is a built-in curriculum. Import yours under another name.")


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
    aliases, terms, requires = tuple(row.aliases), tuple(row.terms), tuple(row.requires)
    return Point(row.id, row.parent_id, row.name, aliases, terms, row.subject, ages, row.retired, requires)


def _row(curriculum_id: int, position: int, point: Point) -> dict[str, object]:
    values = {name: getattr(point, name) for name in points.c.keys() & vars(point).keys()}
    ages = {"age_min": point.ages and point.ages.min, "age_max": point.ages and point.ages.max}
    return {"curriculum_id": curriculum_id, "position": position, **values, **ages}
