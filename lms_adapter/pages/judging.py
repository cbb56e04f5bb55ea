"""Confirming, rejecting and changing a label, and undoing that: what the Resource and Review pages both send."""

from apiflask import APIBlueprint
from flask import jsonify, redirect, request, url_for
from werkzeug import Response

from lessontag.ages import STAGES, AgeRange, parse_range, stage_span
from lessontag.catalogue.deciding import AlreadyDecidedError, decide, undo
from lessontag.catalogue.labels import Choice
from lessontag.errors import InvalidError
from lms_adapter.api.resources import wake_all
from lms_adapter.pages.resource import ONE
from lms_adapter.rendering import tell
from lms_adapter.signin import actor, own_address
from lms_adapter.state import catalogue, wake
from lms_adapter.translating import gettext, said

blueprint = APIBlueprint("judging", __name__, url_prefix="/resources", enable_openapi=False)

_YOUNGEST_OFFERED = 3

blueprint.add_app_template_filter(parse_range, "age_range")


@blueprint.post(f"{ONE}/labels")
def judge(resource_id: int) -> Response:
    form = request.form
    facet, verdict = form["facet"], form.get("verdict")
    shown = _choice(facet, form.get("value", ""))
    if verdict == "confirm":
        confirm, reject, note = shown, Choice(), gettext("Label confirmed.")
    elif verdict == "reject":
        confirm, reject, note = Choice(), shown, gettext("Label rejected.")
    else:
        typed = f"{form['youngest']}-{form.get('oldest', '')}" if form.get("youngest") else ""
        confirm, note = _choice(facet, form.get("to") or typed), gettext("Label saved.")
        if confirm == Choice():
            raise InvalidError("Choose a label from the list first.")
        reject = shown if facet == "point" and shown != confirm else Choice()
    try:
        decision = decide(catalogue(), actor(), resource_id, confirm, reject, shown if "asked" in form else None)
    except AlreadyDecidedError as error:
        return _done(resource_id, said(str(error)), None, is_late=True)
    if decision.queue:
        wake(decision.queue)
    way_back = decision.change_id and url_for(".take_back", resource_id=resource_id, change_id=decision.change_id)
    return _done(resource_id, note, way_back or None)


@blueprint.post(f"{ONE}/undo/<int(max={2**63 - 1}):change_id>")
def take_back(resource_id: int, change_id: int) -> Response:
    undo(catalogue(), actor(), resource_id, change_id)
    wake_all()
    return _done(resource_id, gettext("Undone."), None)


@blueprint.app_template_global()
def stage_ages(language: str | None) -> dict[str, AgeRange]:
    spans = {stage: stage_span(stage, language) for stage in STAGES}
    return {
        stage: AgeRange(max(start, _YOUNGEST_OFFERED), None if stage == "adult" else stop)
        for stage, (start, stop) in spans.items()
    }


def _choice(facet: str, value: str) -> Choice:
    if not value:
        return Choice()
    if facet == "age":
        return Choice(age=parse_range(value))
    return Choice(subject=value) if facet == "subject" else Choice(points=(value,))


def _done(resource_id: int, note: str, way_back: str | None, *, is_late: bool = False) -> Response:
    if "X-CSRF-Token" in request.headers:
        return jsonify(note=note, undo=way_back, is_late=is_late)
    tell(note)
    return redirect(own_address(request.form.get("next") or url_for("resource.show", resource_id=resource_id)), 303)
