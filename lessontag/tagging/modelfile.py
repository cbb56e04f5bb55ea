"""One language's subject and age models, and their file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from lessontag.tagging.age.model import AgeModel
from lessontag.tagging.archive import load_archive, save_archive, under
from lessontag.tagging.features import Array, Counting, Vocabulary
from lessontag.tagging.subject.model import SubjectModel

SHIPPED = Path(__file__).parent / "models"
_HALF_FROM = 10_000  # the tables with a row for each feature lose nothing that matters in 16 bits


@dataclass(frozen=True)
class Models:
    vocabulary: Vocabulary
    subject: SubjectModel
    age: AgeModel
    points: Array
    """The weights that rate a built-in point."""


@cache
def shipped(language: str) -> Models:
    return load_models(SHIPPED / f"{language}.npz")


def save_models(models: Models, path: Path) -> None:
    vocabulary = models.vocabulary
    header = {"names": vocabulary.names, "phrases": vocabulary.counting.phrases, "classes": models.subject.classes}
    arrays = {"idf": vocabulary.idf, "points": models.points}
    for part in ("subject", "age"):
        arrays |= {f"{part}.{name}": v for name, v in vars(getattr(models, part)).items() if isinstance(v, np.ndarray)}
    save_archive(
        path, header, {n: a.astype(np.float16 if a.size >= _HALF_FROM else np.float32) for n, a in arrays.items()}
    )


def load_models(path: Path) -> Models:
    header, stored = load_archive(path)
    arrays = {name: array.astype(np.float32) for name, array in stored.items()}
    return Models(
        Vocabulary(header["names"], arrays["idf"], Counting(header["phrases"])),
        SubjectModel(classes=tuple(header["classes"]), **under("subject", arrays)),
        AgeModel(**under("age", arrays)),
        arrays["points"],
    )
