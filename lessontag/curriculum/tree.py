"""A curriculum and its points."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lessontag.ages import AgeRange
from lessontag.language.analysis import analyse
from lessontag.language.folding import fold

_NUMBERING = re.compile(
    r"^(?:第[\d一二三四五六七八九十]+[章节课]|(?:chapter|unit|глава|§)?\s*\d+(?:\.\d+)*[.)、\s])\s*"
)


def bare_name(name: str) -> str:
    """A name without its number, which changes when a chapter is put in before it."""
    return _NUMBERING.sub("", fold(name)) or name


@dataclass(frozen=True)
class Point:
    """A node at any level: a chapter, a section or a knowledge point."""

    id: str
    parent_id: str | None
    name: str
    aliases: tuple[str, ...] = ()
    """Other names. Finding one in a text shows that the text is about the point."""
    terms: tuple[str, ...] = ()
    """Words that a lesson on the point uses. It takes several to show anything."""
    subject: str | None = None
    ages: AgeRange | None = None
    retired: bool = False
    """Left out of a later import: never offered again, but labels keep its name."""
    requires: tuple[str, ...] = ()
    """The ids of the points that are to be learnt first."""


@dataclass(frozen=True, eq=False)
class Curriculum:
    name: str
    points: tuple[Point, ...]
    built_in: bool = False

    @cached_property
    def by_id(self) -> dict[str, Point]:
        return {point.id: point for point in self.points}

    @cached_property
    def children(self) -> dict[str | None, list[Point]]:
        children = defaultdict(list)
        for point in self.points:
            children[point.parent_id].append(point)
        return dict(children)

    @cached_property
    def subjects(self) -> frozenset[str]:
        return frozenset(point.subject for point in self.points if point.subject and not point.retired)

    @cached_property
    def language(self) -> str | None:
        return analyse("\n".join(point.name for point in self.points[:200])).language

    def ancestors(self, point: Point) -> list[Point]:
        """From the chapter down to the point's parent."""
        found = []
        while point.parent_id is not None:
            point = self.by_id[point.parent_id]
            found.append(point)
        return found[::-1]

    def path(self, point: Point) -> tuple[str, ...]:
        return tuple(ancestor.name for ancestor in self.ancestors(point))

    def subtree(self, point: Point) -> list[Point]:
        found = [point]
        for member in found:
            found.extend(self.children.get(member.id, ()))
        return found

    def walk(self, top: Point | None = None) -> Iterator[Point]:
        """The points that are not retired, each heading before what it holds."""
        for point in [top] if top else self.children.get(None, ()):
            if not point.retired:
                yield point
                for child in self.children.get(point.id, ()):
                    yield from self.walk(child)

    def is_leaf(self, point: Point) -> bool:
        return all(child.retired for child in self.children.get(point.id, ()))
