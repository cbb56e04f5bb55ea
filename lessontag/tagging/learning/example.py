"""What people have said of one text."""

from dataclasses import dataclass

from lessontag.ages import AgeRange
from lessontag.tagging.records import Record


@dataclass(frozen=True, slots=True)
class Taught:
    record: Record
    """With the labels that were confirmed. Its points are CURRICULUM:ID references."""
    wrong_subjects: tuple[str, ...] = ()
    wrong_ages: tuple[AgeRange, ...] = ()
    wrong_points: tuple[str, ...] = ()
    at: float = 0
    """When it was last labelled."""

    @property
    def has_subject(self) -> bool:
        return bool(self.record.subject or self.wrong_subjects)

    @property
    def has_age(self) -> bool:
        return bool(self.record.ages or self.record.audience or self.wrong_ages)

    def allows_subject(self, subject: str) -> bool:
        return subject == self.record.subject if self.record.subject else subject not in self.wrong_subjects

    @property
    def curricula(self) -> set[str]:
        return {reference.partition(":")[0] for reference in (*(self.record.points or ()), *self.wrong_points)}
