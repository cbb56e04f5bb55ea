"""What a reader gives."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

MOST_CHARACTERS = 10_000_000

# Postgres stores neither NUL nor half a surrogate pair, and no control character is text.
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\u2028\u2029]")
_BETWEEN = "\n\n"
_LONGEST_HEADING, _MOST_NAMED = 80, 6


@dataclass(frozen=True)
class Place:
    kind: Literal["page", "slide", "question", "section", "passage"]
    number: str
    """As the document writes it. A section goes by its heading."""

    @classmethod
    def section(cls, heading: str) -> Place:
        return cls("section", " ".join(tidy(heading).split())[:_LONGEST_HEADING])


@dataclass(frozen=True)
class Passage:
    text: str
    place: Place | None = None


@dataclass(frozen=True)
class Document:
    passages: tuple[Passage, ...]
    notice: str | None = None
    """What a person should know about a file that was read only in part."""
    scans: bool = False
    """Whether some of it was left out that OCR would read."""

    @property
    def text(self) -> str:
        return _BETWEEN.join(passage.text for passage in self.passages)

    @property
    def places(self) -> list[tuple[int, str, str]] | None:
        """Where in `text` each place starts, with its kind and number: all that `of` needs besides the text."""
        found, start = [], 0
        for passage in self.passages:
            if passage.place:
                found.append((start, passage.place.kind, passage.place.number))
            start += len(passage.text) + len(_BETWEEN)
        return [*found] or None

    @classmethod
    def of(
        cls, text: str, places: Sequence[Sequence[Any]] | None = None, notice: str | None = None, scans: bool = False
    ) -> Document:
        if not places:
            return cls((Passage(text),), notice, scans)
        starts = [(start, Place(kind, number)) for start, kind, number in places]
        marks: list[tuple[int, Place | None]] = [(0, None), *starts] if starts[0][0] else [*starts]
        ends = [*(start - len(_BETWEEN) for start, _ in marks[1:]), len(text)]
        passages = (Passage(text[at:end], place) for (at, place), end in zip(marks, ends, strict=True))
        return cls(tuple(passages), notice, scans)


def in_words(places: Sequence[Place]) -> str:
    """Such as "pages 3, 4". A document's places are all of one kind."""
    numbers = [f"“{place.number}”" if place.kind == "section" else place.number for place in places[:_MOST_NAMED]]
    more = f" and {len(places) - _MOST_NAMED} more" * (len(places) > _MOST_NAMED)
    return f"{places[0].kind}{'s' * (len(places) > 1)} {', '.join(numbers)}{more}" if places else ""


def tidy(text: str) -> str:
    """Text as it is stored: composed, with plain line breaks and no control characters."""
    return unicodedata.normalize("NFC", _CONTROL.sub(_control, _LINE_BREAK.sub("\n", text))).strip()


def _control(found: re.Match[str]) -> str:
    # A NUL stands between words, where the other marks stand inside them.
    return " " if found[0] == "\x00" else ""
