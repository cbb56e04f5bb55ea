"""What the shipped models learn from: the open corpora, and the model-written files in `knowledge/`."""

from dataclasses import dataclass
from pathlib import Path

from lessontag.ages import AgeRange
from lessontag.curriculum.national import built_in, built_in_names, language_of
from lessontag.reading.tables import read_table
from lessontag.tagging.records import Record, read_records

_FOLDER = Path(__file__).parent / "knowledge"


@dataclass(frozen=True)
class Topic:
    """A built-in knowledge point, or a row of a term list."""

    subject: str
    ages: AgeRange | None
    phrases: tuple[str, ...]


def topics(language: str) -> list[Topic]:
    curricula = [built_in(name) for name in built_in_names() if language_of(name) == language]
    found = [
        Topic(point.subject or "other", point.ages, (point.name, *point.aliases, *point.terms))
        for curriculum in curricula
        for point in curriculum.points
        if curriculum.is_leaf(point)
    ]
    for path in sorted(_FOLDER.glob(f"terms/{language}*.csv")):
        for row in read_table(path.read_bytes(), ("subject", "age_min", "age_max", "terms"), "utf-8"):
            youngest, oldest = row.cells["age_min"], row.cells["age_max"]
            ages = AgeRange(int(youngest), int(oldest) if oldest else None) if youngest else None
            found.append(Topic(row.cells["subject"], ages, tuple(row.cells["terms"].split("|"))))
    return found


def passages(language: str) -> list[Record]:
    return [record for path in sorted(_FOLDER.glob(f"passages/{language}-*.jsonl")) for record in read_records(path)]


def check_texts(language: str) -> list[Record]:
    """Model-written texts that no model trains on. A model that a school's corrections made must do as well on them."""
    return read_records(_FOLDER / f"check/{language}.jsonl")


def corpus(folder: Path, language: str) -> list[Record]:
    return [record for path in sorted(folder.glob(f"{language}-*.jsonl.gz")) for record in read_records(path)]


def verdicts() -> dict[str, dict[str, bool]]:
    """By a training record's id and then CURRICULUM:ID: whether a model judged the point a topic of that text."""
    found: dict[str, dict[str, bool]] = {}
    for row in read_table((_FOLDER / "point-verdicts.csv").read_bytes(), ("record", "point", "right"), "utf-8"):
        found.setdefault(row.cells["record"], {})[row.cells["point"]] = row.cells["right"] == "1"
    return found
