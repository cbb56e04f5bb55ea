"""The point that a person means by an id, a name, a path or an alias."""

from collections import defaultdict
from difflib import get_close_matches
from functools import lru_cache

from lessontag.curriculum.tree import Curriculum, Point, bare_name
from lessontag.errors import InvalidError, NotFoundError
from lessontag.language.folding import fold

_OFFERED = 5
_LONGEST = 200


def find_point(curriculum: Curriculum, text: str) -> Point:
    """An id wins over a name, and a name over an alias. `Chapter > Name` tells namesakes apart."""
    for key in (text, text.removeprefix(f"{curriculum.name}:")):
        if (point := curriculum.by_id.get(key)) and not point.retired:
            return point
    *above, last = text.split(">")
    found = _called(curriculum, text) or [p for p in _called(curriculum, last) if _is_under(curriculum, p, above)]
    if not found:
        near = ", ".join(f"'{point.name}'" for point in near_points(curriculum, text))
        raise NotFoundError(f"'{text}' is not a point of '{curriculum.name}'." + f" Did you mean {near}?" * bool(near))
    # A heading stands for the namesake that it holds, unless a path says otherwise.
    ids = {point.id for point in found}
    found = [point for point in found if not any(each.id in ids for each in curriculum.ancestors(point))]
    if len(found) > 1:
        paths = ", ".join(f"'{' > '.join((*curriculum.path(point), point.name))}'" for point in found[:_OFFERED])
        raise InvalidError(f"'{text}' names {len(found)} points. Give an id, or a path: {paths}.")
    return found[0]


def near_points(curriculum: Curriculum, text: str) -> list[Point]:
    """Those with a name or an alias that is spelt much like the text, or that holds it."""
    key, named = _key(text)[:_LONGEST], _names(curriculum)
    holding = sorted((name for name in named if key and key in name), key=len)
    names = [*get_close_matches(key, named, _OFFERED, 0.75), *holding, *get_close_matches(key, named, _OFFERED, 0.55)]
    return list({point.name: point for name in names for _, point in named[name]}.values())[:_OFFERED]


def _called(curriculum: Curriculum, text: str) -> list[Point]:
    found = _names(curriculum).get(_key(text), [])
    best = min((rank for rank, _ in found), default=0)
    return [point for rank, point in found if rank == best]


def _is_under(curriculum: Curriculum, point: Point, headings: list[str]) -> bool:
    path = iter(curriculum.ancestors(point))
    return all(any(_key(name) in (_key(p.name), _key(bare_name(p.name))) for p in path) for name in headings)


@lru_cache(maxsize=16)
def _names(curriculum: Curriculum) -> dict[str, list[tuple[int, Point]]]:
    named = defaultdict(list)
    for point in curriculum.walk():
        forms = ((point.name,), (bare_name(point.name),), point.aliases)
        for rank, names in enumerate(forms):
            for key in dict.fromkeys(map(_key, names)):
                named[key].append((rank, point))
    return dict(named)


def _key(name: str) -> str:
    return " ".join(fold(name).split())
