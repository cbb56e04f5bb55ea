"""A folder of texts, each labelled by the names on the way to it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lessontag.curriculum.names import Named, read_name
from lessontag.errors import InvalidError
from lessontag.reading.document import tidy
from lessontag.tagging.labelled.rows import narrowest

_COUNTER = re.compile(r"[ _-]+\d+$|\s*[(（]\d+[)）]$")
_NAMELESS = re.compile(r"(?i)(?:[a-zа-я]|text|doc(?:ument)?|file|lesson|текст|документ|урок|文本|文档)?[\d\W_]*")


def visible_files(folder: Path) -> Iterator[Path]:
    """Not hidden ones, nor what Office, Windows and macOS leave beside documents."""
    for found in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in found.relative_to(folder).parts)
        if found.is_file() and not is_hidden and found.name.lower() not in ("thumbs.db", "desktop.ini"):
            yield found


def path_labels(folder: Path, file: Path) -> dict[str, Any]:
    """Folders decide. The file's name, and then the name of the whole folder, give what they leave open."""
    parts = [tidy(part) for part in file.relative_to(folder).parts[:-1]]
    if bare := next((part for part in parts if re.fullmatch(r"\d\d?[-–]\d\d?", part)), None):
        raise InvalidError(f"the folder '{bare}' could be grades or years. Call it 'grades {bare}' or 'ages {bare}'.")
    folders, stem = list(map(read_name, parts)), _read_stem(tidy(file.stem))
    names = [*folders, stem, read_name(tidy(folder.resolve().name))]
    subject = next((name.subject for name in names if name.subject), None)
    ages = narrowest([name.ages for name in folders if name.ages]) or next((n.ages for n in names if n.ages), None)
    # In physics/History, the second is a chapter.
    path = [part if n.subject not in (None, subject) else n.rest for part, n in zip(parts, folders, strict=True)]
    point = " > ".join(filter(None, path)) or stem.rest
    return {
        "subject": subject,
        "age_min": ages and ages.min,
        "age_max": ages and ages.max,
        "audience": next((name.audience for name in names if name.audience), None),
        "points": point or None,
    }


def _read_stem(stem: str) -> Named:
    if (name := read_name(stem)).rest == stem:
        name = read_name(_COUNTER.sub("", stem))
    return Named(name.subject, name.ages, name.audience, "" if _NAMELESS.fullmatch(name.rest) else name.rest)
