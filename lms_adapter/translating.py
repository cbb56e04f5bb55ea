"""The pages' languages. Their words are in `pages/translations/*.csv`, where `|` parts the forms of a plural."""

import csv
import re
from functools import cache
from pathlib import Path

from babel import Locale
from flask import has_request_context, request

LANGUAGES = {"en": "English", "ru": "Русский", "zh": "中文"}
COOKIE = "lessontag_language"

_FOLDER = Path(__file__).parent / "pages/translations"
_FORMS = ("one", "few", "many")
_PLACEHOLDER = re.compile(r"%\\\((\w+)\\\)s")
_SENTENCE = re.compile(r"(?<=\.) (?=[A-Z0-9`])")


def language() -> str:
    """The one that was chosen, or else the browser's."""
    if not has_request_context():
        return "en"
    if (chosen := request.cookies.get(COOKIE)) in LANGUAGES:
        return chosen
    accepted = (tag[:2].lower() for tag in request.accept_languages.values())
    return next((code for code in accepted if code in LANGUAGES), "en")


def gettext(english: str) -> str:
    return translations().get(english, {}).get(language()) or english


def ngettext(singular: str, plural: str, count: int) -> str:
    forms = gettext(f"{singular}|{plural}").split("|")
    form = _locale(language()).plural_form(count)
    return forms[min(_FORMS.index(form), len(forms) - 1) if form in _FORMS else -1]


def said(message: str | None) -> str:
    """A message from the core, sentence by sentence. One that `messages*.csv` lack stays in English."""

    def translated(sentence: str) -> str:
        for pattern, row in _messages():
            if found := pattern.fullmatch(sentence):
                return row[language()] % found.groupdict()
        return sentence

    return message or "" if language() == "en" else " ".join(map(translated, _SENTENCE.split(message or "")))


@cache
def translations() -> dict[str, dict[str, str]]:
    return {row["en"]: row for path in sorted(_FOLDER.glob("*.csv")) for row in _rows(path)}


@cache
def _messages() -> list[tuple[re.Pattern[str], dict[str, str]]]:
    """The most particular first, since a placeholder matches anything."""
    found = (row for path in sorted(_FOLDER.glob("messages*.csv")) for row in _rows(path))
    rows = sorted(found, key=lambda row: -len(re.sub(r"%\(\w+\)s", "", row["en"])))
    return [(re.compile(_PLACEHOLDER.sub(r"(?P<\1>.{1,300}?)", re.escape(row["en"]))), row) for row in rows]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


_locale = cache(Locale)
