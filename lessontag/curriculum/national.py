"""The built-in curricula: the files in `builtin/`, named COUNTRY-SUBJECT."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from lessontag.curriculum.importing import read_curriculum
from lessontag.curriculum.subjects import SUBJECTS
from lessontag.curriculum.tree import Curriculum

_FOLDER = Path(__file__).parent / "builtin"
_LANGUAGES = {"china": "zh", "russia": "ru", "england": "en"}


@cache
def built_in_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _FOLDER.glob("*.csv")))


def language_of(name: str) -> str:
    return _LANGUAGES[name.partition("-")[0]]


def subject_of(name: str) -> str:
    """A file that is not named after a built-in subject (`china-sport`) is of the subject `other`."""
    return found if (found := name.partition("-")[2]) in SUBJECTS else "other"


def built_in_for(language: str, subject: str) -> list[str]:
    return [name for name in built_in_names() if (language_of(name), subject_of(name)) == (language, subject)]


@cache
def built_in(name: str) -> Curriculum:
    curriculum = read_curriculum((_FOLDER / f"{name}.csv").read_bytes(), name, "utf-8")
    return replace(curriculum, built_in=True)
