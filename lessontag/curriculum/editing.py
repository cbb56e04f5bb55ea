"""A new name and aliases for a point. It keeps its id, and so its labels."""

from dataclasses import dataclass, replace

from lessontag.curriculum.columns import listed
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError, NotFoundError
from lessontag.reading.document import tidy

LONGEST_NAME, MOST_ALIASES = 500, 100


@dataclass(frozen=True)
class Wording:
    name: str
    aliases: str
    """One a line, or separated by `|`."""
    earlier: str
    """The `wording_of` the point that the person saw."""


def wording_of(point: Point) -> str:
    return "|".join((point.name, *point.aliases))


def live_point(curriculum: Curriculum, point_id: str) -> Point:
    if (point := curriculum.by_id.get(point_id)) is None or point.retired:
        raise NotFoundError(f"'{point_id}' is not a point of '{curriculum.name}'.")
    return point


def reworded(curriculum: Curriculum, point_id: str, wording: Wording) -> Point:
    point = live_point(curriculum, point_id)
    if wording.earlier != wording_of(point):
        raise InvalidError("Someone has changed this point meanwhile. Cancel, and edit it again.")
    name, *lines = (" ".join(tidy(line).split()) for line in (wording.name, *wording.aliases.splitlines()))
    aliases = tuple(alias for alias in listed("|".join(lines)) if alias != name)
    if not name:
        raise InvalidError("A point needs a name.")
    if max(map(len, (name, *aliases))) > LONGEST_NAME or len(aliases) > MOST_ALIASES:
        raise InvalidError(f"A point may have {MOST_ALIASES} aliases, and a name {LONGEST_NAME} characters.")
    beside = {each.name for each in curriculum.children[point.parent_id] if not each.retired}
    if name != point.name and name in beside:
        raise InvalidError(f"There is already a point called '{name}' under the same heading.")
    return replace(point, name=name, aliases=aliases)
