"""The methods of three published papers, selectable beside the default. Importing this loads none of them."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Literal, Protocol

from lessontag.errors import InvalidError

if TYPE_CHECKING:
    from lessontag.curriculum.shelf import Shelf
    from lessontag.curriculum.tree import Curriculum
    from lessontag.language.analysis import Analysis
    from lessontag.tagging.labels import AgeLabel, PointLabel, SubjectLabel
    from lessontag.tagging.methods.storing import Stored
    from lessontag.tagging.records import Record

Facet = Literal["subject", "age", "points"]

# Each method's facet, and the module that has its `train` and `restore`.
_TABLE: dict[str, tuple[Facet, str]] = {
    "knn": ("subject", "knn"),
    "knn-printed": ("subject", "knn"),
    "knn-plain": ("subject", "knn"),
    "mahalanobis": ("age", "mahalanobis"),
    "perceptron": ("age", "perceptron"),
    "svm": ("points", "svm"),
}
METHODS = {name: facet for name, (facet, _) in _TABLE.items()}


class Method(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def facet(self) -> Facet: ...

    def label(self, analysis: Analysis, shelf: Shelf) -> SubjectLabel | AgeLabel | tuple[PointLabel, ...]: ...

    def stored(self) -> Stored: ...


def train_method(name: str, records: Sequence[Record], curriculum: Curriculum | None) -> Method:
    """Records that lack the method's label, or weigh 0, are ignored. The same records give the same method."""
    method: Method = _module(name).train(name, [record for record in records if record.weight > 0], curriculum)
    return method


def save_method(method: Method, path: Path) -> None:
    from lessontag.tagging.methods.storing import write

    write(method.name, method.stored(), path)


def load_method(path: Path) -> Method:
    from lessontag.tagging.methods.storing import read

    name, stored = read(path)
    method: Method = _module(name).restore(name, stored)
    return method


def _module(name: str) -> ModuleType:
    if name not in _TABLE:
        raise InvalidError(f"There is no method called '{name}'. Choose from {', '.join(_TABLE)}.")
    return import_module(f"{__name__}.{_TABLE[name][1]}")
