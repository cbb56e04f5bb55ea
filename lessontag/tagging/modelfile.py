"""One language's models as a file of arrays and JSON. Never a pickle, so no library upgrade can break it."""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lessontag.errors import UnavailableError
from lessontag.tagging.age.model import AgeModel
from lessontag.tagging.features import Array, Counting, Vocabulary
from lessontag.tagging.subject.model import SubjectModel

FORMAT = 1
SHIPPED = Path(__file__).parent / "models"
_HALF_FROM = 10_000  # the tables with a row for each feature lose nothing that matters in 16 bits


@dataclass(frozen=True)
class Models:
    vocabulary: Vocabulary
    subject: SubjectModel
    age: AgeModel
    points: Array
    """The weights that rate a built-in point."""


def save_models(models: Models, path: Path) -> None:
    """The same models give the same bytes."""
    vocabulary = models.vocabulary
    header = {"format": FORMAT, "names": vocabulary.names, "phrases": vocabulary.counting.phrases}
    arrays = {"idf": vocabulary.idf, "points": models.points}
    for part in ("subject", "age"):
        arrays |= {f"{part}.{name}": array for name, array in vars(getattr(models, part)).items()}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(_member("header.json"), json.dumps(header, ensure_ascii=False))
        for name, array in arrays.items():
            with archive.open(_member(f"{name}.npy"), "w") as member:
                np.save(
                    member,
                    np.ascontiguousarray(array, np.float16 if array.size >= _HALF_FROM else np.float32),
                )


def load_models(path: Path) -> Models:
    with np.load(path, allow_pickle=False) as archive:
        header = json.loads(archive["header.json"])
        if header["format"] > FORMAT:
            raise UnavailableError(f"The model {path.name} was made by a newer release of Lessontag.")

        def arrays(prefix: str) -> dict[str, Array]:
            names = (name for name in archive.files if name.startswith(prefix))
            return {name.removeprefix(prefix): archive[name].astype(np.float32) for name in names}

        vocabulary = Vocabulary(header["names"], archive["idf"].astype(np.float32), Counting(header["phrases"]))
        return Models(vocabulary, SubjectModel(**arrays("subject.")), AgeModel(**arrays("age.")), archive["points"])


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)  # dated 1980, not now
    member.compress_type = zipfile.ZIP_DEFLATED
    return member
