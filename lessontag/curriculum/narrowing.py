"""The part of the curricula's trees that helps to narrow a search, from its counts by point."""

from collections.abc import Mapping
from dataclasses import dataclass

from lessontag.curriculum.shelf import Shelf
from lessontag.curriculum.tree import Curriculum, Point


@dataclass(frozen=True)
class Step:
    reference: str
    name: str
    count: int


@dataclass(frozen=True)
class Branch:
    curriculum: Curriculum
    line: list[Step]
    """From a chapter down to the chosen point."""
    below: list[Step]
    """Those just under it that have results, in the curriculum's order; with none chosen, the chapters."""


def branches(shelf: Shelf, counts: Mapping[str, int], chosen: str | None) -> list[Branch]:
    """The chosen point's, or else one for each curriculum, the most used first."""

    def steps(curriculum: Curriculum, points: list[Point]) -> list[Step]:
        references = (f"{curriculum.name}:{point.id}" for point in points)
        return [Step(key, point.name, counts.get(key, 0)) for key, point in zip(references, points, strict=True)]

    def branch(curriculum: Curriculum, line: list[Point]) -> Branch:
        below = steps(curriculum, curriculum.children.get(line[-1].id if line else None, []))
        return Branch(curriculum, steps(curriculum, line), [step for step in below if step.count])

    if chosen:
        curriculum, point = shelf.point(chosen)
        return [branch(curriculum, [*curriculum.ancestors(point), point])]
    found = [branch(shelf.get(name), []) for name in sorted({key.partition(":")[0] for key in counts})]
    return sorted(found, key=lambda each: -sum(step.count for step in each.below))
