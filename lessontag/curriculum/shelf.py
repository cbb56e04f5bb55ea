"""The curricula that one school has: its own and the built-in ones."""

from collections.abc import Iterable

from lessontag.curriculum.national import built_in, built_in_for, built_in_names, language_of, subject_of
from lessontag.curriculum.subjects import SUBJECTS
from lessontag.curriculum.tree import Curriculum, Point
from lessontag.errors import InvalidError


class Shelf:
    def __init__(self, own: Iterable[Curriculum] = (), switched_off: Iterable[str] = ()) -> None:
        stored = list(own)
        self.own = {curriculum.name: curriculum for curriculum in stored if not curriculum.built_in}
        self.copies = {curriculum.name: curriculum for curriculum in stored if curriculum.built_in}
        """Built-in ones that the school has edited. Each stands in for its original, under the same name and ids."""
        self.switched_off = frozenset(switched_off)
        self._chosen: dict[tuple[str, str], list[Curriculum]] = {}

    def names(self) -> list[str]:
        return [*self.own, *(name for name in built_in_names() if name not in self.own)]

    def subjects(self) -> list[str]:
        added = {subject for curriculum in self.own.values() for subject in curriculum.subjects}
        return [*SUBJECTS, *sorted(added.difference(SUBJECTS))]

    def get(self, name: str) -> Curriculum:
        if name in self.own:
            return self.own[name]
        if name in built_in_names():
            return self.copies.get(name) or built_in(name)
        raise InvalidError(f"There is no curriculum called '{name}'. `lessontag curriculum list` names them.")

    def for_text(self, language: str, subject: str) -> list[Curriculum]:
        """A school's own curriculum for a subject replaces the built-in ones for it in its own language."""
        if (language, subject) not in self._chosen:
            names = [name for name in self.own if name not in self.switched_off]
            if not any(subject in self.own[name].subjects and self.own[name].language == language for name in names):
                names += [name for name in built_in_for(language, subject) if name not in self.switched_off]
            self._chosen[language, subject] = [self.get(name) for name in names]
        return self._chosen[language, subject]

    def is_replaced(self, name: str) -> bool:
        """Whether a school's own curriculum is used in this built-in one's place."""
        if name in self.own or name in self.switched_off:
            return False
        return self.get(name) not in self.for_text(language_of(name), subject_of(name))

    def displaced_by(self, curriculum: Curriculum) -> list[str]:
        """The built-in ones that would go out of use if the school had this curriculum."""
        after = Shelf((self.own | {curriculum.name: curriculum}).values(), self.switched_off)
        alike = (
            name for subject in sorted(curriculum.subjects) for name in built_in_for(curriculum.language or "", subject)
        )
        return [name for name in alike if after.is_replaced(name) and not self.is_replaced(name)]

    def point(self, reference: str) -> tuple[Curriculum, Point]:
        """Look up `CURRICULUM:ID`."""
        name, colon, point_id = reference.partition(":")
        if not colon:
            raise InvalidError(f"'{reference}' does not name a point: write CURRICULUM:ID.")
        curriculum = self.get(name)
        if point_id not in curriculum.by_id:
            raise InvalidError(f"The curriculum '{name}' has no point '{point_id}'.")
        return curriculum, curriculum.by_id[point_id]
