"""A coverage report's flat list, as chapters and their sections."""

from collections import defaultdict
from dataclasses import dataclass

from lessontag.catalogue.graph.coverage import Coverage, Line


@dataclass(frozen=True)
class Part:
    heading: Line | None
    """None for the points that are under no heading."""
    runs: list[tuple[Line | None, list[Line]]]
    """Its points by the heading just above them, which is None if it is the part's own."""
    covered: int
    total: int


def outline(report: Coverage) -> list[Part]:
    """A heading that holds everything is passed over, unless it holds only points."""
    lines = {line.id: line for line in report.nodes}
    below: defaultdict[str | None, list[Line]] = defaultdict(list)
    for line in report.nodes:
        below[line.parent if line.parent in lines else None].append(line)

    def runs(heading: Line, is_own: bool = False) -> list[tuple[Line | None, list[Line]]]:
        points = [line for line in below[heading.id] if line.kind == "point"]
        deeper = [run for line in below[heading.id] if line.kind != "point" for run in runs(line)]
        return [(None if is_own else heading, points), *deeper] if points else deeper

    level = below[None]
    while len(level) == 1 and any(line.kind != "point" for line in below[level[0].id]):
        level = below[level[0].id]
    parts = [Part(line, runs(line, is_own=True), line.covered, line.total) for line in level if line.kind != "point"]
    if loose := [line for line in level if line.kind == "point"]:
        parts.append(Part(None, [(None, loose)], sum(line.covered for line in loose), len(loose)))
    return parts
