"""What a reader gives for a file that holds many resources: a course, an archive or a question bank."""

from dataclasses import dataclass
from pathlib import Path

from lessontag.errors import UnreadableError
from lessontag.reading.document import Document

# For one upload, with all the packages inside it.
MOST_MEMBERS, MOST_UNPACKED_BYTES, DEEPEST = 50_000, 10 << 30, 4
LONGEST_DESCRIPTION = 5000


@dataclass(frozen=True)
class Member:
    """It has a `document`, or a `file` that is read by itself later, or an `error`."""

    name: str
    """The same in the package's next version. A question that has no id of its own leaves it empty."""
    title: str | None = None
    document: Document | None = None
    file: Path | None = None
    filename: str | None = None
    error: str | None = None
    is_question: bool = False
    description: str | None = None
    section: str | None = None
    """The headings, categories or folders above it, joined by " > "."""


@dataclass(frozen=True)
class Package:
    members: tuple[Member, ...]
    title: str | None = None
    description: str | None = None
    notice: str | None = None
    has_personal_data: bool = False
    """Whether a file of its kind can hold students' names, work or grades, which are never read."""

    @property
    def outline(self) -> Document:
        """What the package itself is found by."""
        headings = (line for member in self.members for line in (member.section, member.title or member.filename))
        lines = dict.fromkeys(filter(None, (self.title, self.description, *headings)))
        return Document.of("\n".join(lines)[:100_000], notice=self.notice)


@dataclass(frozen=True)
class Room:
    """What a package may still take of its upload's limits."""

    members: int = MOST_MEMBERS
    bytes: int = MOST_UNPACKED_BYTES
    depth: int = DEEPEST

    def check(self, members: int = 0, size: int = 0) -> None:
        if self.depth < 1:
            raise UnreadableError(f"The package is too deeply nested: the limit is {DEEPEST} packages in one another.")
        if members > self.members:
            raise UnreadableError(f"The package has too many members: the limit is {MOST_MEMBERS:,} in one upload.")
        if size > self.bytes:
            raise UnreadableError(f"The package is too large: the limit is {MOST_UNPACKED_BYTES >> 30} GB unpacked.")
