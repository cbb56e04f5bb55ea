"""A curriculum a screenful at a time."""

from dataclasses import dataclass
from functools import lru_cache

from lessontag.ages import AgeRange
from lessontag.curriculum.columns import ages_of_both
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.language.folding import fold

PAGE = 100
_SHOWN_OPEN = 40


@dataclass(frozen=True)
class Outline:
    """A curriculum's points that are not retired."""

    under: dict[str | None, list[Point]]
    sizes: dict[str | None, int]
    """How many points of the narrowest level each heading holds. None is the whole curriculum."""
    ages: dict[str | None, AgeRange]
    """A heading that states none has the span of its points'."""

    def opened(self, curriculum: Curriculum, shown: Point | None) -> set[str]:
        """The headings down to a point, and as many whole levels as fit on a screen or two."""
        found = {each.id for each in (*curriculum.ancestors(shown), shown)} if shown else set()
        level = self.under.get(None, [])
        rows = len(level)
        while (below := [child for point in level for child in self.under.get(point.id, ())]) and (
            rows := rows + len(below)
        ) <= _SHOWN_OPEN:
            found.update(point.id for point in level)
            level = below
        return found

    def start(self, parent_id: str | None, opened: set[str]) -> int:
        """Where the page of a heading's points begins, so that it holds the first of these."""
        place = next((place for place, point in enumerate(self.under[parent_id]) if point.id in opened), 0)
        return place - place % PAGE


@lru_cache(maxsize=64)
def outline_of(curriculum: Curriculum) -> Outline:
    found, points = Outline({}, {}, {}), list(curriculum.walk())
    for point in points:
        found.under.setdefault(point.parent_id, []).append(point)
    for point in reversed(points):
        found.sizes[point.parent_id] = found.sizes.get(point.parent_id, 0) + found.sizes.get(point.id, 1)
        if ages := point.ages or found.ages.get(point.id):
            found.ages[point.id] = ages
            found.ages[point.parent_id] = ages_of_both(ages, found.ages.get(point.parent_id, ages))
    return found


def filtered(curriculum: Curriculum, typed: str, age: int | None) -> list[Point]:
    """In their order: those whose name and aliases hold every word, and that are taught at this age."""
    words, wanted = fold(typed).split(), None if age is None else AgeRange(age, age)
    return [
        point
        for key, point in _keys(curriculum)
        if all(word in key for word in words) and (not wanted or (point.ages and point.ages.overlaps(wanted)))
    ]


@lru_cache(maxsize=16)
def _keys(curriculum: Curriculum) -> list[tuple[str, Point]]:
    return [(fold(" ".join((point.name, *point.aliases))), point) for point in curriculum.walk()]
