"""A curriculum from a file. A fault is refused with its row."""

import re
from dataclasses import replace
from pathlib import PurePath

from lessontag.curriculum.columns import column_name, level_columns
from lessontag.curriculum.drafts import Draft, from_outline, from_tables, has_parent_ids
from lessontag.curriculum.requirements import with_requirements
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError
from lessontag.reading.decoding import decode
from lessontag.reading.faults import Fault
from lessontag.reading.tables import find_tables, is_spreadsheet

MOST_POINTS = 20_000
MOST_LEVELS = 50
_MOST_ROWS = 2 * MOST_POINTS  # a point may have a row for each lesson on it
OUTLINES = (".txt", ".md")


def read_curriculum(data: bytes, name: str, encoding: str | None = None, filename: str = "") -> Curriculum:
    """Points that the file gives no id have provisional ones, which `changes.reconcile` settles."""
    if not re.fullmatch(r"\w[\w. -]{0,99}", name):
        raise InvalidError(f"'{name}' cannot name a curriculum: use up to 100 letters, digits, dots and hyphens.")
    if tables := find_tables(data, _is_header, column_name, encoding, most_rows=_MOST_ROWS):
        draft = from_tables(tables)
    elif PurePath(filename).suffix.lower() in OUTLINES and not is_spreadsheet(data):
        draft = from_outline(decode(data, encoding), _MOST_ROWS)
    else:
        raise InvalidError(
            "The table needs a header row: id, parent_id and name, or two or more of Chapter, Section and Point. "
            "If it has one, name the file's encoding. An indented outline goes in a .txt or .md file."
        )
    if len(draft.points) > MOST_POINTS or not (draft.points or draft.faults):
        raise InvalidError(f"A curriculum has from 1 to {MOST_POINTS:,} points; this one has {len(draft.points):,}.")
    tree = Curriculum(name, tuple(_inherit(point, draft) for point in draft.points.values()))
    draft.faults.refuse()
    return with_requirements(tree, draft.required)


def _is_header(columns: list[str]) -> bool:
    return has_parent_ids(columns) or len(level_columns(columns)) >= 2


def _inherit(point: Point, draft: Draft) -> Point:
    """Check the way up to the chapter, and take from it the subject and ages that the point leaves empty."""
    above, seen = point, {point.id}
    while above.parent_id is not None:
        if fault := _broken_link(point, above, seen, draft):
            draft.faults.append(fault)
            break
        above = draft.points[above.parent_id]
        seen.add(above.id)
        if (above.subject and not point.subject) or (above.ages and not point.ages):
            point = replace(point, subject=point.subject or above.subject, ages=point.ages or above.ages)
    return point


def _broken_link(point: Point, above: Point, seen: set[str], draft: Draft) -> Fault | None:
    if above.parent_id not in draft.points:
        return Fault(draft.places[above.id], f"the parent '{above.parent_id}' is not an id in the table.")
    if above.parent_id in seen:
        cycle = [above.id]
        while (parent := draft.points[cycle[-1]].parent_id) and parent != above.id:
            cycle.append(parent)
        last = max(cycle, key=lambda key: (draft.places[key].number, key))  # one fault, from whichever point it is met
        return Fault(draft.places[last], f"'{last}' is its own ancestor (a cycle).")
    if len(seen) >= MOST_LEVELS:
        return Fault(draft.places[point.id], f"the tree is more than {MOST_LEVELS} levels deep.")
    return None
