"""What is known of a text besides its words."""

from dataclasses import dataclass
from pathlib import PurePath

from lessontag.ages import AgeRange
from lessontag.language.analysis import Analysis, analyse


@dataclass(frozen=True)
class Context:
    title: str | None = None
    filename: str | None = None
    course: str | None = None
    """The course's name."""
    course_ages: AgeRange | None = None
    curriculum: str | None = None
    """Limits knowledge points to this curriculum, whatever the subject."""
    language: str | None = None
    subject: str | None = None
    """Known already, from a person or from the whole document. Points are then looked for in this subject."""
    ages: AgeRange | None = None
    """Known already, likewise."""

    @property
    def file_stem(self) -> str | None:
        return PurePath(self.filename).stem if self.filename else None

    def analyse(self, text: str) -> Analysis:
        """The analysis that tagging expects: the title is the text's first line."""
        return analyse(f"{self.title}\n{text}" if self.title else text, self.language)
