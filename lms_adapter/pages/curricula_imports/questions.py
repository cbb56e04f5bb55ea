"""Importing a table of labelled questions, and training on it."""

from apiflask import APIBlueprint
from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter

from lessontag.catalogue.confirmed import take_examples
from lessontag.catalogue.courses import open_courses
from lessontag.catalogue.curricula import OutdatedPreviewError
from lessontag.catalogue.labelled_tables import preview_teaching
from lessontag.catalogue.versions import get_version
from lessontag.reading.faults import FaultyRowsError
from lessontag.tagging.labelled.mapping import MOST_ROWS, read_mapped
from lessontag.tagging.labelled.rows import language_of
from lms_adapter.api.models import queue_training
from lms_adapter.pages.curricula_imports.sending import go_to, limit_mb, sent_file
from lms_adapter.rendering import number, tell
from lms_adapter.signin import actor, require_admin
from lms_adapter.state import catalogue
from lms_adapter.translating import gettext

blueprint = APIBlueprint("questions", __name__, url_prefix="/questions", enable_openapi=False)
blueprint.before_request(require_admin)

_MEANT = TypeAdapter(tuple[str, str])


@blueprint.get("")
def choose() -> str:
    with catalogue().database.reading() as connection:
        names = catalogue().shelf(connection).names()
    return render_template("curricula_questions.html", names=names, limit_mb=limit_mb(), most=MOST_ROWS)


@blueprint.post("")
def preview() -> ResponseReturnValue:
    """With the fingerprint of a preview that still holds, it imports."""
    (data, _), form = sent_file(), request.form
    chosen = {name.removeprefix("column-"): kind for name, kind in form.items() if name.startswith("column-")}
    mapped = read_mapped(data, chosen, form.get("headings_in", type=int), form.get("encoding") or None)
    curriculum = form.get("curriculum") or None
    meant = dict(map(_MEANT.validate_json, filter(None, form.getlist("meant"))))
    with catalogue().database.reading() as connection:
        teaching = preview_teaching(connection, catalogue().shelf(connection), mapped.records, curriculum, meant)
        courses = open_courses(connection, actor())
    if form.get("previewed") != teaching.fingerprint:
        outdated = str(OutdatedPreviewError()) if "previewed" in form else None
        shown = {"mapped": mapped, "teaching": teaching, "meant": meant, "courses": courses, "language_of": language_of}
        return render_template("curricula_teaching.html", outdated=outdated, **shown)
    if mapped.faults and "without_faulty" not in form:
        raise FaultyRowsError(mapped.faults)
    entering, _, course = form.get("entering", "").partition(":")
    taken = take_examples(catalogue(), teaching.records, actor() if entering else None, course or None)
    tell(gettext("Questions imported: %(count)s.") % {"count": number(taken.examples)})
    return go_to(url_for(".training", version=queue_training(None, curriculum)))


@blueprint.get("/<int:version>")
def training(version: int) -> str:
    with catalogue().database.reading() as connection:
        return render_template("curricula_training.html", version=get_version(connection, version))
