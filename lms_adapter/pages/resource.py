"""One resource: its text with the evidence marked, its labels, and what can be done to it."""

from dataclasses import replace
from typing import Any

from apiflask import APIBlueprint
from flask import redirect, render_template, request, url_for
from pydantic import ValidationError
from werkzeug import Response

from lessontag.catalogue import resources
from lessontag.catalogue.courses import open_courses
from lessontag.catalogue.deciding import known_subjects
from lessontag.catalogue.excerpts import Excerpt, excerpt, find_mention, find_place
from lessontag.catalogue.graph.similar import similar_resources
from lessontag.catalogue.history import history
from lessontag.catalogue.questions import question_table
from lessontag.catalogue.relatives import relatives
from lessontag.catalogue.resources import Resource
from lessontag.errors import InvalidError
from lessontag.language.evidence import Marker
from lms_adapter.api.resources import wake_all
from lms_adapter.api.schemas import Change
from lms_adapter.rendering import tell
from lms_adapter.signin import actor
from lms_adapter.state import catalogue, wake
from lms_adapter.translating import gettext

blueprint = APIBlueprint("resource", __name__, url_prefix="/resources", enable_openapi=False)

ONE = f"/<int(max={2**63 - 1}):resource_id>"
_MOST_SIMILAR = 5
_MOST_TABLED = 100
_FURTHEST = 2**30


@blueprint.get(ONE)
def show(resource_id: int) -> str:
    resource = resources.get_resource(catalogue(), actor(), resource_id)
    chosen = request.args.get("label")
    phrases = _evidence(resource, chosen)
    text, is_lost = _text(resource_id, [phrase for found in phrases.values() for phrase in found] if chosen else [])
    view = _view(resource)
    is_tabled = resource.kind == "exam" and 0 < view["around"].parts.total <= _MOST_TABLED
    table = question_table(catalogue(), actor(), resource_id)[1] if is_tabled else None
    marks = {"marker": Marker(phrases), "chosen": chosen, "is_lost": is_lost}
    return render_template("resource_page.html", text=text, table=table, **marks, **view)


@blueprint.get(f"{ONE}/side")
def side(resource_id: int) -> str:
    view = _view(resources.get_resource(catalogue(), actor(), resource_id))
    return render_template("resource_side.html", **view)


@blueprint.get(f"{ONE}/similar")
def similar(resource_id: int) -> str:
    found = similar_resources(catalogue(), actor(), resource_id, _MOST_SIMILAR)
    if "copies" in request.args:  # the page lists them already
        found = [match for match in found if not match.identical]
    return render_template("resource_similar.html", found=found)


@blueprint.route(f"{ONE}/edit", methods=["GET", "POST"])
def edit(resource_id: int) -> Response | tuple[str, int]:
    resource, mistake, wrong = resources.get_resource(catalogue(), actor(), resource_id), None, set()
    if request.method == "POST":
        try:
            resources.change_details(catalogue(), actor(), resource_id, _edited())
        except ValidationError as error:
            wrong = {fault["loc"][0] for fault in error.errors()}
        except InvalidError as error:
            mistake = str(error)
        else:
            wake_all()
            return _back(resource_id, gettext("The details are saved."))
    with catalogue().database.reading() as connection:
        around = relatives(catalogue(), connection, actor(), resource_id)
        # It can move only within its own source, which an admin's need not be.
        courses = open_courses(connection, replace(actor(), source_id=around.source_id))
        choices = {"courses": courses, "curricula": list(catalogue().shelf(connection).own)}
    if not around.can_change or around.is_cut:
        return redirect(url_for(".show", resource_id=resource_id))
    page = render_template(
        "resource_edit.html", resource=resource, around=around, mistake=mistake, wrong=wrong, **choices
    )
    return page, 422 if mistake or wrong else 200


@blueprint.post(f"{ONE}/share")
def share(resource_id: int) -> Response:
    is_shared = request.form["shared"] == "true"
    resources.change_details(catalogue(), actor(), resource_id, {"shared": is_shared})
    note = gettext("All authors can see it now.") if is_shared else gettext("Only its course can see it now.")
    return _back(resource_id, note)


@blueprint.post(f"{ONE}/retry")
def again(resource_id: int) -> Response:
    wake(resources.retry(catalogue(), actor(), resource_id))
    return _back(resource_id, "")


@blueprint.post(f"{ONE}/delete")
def delete(resource_id: int) -> Response:
    resource = resources.get_resource(catalogue(), actor(), resource_id)
    resources.delete_resource(catalogue(), actor(), resource_id)
    note = gettext("Deleted: %(name)s") % {"name": resource.title}
    if resource.parent:
        return _back(resource.parent, note)
    tell(note)
    return redirect(url_for("catalogue.show"), 303)


def _back(resource_id: int, note: str) -> Response:
    tell(note)
    return redirect(url_for(".show", resource_id=resource_id), 303)


def _view(resource: Resource) -> dict[str, Any]:
    with catalogue().database.reading() as connection:
        around = relatives(catalogue(), connection, actor(), resource.id)
        subjects = known_subjects(connection, catalogue().shelf(connection))
    entries = history(catalogue(), actor(), resource.id)
    return {"resource": resource, "around": around, "subjects": subjects, "history": entries}


def _evidence(resource: Resource, chosen: str | None) -> dict[str, list[str]]:
    """That of the chosen label, or else of all that stand. Age is read from too many words to mark unasked."""
    found: list[tuple[str, str, Any]] = [("age", "age", resource.age), ("subject", "subject", resource.subject)]
    found += [("point", point.reference, point) for point in resource.points]
    phrases: dict[str, list[str]] = {"age": [], "subject": [], "point": []}
    for facet, name, label in found:
        if label and (name == chosen if chosen else label.status != "rejected" and facet != "age"):
            phrases[facet] += label.evidence
    return phrases


def _text(resource_id: int, sought: list[str]) -> tuple[Excerpt | None, bool]:
    """With whether what was sought does not occur from there on."""
    start, end, after = (_offset(name) for name in ("at", "to", "after"))
    found, is_lost = None, False
    with catalogue().database.reading() as connection:
        if "place" in request.args:
            found = find_place(connection, actor(), resource_id, [request.args["place"]])
        if found is None and sought and start is None and end is None:
            found = find_mention(connection, actor(), resource_id, sought, after or 0)
            is_lost = found is None and bool(after)
        text = excerpt(connection, actor(), resource_id, found or start or 0, end=end or None)
    return text, is_lost


def _offset(name: str) -> int | None:
    given = request.args.get(name, type=int)
    return None if given is None else min(max(given, 0), _FURTHEST)


def _edited() -> dict[str, Any]:
    """Only what was changed in the form, so that a colleague's edit to another field stays."""
    form = request.form
    given = {name: form[name] for name in Change.model_fields if name in form and form[name] != form.get(f"was_{name}")}
    checked = Change.model_validate(given).model_dump(exclude_unset=True)
    return {name: None if value == "" else value for name, value in checked.items()}
