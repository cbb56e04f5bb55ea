"""What a reader gives."""

import re
import unicodedata
from dataclasses import dataclass

MOST_CHARACTERS = 10_000_000

# Postgres stores neither NUL nor half a surrogate pair, and no control character is text.
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\u2028\u2029]")


@dataclass(frozen=True)
class Passage:
    text: str
    page: int | None = None


@dataclass(frozen=True)
class Document:
    passages: tuple[Passage, ...]
    notice: str | None = None
    """What a person should know about a file that was read only in part."""

    @property
    def text(self) -> str:
        return "\n\n".join(passage.text for passage in self.passages)


def tidy(text: str) -> str:
    """Text as it is stored: composed, with plain line breaks and no control characters."""
    return unicodedata.normalize("NFC", _CONTROL.sub(_control, _LINE_BREAK.sub("\n", text))).strip()


def _control(found: re.Match[str]) -> str:
    # A NUL stands between words, where the other marks stand inside them.
    return " " if found[0] == "\x00" else ""
