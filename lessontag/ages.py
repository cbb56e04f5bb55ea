"""Age ranges in years, and the school stages derived from them."""

import re
from dataclasses import dataclass
from typing import Literal

from lessontag.errors import InvalidError

ADULT = 18
OLDEST = 120

Audience = Literal["children", "adult"]

STAGES = ("preschool", "primary", "lower-secondary", "upper-secondary", "adult")

# The age at which each stage starts in the school system that goes with a language.
STAGE_STARTS = {
    "zh": (0, 6, 12, 15, ADULT),
    "ru": (0, 7, 11, 16, ADULT),
    "en": (0, 5, 11, 14, ADULT),
}
OTHER_STAGE_STARTS = (0, 6, 12, 15, ADULT)


@dataclass(frozen=True)
class AgeRange:
    """Whole years, both ends included. No `max` means "and older"."""

    min: int
    max: int | None

    def __post_init__(self) -> None:
        if not 0 <= self.min <= (self.min if self.max is None else self.max) <= OLDEST:
            raise InvalidError(f"{self} is not an age range: give years from 0 to {OLDEST}, youngest first.")

    def __str__(self) -> str:
        return f"{self.min}+" if self.max is None else f"{self.min}-{self.max}"

    @property
    def end(self) -> int:
        """Where the range counts as ending when a middle or a width is needed."""
        return max(self.min, ADULT) + 2 if self.max is None else self.max

    @property
    def middle(self) -> float:
        return (self.min + self.end) / 2

    @property
    def audience(self) -> Audience:
        return "adult" if self.middle >= ADULT else "children"

    def overlaps(self, other: AgeRange) -> bool:
        return (self.max is None or other.min <= self.max) and (other.max is None or self.min <= other.max)

    def stages(self, language: str | None) -> list[str]:
        """The stages that the range enters. School years share their ends, so touching is not entering."""
        end = OLDEST + 1 if self.max is None else max(self.max, self.min + 1)
        spans = ((stage, *stage_span(stage, language)) for stage in STAGES)
        return [stage for stage, start, stop in spans if self.min < stop and end > start]


def stage_span(stage: str, language: str | None) -> tuple[int, int]:
    """The age at which a stage starts, and the age at which the next one does."""
    starts = (*STAGE_STARTS.get(language or "", OTHER_STAGE_STARTS), OLDEST + 1)
    index = STAGES.index(stage)
    return starts[index], starts[index + 1]


def parse_range(text: str) -> AgeRange:
    """Read `9`, `7-11` or `18+`."""
    found = re.fullmatch(r"\s*(\d{1,3})\s*(?:[-–—~]\s*(\d{1,3})|([-+]))?\s*", text)
    if not found:
        raise InvalidError(f"'{text}' is not an age: write a number (9) or a range (7-11, 18+).")
    first, last, is_open = found.groups()
    return AgeRange(int(first), None if is_open else int(last or first))
