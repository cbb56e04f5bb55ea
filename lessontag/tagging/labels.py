"""Labels, with exactly the fields that the commands and the API show."""

from dataclasses import dataclass
from typing import Literal

from lessontag.ages import AgeRange, Audience
from lessontag.reading.document import Place

Status = Literal["applied", "suggested", "confirmed", "rejected"]
SURE = ("applied", "confirmed")


@dataclass(frozen=True)
class SubjectLabel:
    id: str
    confidence: float
    status: Status
    evidence: tuple[str, ...]


@dataclass(frozen=True)
class AgeLabel:
    min: int
    max: int | None
    audience: Audience
    confidence: float
    status: Status
    evidence: tuple[str, ...]

    @classmethod
    def of(cls, ages: AgeRange, confidence: float, status: Status, evidence: tuple[str, ...]) -> AgeLabel:
        return cls(ages.min, ages.max, ages.audience, confidence, status, evidence)

    @property
    def ages(self) -> AgeRange:
        return AgeRange(self.min, self.max)


@dataclass(frozen=True)
class PointLabel:
    id: str
    curriculum: str
    name: str
    path: tuple[str, ...]
    confidence: float
    status: Status
    evidence: tuple[str, ...]
    where: tuple[Place, ...] = ()
    """The pages, slides, sections or questions that it was found in."""

    @property
    def reference(self) -> str:
        return f"{self.curriculum}:{self.id}"


@dataclass(frozen=True)
class Labels:
    language: str | None = None
    subject: SubjectLabel | None = None
    age: AgeLabel | None = None
    points: tuple[PointLabel, ...] = ()
