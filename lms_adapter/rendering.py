"""What every template can use: translations, the product's values in words, and a note left by the last request."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, unquote

from apiflask import APIFlask
from babel.dates import format_date, format_timedelta
from babel.numbers import format_decimal, format_percent
from flask import Response, after_this_request, g, request

from lessontag.ages import AgeRange
from lessontag.curriculum.national import built_in_names
from lessontag.language.snippets import Snippet
from lessontag.reading.document import Place
from lms_adapter.signin import cookie_scope, csrf_token
from lms_adapter.translating import LANGUAGES, gettext, language, ngettext, said, translations

_NOTE = "lessontag_note"
_MOST_PLACES = 6


def register(app: APIFlask) -> None:
    environment: Any = app.jinja_env
    environment.add_extension("jinja2.ext.i18n")
    environment.install_gettext_callables(gettext, ngettext, newstyle=True)
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.globals.update(language=language, languages=LANGUAGES, csrf_token=csrf_token, take_note=_take_note)
    environment.globals["actor"] = lambda: g.get("actor")
    for each in (said, named, ages, number, percent, ago, places, curriculum_name, stretches):
        environment.filters[each.__name__] = each


def tell(note: str) -> None:
    """Show this on the page that the browser is sent to next."""

    @after_this_request
    def leave(response: Response) -> Response:
        response.set_cookie(_NOTE, quote(note[:400]), max_age=30, **cookie_scope())
        return response


def named(value: str | None, kind: str) -> str:
    """An id in words, such as a `subject`, `stage`, `language`, `kind`, `status` or `role`."""
    row = translations().get(f"{kind}:{value}")
    return row["name" if language() == "en" else language()] if row else (value or "").capitalize()


def ages(span: AgeRange) -> str:
    if span.max is None:
        return gettext("Age %(age)s+") % {"age": span.min}
    years = str(span.min) if span.min == span.max else f"{span.min}–{span.max}"
    return ngettext("Age %(years)s", "Age %(years)s", span.max) % {"years": years}


def number(value: float) -> str:
    return format_decimal(value, locale=language())


def percent(share: float) -> str:
    return format_percent(share, locale=language())


def ago(moment: datetime) -> str:
    gap = moment - datetime.now(UTC)
    if gap.days < -7:
        return format_date(moment, locale=language())
    return format_timedelta(gap, add_direction=True, locale=language())


def places(where: list[Place]) -> str:
    shown = ", ".join(place.number for place in where[:_MOST_PLACES]) + "…" * (len(where) > _MOST_PLACES)
    return f"{named(where[0].kind, 'place')} {shown}".strip() if where else ""


def curriculum_name(name: str) -> str:
    country, _, subject = name.partition("-")
    return f"{named(country, 'country')} · {named(subject, 'subject')}" if name in built_in_names() else name


def stretches(snippet: Snippet) -> Iterator[tuple[str, bool]]:
    """The snippet in pieces, each with whether it is highlighted."""
    done = 0
    for start, end in snippet.highlights:
        yield snippet.text[done:start], False
        yield snippet.text[start:end], True
        done = end
    yield snippet.text[done:], False


def _take_note() -> str:
    if note := unquote(request.cookies.get(_NOTE, "")):

        @after_this_request
        def forget(response: Response) -> Response:
            response.delete_cookie(_NOTE, **cookie_scope())
            return response

    return note
