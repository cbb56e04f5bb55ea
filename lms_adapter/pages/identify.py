"""Pasting a question or an exam paper. The text comes only in a POST's body, and is neither stored nor logged."""

from typing import Any

from apiflask import APIBlueprint
from flask import render_template, request

from lessontag.catalogue.graph.identifying import MOST_CHARACTERS, identify, similar_questions
from lms_adapter.signin import actor
from lms_adapter.state import catalogue, shelf, tagger

blueprint = APIBlueprint("identify", __name__, url_prefix="/identify", enable_openapi=False)

_SIMILAR, _SIMILAR_TO_EACH = 6, 3


@blueprint.get("")
def show(**result: Any) -> str:
    return render_template("identify.html", shelf=shelf(), limit=MOST_CHARACTERS, **result)


@blueprint.post("")
def label() -> str:
    """Answered in place: a redirect would need the text to be kept somewhere."""
    form = request.form
    split = {"paper": True, "question": False}.get(form.get("kind", ""))
    text, curriculum = form.get("text", ""), form.get("curriculum") or None
    return show(found=identify(catalogue(), actor(), tagger(), text, curriculum, _SIMILAR, split))


@blueprint.post("/similar")
def similar() -> str:
    text, points = request.form.get("text", ""), request.form.getlist("point")
    found = similar_questions(catalogue(), actor(), text, points, _SIMILAR_TO_EACH)
    return render_template("identify_similar.html", found=found)
