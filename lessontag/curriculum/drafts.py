"""A curriculum file's entries, in each of its three layouts, before the tree is checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from lessontag.ages import AgeRange
from lessontag.curriculum.columns import (
    has_english_grade,
    is_about_a_point,
    level_columns,
    listed,
    stated_grade,
    stated_subject,
    with_details,
)
from lessontag.curriculum.lookup import key_of
from lessontag.curriculum.tree import Point
from lessontag.errors import InvalidError, TooLargeError
from lessontag.language.analysis import analyse
from lessontag.reading.document import tidy
from lessontag.reading.faults import Faults, Where
from lessontag.reading.tables import Row, Table

# Starts the id of a point whose file gives it none. No cell can hold this character.
PROVISIONAL = "\x00"
_LONGEST_ID = 100
_MARKS = re.compile(r"^\[[ xX]\]|\*\*|`")
_SUBNUMBER = re.compile(r"\d+((?:\.\d+)+)\.?\s")
_OUTLINE_LINE = re.compile(r"(\s*)(?:(#{1,9})\s+|[-*+•·]\s+)?(.*)")


@dataclass
class Draft:
    points: dict[str, Point] = field(default_factory=dict)
    places: dict[str, Where] = field(default_factory=dict)
    """Where each point stands in the file, for a message."""
    required: dict[tuple[str, str], Where] = field(default_factory=dict)
    """Where a point (by id) is said to require another (as the file names it)."""
    faults: Faults = field(default_factory=Faults)
    _by_name: dict[tuple[str | None, str], str] = field(default_factory=dict)
    _headings: dict[tuple[str | None, str], str] = field(default_factory=dict)

    def add(self, point: Point, place: Where) -> None:
        if len(point.id) > _LONGEST_ID:
            raise InvalidError(f"the id is longer than {_LONGEST_ID} characters.")
        if point.id in self.points:
            raise InvalidError(f"the id '{point.id}' is already used in {str(self.places[point.id]).lower()}.")
        self.points[point.id], self.places[point.id] = point, place

    def under(self, parent_id: str | None, name: str, place: Where, point_id: str | None = None) -> str:
        """The id of the parent's child of this name, which is added if it is new."""
        known = self._by_name.get((parent_id, name))
        if known is None or point_id not in (None, known):
            known = self._by_name[parent_id, name] = point_id or f"{PROVISIONAL}{len(self.points)}"
            self.add(Point(known, parent_id, name), place)
        self._headings.setdefault((parent_id, key_of(name)), known)
        return known

    def heading(self, parent_id: str | None, name: str, place: Where) -> str:
        """A heading is typed again in each row, and not always alike. Two points can differ by case alone: Co, CO."""
        known = self._by_name.get((parent_id, name)) or self._headings.get((parent_id, key_of(name)))
        return known or self.under(parent_id, name, place)


def has_parent_ids(columns: Sequence[str]) -> bool:
    return {"id", "parent_id", "name"} <= set(columns)


def from_tables(tables: Sequence[Table]) -> Draft:
    draft = Draft()
    for table in tables:
        levels, language = level_columns(table.columns), _language(table)
        above = _Above([None] * len(levels))
        for row in table.rows:
            place = Where(row.number, table.sheet if len(tables) > 1 else None)
            with draft.faults.at(place):
                subject, grade = stated_subject(row), None
                with draft.faults.at(place):  # the point is still added, or each one under it would be a fault too
                    grade = stated_grade(row, language)
                above.subject, above.grade = subject or above.subject, grade or above.grade
                if has_parent_ids(table.columns):
                    point = _add_by_parent(draft, row, place)
                elif is_about_a_point(row) or any(map(row.cells.get, levels)):
                    point = _add_by_levels(draft, row, place, levels, above.ids)
                    subject, grade = above.filled(draft, subject, grade)
                else:
                    continue  # a row's number, or a grade that heads the rows below
                draft.points[point.id] = with_details(point, row, subject, grade)
                for name in listed(row.cells.get("requires", "")):
                    draft.required.setdefault((point.id, name), place)
    return draft


@dataclass
class _Above:
    """What a blank cell stands for in a table by level."""

    ids: list[str | None]
    subject: str | None = None
    grade: AgeRange | None = None

    def filled(self, draft: Draft, subject: str | None, grade: AgeRange | None) -> tuple[str | None, AgeRange | None]:
        """A blank is as above, unless the row's own headings have a value to hand down."""
        path = [draft.points[point_id] for point_id in self.ids if point_id]
        # A subject is often written only in a chapter's first row, so it is that chapter's too.
        if not path[0].subject:
            draft.points[path[0].id] = replace(path[0], subject=self.subject)
            subject = subject or (self.subject if len(path) == 1 else None)
        return subject, grade or (None if any(point.ages for point in path[:-1]) else self.grade)


def _language(table: Table) -> str | None:
    """English headings are used in every country, so under them the names tell the school system."""
    if not has_english_grade(table.columns):
        return None
    names = ("name", *level_columns(table.columns))
    return analyse("\n".join(row.cells.get(name, "") for row in table.rows[:200] for name in names)).language


def _add_by_parent(draft: Draft, row: Row, place: Where) -> Point:
    point_id, name = row.cells.get("id"), row.cells.get("name", "")
    if not point_id:
        raise InvalidError("the id is empty.")
    draft.add(point := Point(point_id, row.cells.get("parent_id") or None, name), place)
    if not name:
        raise InvalidError("the name is empty.")
    return point


def _add_by_levels(draft: Draft, row: Row, place: Where, levels: list[str], above: list[str | None]) -> Point:
    """A blank or merged cell means "as above", until a wider column names something new. `above` keeps that."""
    names = [row.cells.get(level, "") for level in levels]
    if not any(names):
        raise InvalidError(f"{', '.join(levels)} are all empty.")
    deepest = max(depth for depth, name in enumerate(names) if name)
    parent = None
    for depth, name in enumerate(names[: deepest + 1]):
        if name:
            if depth < deepest:
                found = draft.heading(parent, name, place)
            else:
                found = draft.under(parent, name, place, row.cells.get("id") or None)
            if found != above[depth]:
                above[depth:] = [found] + [None] * (len(levels) - depth - 1)
        parent = above[depth] or parent
    assert parent is not None
    return draft.points[parent]


def from_outline(text: str, most_points: int) -> Draft:
    """Each line is a point, under the nearest line above that is less indented or a higher Markdown heading."""
    draft = Draft()
    above: list[tuple[float, str]] = []
    for number, line in enumerate(text.splitlines(), 1):
        found = _OUTLINE_LINE.fullmatch(line.expandtabs(4).replace("\u3000", "  "))
        assert found is not None
        if found[3].startswith("```") or not (names := listed(" ".join(_MARKS.sub("", tidy(found[3])).split()))):
            continue
        depth: float = len(found[2]) - 10 if found[2] else len(found[1])
        if numbered := _SUBNUMBER.match(names[0]):
            depth += numbered[1].count(".") / 100  # 1.2 is under 1, though it is not indented
        while above and above[-1][0] >= depth:
            above.pop()
        point_id = draft.under(above[-1][1] if above else None, names[0], Where(number, unit="Line"))
        point = draft.points[point_id]
        draft.points[point_id] = replace(point, aliases=listed("|".join((*point.aliases, *names[1:]))))
        above.append((depth, point_id))
        if len(draft.points) > most_points:
            raise TooLargeError(f"The outline has too many lines: the limit is {most_points:,}. Split it into parts.")
    return draft
