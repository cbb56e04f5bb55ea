"""The point that a person means by an id, a name, an alias or a path."""

import re
from collections import defaultdict
from difflib import get_close_matches
from functools import lru_cache
from itertools import pairwise

from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError, NotFoundError
from lessontag.language.folding import fold

SEPARATOR = re.compile("([;；,，、|｜\n])")
_STEP = re.compile(r"[-–—/>→›»]+")
_MOST_STEPS = 50
_OFFERED, _LONGEST = 5, 200
# A space counts only between digits: 1.1 2D shapes is not 1.12.
_SPACE = re.compile(r"(?<!\d)[\s_]+|[\s_]+(?!\d)")
_MARKS = str.maketrans("、。–—", ",.--", "\"'«“”‘’")
_NUMBER = re.compile(
    r"\s*(?:§\s*|(?:chapter|unit|section|глава|раздел|тема)\s*)?(\d+(?:\.\d+)*)(?:[.:)、]\s*|\s+|(?=[\u4e00-\u9fff]))(?=\D)"
    r"|\s*第[\d一二三四五六七八九十]+(?:[章节课]|单元)\s*",
    re.IGNORECASE,
)


@lru_cache(maxsize=65536)
def key_of(name: str) -> str:
    """One spelling for any case, width, script and spacing."""
    return _SPACE.sub("", fold(re.sub("«([^»]*)»", r"\1", name))).translate(_MARKS).strip(".")


class Lookup:
    def __init__(self, curriculum: Curriculum) -> None:
        self.curriculum = curriculum
        self.points = [point for point in curriculum.points if not point.retired]
        ids, names, aliases, unnumbered = self._tiers = [defaultdict[str, list[Point]](list) for _ in range(4)]
        for point in self.points:
            ids[key_of(point.id)].append(point)
            names[key_of(point.name)].append(point)
            for key in set(map(key_of, point.aliases)):
                aliases[key].append(point)
            if number := _NUMBER.match(point.name):
                for key in {key_of(point.name[number.end() :]), number[1] or ""} - {""}:
                    unnumbered[key].append(point)
        self.joints = {
            (left[-1:], right[:1])
            for tier in self._tiers
            for key in tier
            for left, right in pairwise(piece.strip(".") for piece in SEPARATOR.split(key)[::2] if piece)
        }
        """The characters on each side of a separator that is part of a name."""
        self.most_pieces = 1 + max((len(SEPARATOR.findall(self.path(point))) for point in self.points), default=0)
        self.most_pieces += max((len(SEPARATOR.findall(key)) for key in (*ids, *aliases)), default=0)

    def path(self, point: Point) -> str:
        return " > ".join((*self.curriculum.path(point), point.name))

    def find(self, name: str, *, widest: bool = False) -> list[Point]:
        """More than one means that it is ambiguous. Of a heading and its namesake below, one is given."""
        if (point := self.curriculum.by_id.get(name)) and not point.retired:
            return [point]
        found = self._along(key_of(name), {})
        if not found and (number := _NUMBER.match(name)):
            found = self._named(key_of(name[number.end() :]))
        if len(found) < 2:
            return found
        if widest:
            ids = {point.id for point in found}
            return [point for point in found if not self.is_under(point, ids)]
        above = {ancestor.id for point in found for ancestor in self.curriculum.ancestors(point)}
        return [point for point in found if point.id not in above]

    def near(self, name: str) -> list[Point]:
        """Those with a name or an alias that is spelt much like this one, or that holds it."""
        key, keys = key_of(name[:_LONGEST]), [key for tier in self._tiers[1:] for key in tier]
        holding = sorted((each for each in keys if key and key in each), key=len)
        close, fair = (get_close_matches(key, keys, _OFFERED, cutoff) for cutoff in (0.75, 0.55))
        points = (point for each in (*close, *holding, *fair) for point in self._named(each))
        return list({point.name: point for point in points}.values())[:_OFFERED]

    def is_under(self, point: Point, ids: set[str]) -> bool:
        return any(ancestor.id in ids for ancestor in self.curriculum.ancestors(point))

    def _named(self, key: str) -> list[Point]:
        return next((tier[key] for tier in self._tiers if key in tier), [])

    def _along(self, key: str, known: dict[str, list[Point]]) -> list[Point]:
        """A path may skip levels. A name may hold a step's mark (TCP/IP), so each mark is tried as the last step."""
        if key not in known:
            known[key] = self._named(key)
            steps = [] if known[key] else list(_STEP.finditer(key))
            for step in steps if len(steps) <= _MOST_STEPS else ():
                if not (last := self._named(key[step.end() :].strip("."))):
                    continue
                above = {point.id for point in self._along(key[: step.start()].strip("."), known)}
                if found := [point for point in last if self.is_under(point, above) or point.id in above]:
                    next_down = {point.id for point in found if point.parent_id in above}
                    known[key] = [p for p in found if p.id in next_down or self.is_under(p, next_down)] or found
                    break
                # A heading that the curriculum does not have, such as a textbook's title, contradicts nothing.
                if not above and step[0][-1] in ">→›" and not SEPARATOR.search(key, 0, step.start()):
                    known[key] = last
                    break
        return known[key]


_lookup_of = lru_cache(maxsize=16)(Lookup)


def points_named(curriculum: Curriculum, text: str) -> list[Point]:
    lookup = _lookup_of(curriculum)
    return lookup.find(text, widest=True) or lookup.find(text.removeprefix(f"{curriculum.name}:"), widest=True)


def points_near(curriculum: Curriculum, text: str) -> list[Point]:
    return _lookup_of(curriculum).near(text)


def find_point(curriculum: Curriculum, text: str) -> Point:
    """The one point that is meant, or an error that offers those that might be."""
    lookup, found = _lookup_of(curriculum), points_named(curriculum, text)
    if not found:
        near = ", ".join(f"'{point.name}'" for point in lookup.near(text))
        raise NotFoundError(f"'{text}' is not a point of '{curriculum.name}'." + f" Did you mean {near}?" * bool(near))
    if len(found) > 1:
        paths = ", ".join(f"'{lookup.path(point)}'" for point in found[:_OFFERED])
        raise InvalidError(f"'{text}' names {len(found)} points. Give an id, or a path: {paths}.")
    return found[0]
