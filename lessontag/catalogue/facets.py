"""Counts of a search's results by label and detail. Each value can be given back as a filter, and finds so many."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import compress
from typing import Any

from sqlalchemy import Connection, select

from lessontag.ages import STAGES, AgeRange
from lessontag.catalogue.tables import courses, resources
from lessontag.curriculum.shelf import Shelf

MOST_VALUES = 50

_PLAIN = ("subject", "language", "author", "publication", "kind", "year")
_AGE = ("age_sure", "language", "age_min", "age_max")
COLUMNS = resources.c[(*_PLAIN, "course_id", "age_min", "age_max", "age_sure", "points")]

Facets = dict[str, dict[str, int]]


def count_facets(
    connection: Connection, shelf: Shelf, rows: Sequence[Any], digests: Sequence[int | None] | None, most: int | None
) -> Facets:
    """From rows that start with `COLUMNS`. Those with one digest count once for each value that any of them has."""
    columns = defaultdict(tuple, zip(COLUMNS.keys(), zip(*rows, strict=True), strict=False))
    places = defaultdict(list)
    for place, digest in enumerate(digests or ()):
        places[digest].append(place)
    groups = [group for digest, group in places.items() if digest is not None and len(group) > 1]
    grouped = {place for group in groups for place in group}
    is_alone = [place not in grouped for place in range(len(rows))]

    def count(column: Sequence[Any], values: Callable[[Any], Iterable[str]]) -> Counter[str]:
        alike = Counter(frozenset(map(column.__getitem__, group)) for group in groups)
        alone = (((cell,), number) for cell, number in Counter(compress(column, is_alone)).items())
        counts: Counter[str] = Counter()
        for cells, number in (*alone, *alike.items()):
            for value in {value for cell in cells if cell is not None for value in values(cell)}:
                counts[value] += number
        return counts

    def largest(counts: Counter[str]) -> dict[str, int]:
        return dict(sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))[:most])

    @cache
    def line(reference: str) -> list[str]:
        """A point counts for each section and chapter above it too."""
        curriculum, point = shelf.point(reference)
        return [f"{curriculum.name}:{each.id}" for each in (*curriculum.ancestors(point), point)]

    stages = count(list(zip(*map(columns.__getitem__, _AGE), strict=True)), _stages)
    named = select(courses.c.id, courses.c.name).where(courses.c.id.in_(set(columns["course_id"]) - {None}))
    names = dict(connection.execute(named).all())
    return {
        "age": {stage: stages[stage] for stage in STAGES if stages[stage]},
        **{name: largest(count(columns[name], lambda cell: [str(cell)])) for name in _PLAIN},
        "course": largest(count(columns["course_id"], lambda key: [names[key]])),
        "point": largest(count(columns["points"], lambda cell: (p for each in cell.split("\n") for p in line(each)))),
    }


def _stages(cell: tuple[Any, ...]) -> list[str]:
    is_sure, language, youngest, oldest = cell
    return AgeRange(youngest, oldest).stages(language) if is_sure else []
