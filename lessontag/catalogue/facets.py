"""Counts of a search's results by label and detail. Each value can be given back as a filter."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, select

from lessontag.ages import STAGES, AgeRange
from lessontag.catalogue.tables import courses, resources
from lessontag.curriculum.shelf import Shelf

MOST_VALUES = 50

_PLAIN = ("subject", "language", "author", "publication", "kind")
COLUMNS = resources.c[(*_PLAIN, "course_id", "age_min", "age_max", "age_sure", "points")]

Facets = dict[str, dict[str, int]]


def count_facets(connection: Connection, shelf: Shelf, rows: Sequence[Any]) -> Facets:
    """From rows that start with `COLUMNS`."""
    columns = dict(zip(COLUMNS.keys(), zip(*rows, strict=True), strict=False))

    def values(name: str) -> tuple[Any, ...]:
        return columns.get(name, ())

    ranges = Counter(zip(*map(values, ("age_sure", "language", "age_min", "age_max")), strict=True))
    return {
        "age": _stages(ranges),
        **{name: _largest(Counter(values(name))) for name in _PLAIN},
        "course": _largest(_courses(connection, Counter(values("course_id")))),
        "point": _largest(_points(shelf, Counter(values("points")))),
    }


def _largest(counts: Mapping[Any, int]) -> dict[str, int]:
    ranked = sorted((-count, value) for value, count in counts.items() if value is not None)
    return {value: -count for count, value in ranked[:MOST_VALUES]}


def _stages(ranges: Counter[Any]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for (sure, language, youngest, oldest), count in ranges.items():
        if sure:
            counts.update(dict.fromkeys(AgeRange(youngest, oldest).stages(language), count))
    return {stage: counts[stage] for stage in STAGES if counts[stage]}


def _courses(connection: Connection, by_id: Counter[int | None]) -> Counter[str]:
    counts: Counter[str] = Counter()
    if ids := [key for key in by_id if key is not None]:
        for key, name in connection.execute(select(courses.c.id, courses.c.name).where(courses.c.id.in_(ids))):
            counts[name] += by_id[key]
    return counts


def _points(shelf: Shelf, combinations: Counter[str | None]) -> Counter[str]:
    """A resource counts once for each of its points, and once for each section and chapter above them."""
    lines: dict[str, list[str]] = {}
    counts: Counter[str] = Counter()
    for combination, count in combinations.items():
        reached = set()
        for reference in combination.split("\n") if combination else ():
            if reference not in lines:
                curriculum, point = shelf.point(reference)
                lines[reference] = [f"{curriculum.name}:{p.id}" for p in (*curriculum.ancestors(point), point)]
            reached.update(lines[reference])
        for reference in reached:
            counts[reference] += count
    return counts
