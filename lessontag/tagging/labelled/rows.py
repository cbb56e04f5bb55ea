"""One row of a labelled table, or one XML record, as the fields of a record."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from lessontag.ages import AgeRange
from lessontag.curriculum.grades import audience_of, read_grade, read_years
from lessontag.curriculum.names import read_name
from lessontag.curriculum.subjects import built_in_subject
from lessontag.errors import InvalidError
from lessontag.language.analysis import analyse
from lessontag.language.cues import find_cue
from lessontag.language.folding import fold
from lessontag.reading.columns import option_line
from lessontag.tagging.labelled.headings import LABELS, kind_of, plain

_BLANKS = frozenset("- -- – — / ? n/a na none null nan #n/a 无 нет".split())
_LANGUAGES = {"zh": "chinese|中文|汉语|китайский", "ru": "russian|俄语|русский", "en": "english|英语|英文|английский"}
_SAMPLE = 160

Cells = defaultdict[str, list[tuple[str, str]]]
Kinds = Callable[[str], str | None]
"""What the column under a heading holds."""


def text_id(text: str) -> str:
    """The same for the same text in any file, however it is spaced."""
    return hashlib.blake2b("".join(text.split()).encode(), digest_size=10).hexdigest()


def language_of(text: str) -> str | None:
    return analyse(text[:_SAMPLE]).language


def row_fields(pairs: Iterable[tuple[str, str]], with_labels: bool = True, kinds: Kinds = kind_of) -> dict[str, Any]:
    """From each heading with its cell. A row with neither a text nor a label gives nothing."""
    cells: Cells = defaultdict(list)
    for heading, cell in pairs:
        if cell and (kind := kinds(heading)) and not (kind in LABELS and cell.lower() in _BLANKS):
            cells[kind].append((plain(heading), cell))
    if "text" not in cells:
        if LABELS.isdisjoint(cells):
            return {}
        raise InvalidError("it has a label but no text.")
    text = "\n".join([*(cell for _, cell in cells["text"]), *(option_line(*pair) for pair in cells["option"])])
    fields: dict[str, Any] = {kind: cells[kind][0][1] for kind in ("id", "title", "source", "group") if cells[kind]}
    fields["text"] = text
    if cells["language"]:
        fields["language"] = _language(cells["language"][0][1])
    if cells["weight"]:
        fields["weight"] = cells["weight"][0][1].replace(",", ".")
    return fields | _labels(cells, text, fields.get("language")) if with_labels else fields


@lru_cache(maxsize=256)
def _language(cell: str) -> str:
    name = fold(cell)
    return next((code for code, names in _LANGUAGES.items() if re.fullmatch(rf"{code}([-_]\w+)?|{names}", name)), name)


def _labels(cells: Cells, text: str, language: str | None) -> dict[str, Any]:
    free = [read_name(cell) for _, cell in cells["label"]]
    # 初中物理 gives a stage with the subject.
    beside = [(read_name(cell), cell) for _, cell in cells["subject"]]
    subjects = {name.subject or built_in_subject(name.rest) or cell for name, cell in beside}
    if len(subjects := subjects or {name.subject for name in free if name.subject}) > 1:
        raise InvalidError(f"it has two subjects, {' and '.join(sorted(subjects))}. Keep one.")
    ages = [name.ages for name in free if name.ages] + _bounds(cells)
    audiences = [name.audience for name in free if name.audience]
    for kind in ("age", "grade", "stage", "audience"):
        for heading, cell in cells[kind]:
            if audience := _audience(cell):
                audiences.append(audience)
            elif stated := _ages(kind, heading, cell, text, language):
                ages.append(stated)
    found = narrowest(ages or [name.ages for name, _ in beside if name.subject and name.ages])
    points = [cell for _, cell in cells["point"]]
    if path := " > ".join(cell for _, cell in cells["level"]):
        # A chapter beside a point says where the point is. It is not a second point.
        points = [f"{path} > {cell}" for cell in points] or [path]
    return {
        "subject": min(subjects, default=None),
        "age_min": found and found.min,
        "age_max": found and found.max,
        "audience": audiences[0] if audiences else None,
        "points": points + [name.rest for name in free if name.rest] or None,
    }


_audience = lru_cache(maxsize=4096)(audience_of)


def _ages(kind: str, heading: str, cell: str, text: str, language: str | None) -> AgeRange | None:
    if kind == "age":
        return read_years(cell)
    if kind == "grade":
        needs_language = heading.isascii() and not language and not _stated(cell)
        return read_grade(cell, heading, language_of(text) if needs_language else language)
    if (ages := _stated(cell)) or kind == "stage":  # a Level may as well be a difficulty
        return ages
    raise InvalidError(f"'{cell}' is not an audience. Write children or adult.")


@lru_cache(maxsize=4096)
def _stated(cell: str) -> AgeRange | None:
    return cue.ages if (cue := find_cue(cell)) else None


def _bounds(cells: Cells) -> list[AgeRange]:
    youngest, oldest = (read_years(cells[end][0][1]) if cells[end] else None for end in ("age_min", "age_max"))
    if oldest and not youngest:
        raise InvalidError("age_max is given without age_min.")
    return [AgeRange(youngest.min, oldest.max if oldest else None)] if youngest else []


def narrowest(ages: Sequence[AgeRange]) -> AgeRange | None:
    """Of ranges that agree, such as a stage and a grade in it."""
    found = min(ages, key=lambda each: each.end - each.min, default=None)
    if found and (other := next((each for each in ages if not found.overlaps(each)), None)):
        raise InvalidError(f"it states two ages that do not agree, {found} and {other}. Keep one.")
    return found


def are_row_numbers(ids: Sequence[str]) -> bool:
    """Numbers from 1 with few gaps, which another file would use for other texts."""
    with suppress(ValueError):
        numbers = list(map(int, ids))
        return min(numbers) <= 1 and max(numbers) <= 2 * len(numbers)
    return False
