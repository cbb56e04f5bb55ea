"""A version of the models: the shipped ones, or what a school's training made of them."""

import json
import zlib
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lessontag.errors import UnavailableError
from lessontag.tagging.modelfile import SHIPPED, Models, load_models, save_models, shipped

if TYPE_CHECKING:
    from lessontag.tagging.methods import Method
    from lessontag.tagging.points.model import PointModel

_CONTENTS = "contents.json"


class Version:
    """What a school has not taught comes from the shipped models. A stored part is read when it is first needed."""

    def __init__(
        self,
        languages: dict[str, Models] | None = None,
        curricula: dict[str, PointModel] | None = None,
        method: Method | None = None,
    ) -> None:
        self._languages, self._curricula, self.method = languages or {}, curricula or {}, method
        self._folder, self.number = SHIPPED, 0
        self._stored: dict[str, Any] = {"languages": [], "curricula": []}

    @classmethod
    def open(cls, folder: Path, number: int) -> Version:
        version = cls()
        try:
            version._stored = json.loads((folder / _CONTENTS).read_bytes())
        except OSError, ValueError:
            raise UnavailableError(
                f"The files of model {number} in {folder} are missing or damaged. Every part needs the same home. "
                "`lessontag models use 0` sets it aside."
            ) from None
        version._folder, version.number = folder, number
        if version._stored["method"]:
            from lessontag.tagging.methods import load_method

            version.method = load_method(folder / "method.npz")
        return version

    @cached_property
    def name(self) -> str:
        """As a label records it."""
        if self.number:
            return f"school-{self.number}"
        return f"shipped-{zlib.crc32(b''.join(path.read_bytes() for path in sorted(SHIPPED.iterdir()))):08x}"

    def language(self, code: str) -> Models:
        if code not in self._languages and code in self._stored["languages"]:
            self._languages[code] = load_models(self._folder / f"{code}.npz")
        return self._languages.get(code) or shipped(code)

    def load_all(self) -> None:
        for code in self._stored["languages"]:
            self.language(code)
        for name in self._stored["curricula"]:
            self.points(name)

    def has_method(self, name: str | None, curriculum: str | None) -> bool:
        method = self.method
        return bool(
            method
            and method.name == name
            and (not curriculum or getattr(method, "curriculum", curriculum) == curriculum)
        )

    def has_taught(self, curriculum: str) -> bool:
        return curriculum in self._curricula or curriculum in self._stored["curricula"]

    def points(self, curriculum: str) -> PointModel:
        from lessontag.tagging.points.model import PointModel, load_point_model

        if curriculum not in self._curricula and self.has_taught(curriculum):
            self._curricula[curriculum] = load_point_model(
                self._folder / f"points-{self._stored['curricula'].index(curriculum)}.npz"
            )
        return self._curricula.get(curriculum) or PointModel.untaught()

    def save(self, folder: Path) -> None:
        """For a version that has just been trained."""
        from lessontag.tagging.methods import save_method
        from lessontag.tagging.points.model import save_point_model

        for code, models in self._languages.items():
            save_models(models, folder / f"{code}.npz")
        for place, model in enumerate(self._curricula.values()):
            save_point_model(model, folder / f"points-{place}.npz")
        if self.method:
            save_method(self.method, folder / "method.npz")
        contents = {"languages": [*self._languages], "curricula": [*self._curricula], "method": bool(self.method)}
        (folder / _CONTENTS).write_text(json.dumps(contents))
