"""Searching and browsing, and changing or exporting a selection of the results."""

import re
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from apiflask import APIBlueprint
from flask import redirect, render_template, request, url_for
from pydantic import TypeAdapter, ValidationError
from werkzeug import Response

from lessontag.catalogue import bulk
from lessontag.catalogue.deciding import known_subjects
from lessontag.catalogue.filters import Filters, grade_ages
from lessontag.catalogue.jobs import QUEUES
from lessontag.catalogue.labels import Choice
from lessontag.catalogue.listing import list_results
from lessontag.catalogue.search import Search
from lessontag.curriculum.grades import read_years
from lessontag.curriculum.narrowing import branches
from lessontag.curriculum.subjects import built_in_subject
from lessontag.errors import InvalidError, TooLargeError
from lessontag.language.query import typed_words
from lessontag.reading.document import tidy
from lms_adapter.api.export import attachment
from lms_adapter.api.schemas import Id, SearchQuery
from lms_adapter.problems import as_problem
from lms_adapter.rendering import number, tell
from lms_adapter.signin import actor
from lms_adapter.state import catalogue, wake
from lms_adapter.translating import gettext

blueprint = APIBlueprint("catalogue", __name__, enable_openapi=False)

_QUOTED = re.compile(r'\s*["“«„「]([^"“”«»„「」]+)["”»“」]\s*')
_IDS = TypeAdapter(set[Id])


@dataclass(frozen=True)
class Address:
    """The search's parameters, as the address holds them."""

    values: dict[str, str]
    page: str

    def to(self, page: str | None = None, /, **changes: object) -> str:
        """With some of them changed or taken away, from the first page of results."""
        values = {name: value for name, value in (self.values | {"cursor": None} | changes).items() if value}
        return f"{page or self.page}?{urlencode(values, safe=':,')}".removesuffix("?")


@blueprint.get("/")
def show() -> tuple[str, int]:
    address, found = _address(), dict[str, Any]()
    try:
        address, wanted = _search(address)
        listing = list_results(catalogue(), actor(), wanted)
        with catalogue().database.reading() as connection:
            shelf = catalogue().shelf(connection)
            subjects = known_subjects(connection, shelf)
        found = {
            "wanted": wanted,
            "listing": listing,
            "branches": branches(shelf, listing.page.facets["point"], wanted.filters.point),
            "subjects": subjects,
            "grade_ages": wanted.filters.grade and grade_ages(wanted.filters.grade),
            "named_subject": _named_subject(wanted),
        }
    except (InvalidError, ValidationError) as error:
        return render_template("catalogue.html", address=address, error=as_problem(error).detail), 422
    return render_template("catalogue.html", address=address, **found), 200


@blueprint.post("/selection")
def change() -> Response | tuple[str, int]:
    address, wanted = _search(_address())
    back, form = address.to(cursor=wanted.cursor), request.form
    ids = _IDS.validate_python(form.getlist("id"))
    try:
        if not ids and "all" not in form:
            raise InvalidError("Nothing is selected.")
        if (action := form.get("action", "")).startswith("."):
            return attachment(wanted if "all" in form else Search(filters=Filters(ids=ids)), action)
        if "all" in form:
            chosen = bulk.all_selected(catalogue(), actor(), wanted, form.get("all", 0, int))
        else:
            chosen = bulk.selected(catalogue(), actor(), wanted, ids)
        outcome = _apply(action, chosen)
    except (InvalidError, TooLargeError) as error:
        return render_template("catalogue_report.html", error=str(error), back=back), as_problem(error).status
    if outcome.refusals:
        return render_template("catalogue_report.html", outcome=outcome, back=back), 200
    tell(gettext("Resources changed: %(count)s") % {"count": number(outcome.changed)})
    return redirect(back, 303)


def _apply(action: str, ids: list[int]) -> bulk.Outcome:
    if action in ("share", "unshare"):
        return bulk.share(catalogue(), actor(), ids, action == "share")
    subject, age, added, removed = (request.form.get(n, "").strip() for n in ("subject", "age", "add", "remove"))
    confirm = Choice(subject or None, read_years(age[:100]) if age else None, (added,) if added else ())
    outcome = bulk.relabel(catalogue(), actor(), ids, confirm, Choice(points=(removed,) if removed else ()))
    for queue in QUEUES:
        wake(queue)
    return outcome


def _address() -> Address:
    values = {name: tidy(value) for name, value in request.args.items() if name in SearchQuery.model_fields}
    values["fields"] = ",".join(request.args.getlist("fields"))
    return Address({name: value for name, value in values.items() if value}, url_for("catalogue.show"))


def _search(address: Address) -> tuple[Address, Search]:
    """The page asks for what a program must opt in to. A typed grade moves to a parameter of its own."""
    if quoted := _QUOTED.fullmatch(address.values.get("q", "")):
        address = replace(address, values=address.values | {"q": quoted[1], "exact": "true"})
    is_listing = {"parent", "copies_of"} & address.values.keys()
    usual = {"collapse": not is_listing, "grade_in_q": True, "uploads_first": True}
    wanted = SearchQuery.model_validate(usual | address.values | {"explain": True}).search()
    typed = {"q": wanted.text, "grade": wanted.filters.grade, "age": wanted.filters.age}
    address = replace(address, values={name: value for name, value in (address.values | typed).items() if value})
    return _search(address) if _QUOTED.fullmatch(wanted.text) else (address, replace(wanted, most_values=None))


def _named_subject(wanted: Search) -> tuple[str, str] | None:
    """A subject among the words, which few of its lessons spell out, and the other words."""
    words = typed_words(wanted.text)
    for word in () if wanted.patterns or wanted.filters.subject else words:
        if (subject := built_in_subject(word)) and subject != "other":
            return subject, " ".join(other for other in words if other != word)
    return None
