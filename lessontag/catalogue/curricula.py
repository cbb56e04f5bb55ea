"""A school's curricula in the catalogue."""

from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from lessontag.ages import AgeRange
from lessontag.catalogue.database import upsert
from lessontag.catalogue.tables import curricula, labels, points
from lessontag.curriculum.changes import Change, Update
from lessontag.curriculum.editing import Wording, reworded
from lessontag.curriculum.national import built_in_names
from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError, NotFoundError
from lessontag.tagging.labels import SURE

_Read = dict[tuple[str, int], Curriculum]
"""By name and revision."""
_REVISION = select(func.sum(curricula.c.revision))


class OutdatedPreviewError(InvalidError):
    def __init__(self) -> None:
        super().__init__(
            "Someone has changed the curriculum since the preview, so nothing was stored. "
            "Check this new preview, and confirm again."
        )


class ShelfCache:
    """The shelf. A curriculum is read again only when some process has changed it, so its indexes last too."""

    def __init__(self) -> None:
        self._held: tuple[int | None, Shelf] = (None, Shelf())
        self._read: _Read = {}

    def current(self, connection: Connection) -> Shelf:
        held, revision = self._held, connection.scalar(_REVISION)
        if revision != held[0]:
            shelf, self._read = _load(connection, self._read)
            held = self._held = (revision, shelf)
        return held[1]


def load_shelf(connection: Connection) -> Shelf:
    return _load(connection, {})[0]


def _load(connection: Connection, earlier: _Read) -> tuple[Shelf, _Read]:
    rows, read = connection.execute(select(curricula).order_by(curricula.c.name)).all(), {}
    for row in rows:
        read[row.name, row.revision] = earlier.get((row.name, row.revision)) or Curriculum(
            row.name, _stored(connection, row.id), row.name in built_in_names()
        )
    return Shelf((each for each in read.values() if each.points), (row.name for row in rows if not row.enabled)), read


def find_curriculum(shelf: Shelf, name: str) -> Curriculum:
    """For a curriculum that is itself what was asked for."""
    if name not in shelf.names():
        raise NotFoundError(f"There is no curriculum called '{name}'.")
    return shelf.get(name)


def save_curriculum(connection: Connection, read: Curriculum, previewed: str | None = None) -> list[Change]:
    """Add or update a curriculum, whole. With a preview's fingerprint, do only what that preview showed."""
    _refuse_built_in(read.name)
    key = _touch(connection, read.name)
    found = Update.of(Curriculum(read.name, _stored(connection, key)), read)
    if previewed is not None and previewed != found.fingerprint:
        raise OutdatedPreviewError
    _store(connection, key, found.after)
    return found.changes


def preview_curriculum(shelf: Shelf, read: Curriculum) -> Update:
    """What `save_curriculum` would do."""
    _refuse_built_in(read.name)
    return Update.of(shelf.own.get(read.name, Curriculum(read.name, ())), read)


def carriers_of_retired(connection: Connection, found: Update) -> tuple[int, dict[str, int]]:
    """How many resources have a point that would be retired: in all, and by its id. It is for admins, who see all."""
    ids = {f"{found.after.name}:{change.id}": change.id for change in found.changes if change.kind == "retired"}
    carried = (labels.c.value.in_(ids), labels.c.facet == "point", labels.c.status.in_(SURE))
    each = connection.execute(select(labels.c.value, func.count()).where(*carried).group_by(labels.c.value)).all()
    total = connection.scalar(select(func.count(labels.c.resource_id.distinct())).where(*carried))
    return total or 0, {ids[reference]: count for reference, count in each}


def edit_point(connection: Connection, name: str, point_id: str, wording: Wording) -> None:
    """The first edit of a built-in curriculum stores the school's copy of it."""
    key = _touch(connection, name)
    stored = _stored(connection, key)
    curriculum = Curriculum(name, stored) if stored else find_curriculum(Shelf(), name)
    point = reworded(curriculum, point_id, wording)
    if not stored:
        _store(connection, key, curriculum)
    row = update(points).filter_by(curriculum_id=key, id=point.id)
    connection.execute(row.values(name=point.name, aliases=point.aliases))


def restore_built_in(connection: Connection, name: str) -> None:
    """Drop the school's copy. Its ids are the original's, so labels stay."""
    if name not in built_in_names():
        raise InvalidError(f"'{name}' is not a built-in curriculum.")
    connection.execute(delete(points).filter_by(curriculum_id=_touch(connection, name)))


def _refuse_built_in(name: str) -> None:
    if name in built_in_names():
        raise InvalidError(f"'{name}' is a built-in curriculum. Import yours under another name.")


def switch_curriculum(connection: Connection, name: str, enabled: bool) -> None:
    if connection.scalar(select(curricula.c.id).filter_by(name=name)) is None:
        Shelf().get(name)
    _touch(connection, name, enabled=enabled)


def _touch(connection: Connection, name: str, **values: object) -> int:
    """Lock a curriculum's row and raise its revision."""
    row = upsert(connection, curricula).values({"name": name, "enabled": True, "revision": 1, **values})
    row = row.on_conflict_do_update(index_elements=["name"], set_={"revision": curricula.c.revision + 1, **values})
    return int(connection.execute(row.returning(curricula.c.id)).scalar_one())


def _stored(connection: Connection, key: int) -> tuple[Point, ...]:
    return tuple(
        map(_point, connection.execute(select(points).filter_by(curriculum_id=key).order_by(points.c.position)))
    )


def _store(connection: Connection, key: int, curriculum: Curriculum) -> None:
    connection.execute(delete(points).filter_by(curriculum_id=key))
    connection.execute(insert(points), [_row(key, position, point) for position, point in enumerate(curriculum.points)])


def _point(row: Any) -> Point:
    ages = None if row.age_min is None else AgeRange(row.age_min, row.age_max)
    aliases, terms, requires = tuple(row.aliases), tuple(row.terms), tuple(row.requires)
    return Point(row.id, row.parent_id, row.name, aliases, terms, row.subject, ages, row.retired, requires)


def _row(curriculum_id: int, position: int, point: Point) -> dict[str, object]:
    values = {name: getattr(point, name) for name in points.c.keys() & vars(point).keys()}
    ages = {"age_min": point.ages and point.ages.min, "age_max": point.ages and point.ages.max}
    return {"curriculum_id": curriculum_id, "position": position, **values, **ages}
