"""A curriculum as a file that imports again."""

from collections.abc import Iterator
from pathlib import PurePath

from lessontag.curriculum.tree import Curriculum
from lessontag.errors import InvalidError
from lessontag.reading.sheets import SHEETS, write_sheet

_HEADER = ("id", "parent_id", "name", "aliases", "terms", "subject", "age_min", "age_max", "requires")
_EXTENSIONS = (*SHEETS, ".txt", ".md")


def export_curriculum(curriculum: Curriculum, filename: str) -> bytes:
    """In the format that the name's extension asks for. Retired points are left out."""
    extension = PurePath(filename).suffix.lower()
    if extension not in _EXTENSIONS:
        raise InvalidError(f"A curriculum is exported as {', '.join(_EXTENSIONS)}; '{filename}' is none of them.")
    return write_sheet(_rows(curriculum), extension) if extension in SHEETS else _outline(curriculum)


def _rows(curriculum: Curriculum) -> Iterator[tuple[object, ...]]:
    yield _HEADER
    for p in curriculum.walk():
        ages = (p.ages.min, p.ages.max) if p.ages else (None, None)
        yield p.id, p.parent_id, p.name, "|".join(p.aliases), "|".join(p.terms), p.subject, *ages, "|".join(p.requires)


def _outline(curriculum: Curriculum) -> bytes:
    lines = (f"{'  ' * len(curriculum.path(p))}- {' | '.join((p.name, *p.aliases))}\n" for p in curriculum.walk())
    return "".join(lines).encode()
