"""A table's `requires` column: which points are to be learnt before which."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from lessontag.curriculum.lookup import find_point
from lessontag.curriculum.tree import Curriculum
from lessontag.errors import InvalidError, NotFoundError
from lessontag.reading.faults import Fault, FaultyRowsError, Where

_SHOWN = 8


def with_requirements(curriculum: Curriculum, required: Mapping[tuple[str, str], Where]) -> Curriculum:
    """`required` gives the place in the file for each point's id and the name of what it requires."""
    if not required:
        return curriculum
    places: defaultdict[str, dict[str, Where]] = defaultdict(dict)
    for (point_id, name), place in required.items():
        try:
            places[point_id].setdefault(find_point(curriculum, name).id, place)
        except (InvalidError, NotFoundError) as error:
            raise InvalidError(f"{place}, under requires: {error}") from None
    try:
        TopologicalSorter(places).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        names = [f"'{curriculum.by_id[key].name}'" for key in cycle]
        chain = " requires ".join(names if len(names) <= _SHOWN else [*names[: _SHOWN - 2], "…", names[-1]])
        raise FaultyRowsError([Fault(places[cycle[0]][cycle[1]], f"{chain} (a cycle).")]) from None
    return replace(curriculum, points=tuple(replace(p, requires=tuple(places[p.id])) for p in curriculum.points))
