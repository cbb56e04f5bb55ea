"""The curricula that one school has: its own and the built-in ones."""

from collections.abc import Iterable

from lessontag.curriculum.national import built_in, built_in_names, language_of
from lessontag.curriculum.subjects import SUBJECTS
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError


class Shelf:
    def __init__(self, own: Iterable[Curriculum] = (), switched_off: Iterable[str] = ()) -> None:
        self.own = {curriculum.name: curriculum for curriculum in own}
        self.switched_off = frozenset(switched_off)

    def names(self) -> list[str]:
        return [*self.own, *(name for name in built_in_names() if name not in self.own)]

    def subjects(self) -> list[str]:
        added = {subject for curriculum in self.own.values() for subject in curriculum.subjects}
        return [*SUBJECTS, *sorted(added.difference(SUBJECTS))]

    def get(self, name: str) -> Curriculum:
        if name in self.own:
            return self.own[name]
        if name in built_in_names():
            return built_in(name)
        raise InvalidError(f"There is no curriculum called '{name}'. `lessontag curriculum list` names them.")

    def in_use(self, language: str) -> list[Curriculum]:
        """The curricula that may give points to a text in this language."""
        names = [*self.own, *(n for n in built_in_names() if language_of(n) == language and n not in self.own)]
        return [self.get(name) for name in names if name not in self.switched_off]

    def point(self, reference: str) -> tuple[Curriculum, Point]:
        """Look up `CURRICULUM:ID`."""
        name, colon, point_id = reference.partition(":")
        if not colon:
            raise InvalidError(f"'{reference}' does not name a point: write CURRICULUM:ID.")
        curriculum = self.get(name)
        if point_id not in curriculum.by_id:
            raise InvalidError(f"The curriculum '{name}' has no point '{point_id}'.")
        return curriculum, curriculum.by_id[point_id]
