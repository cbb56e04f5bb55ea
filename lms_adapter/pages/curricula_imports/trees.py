"""Importing a curriculum."""

from io import BytesIO

from apiflask import APIBlueprint
from flask import Response, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from lessontag.catalogue.curricula import OutdatedPreviewError, carriers_of_retired, preview_curriculum, save_curriculum
from lessontag.curriculum.changes import KINDS
from lessontag.curriculum.importing import MOST_POINTS, read_curriculum
from lessontag.curriculum.template import curriculum_template
from lessontag.curriculum.tree import Curriculum
from lessontag.errors import InvalidError
from lessontag.reading.faults import FaultyRowsError
from lms_adapter.pages.curricula_imports.sending import go_to, limit_mb, sent_file
from lms_adapter.rendering import tell
from lms_adapter.signin import require_admin
from lms_adapter.state import catalogue
from lms_adapter.translating import gettext, language

blueprint = APIBlueprint("importing", __name__, url_prefix="/import", enable_openapi=False)
blueprint.before_request(require_admin)


@blueprint.get("")
def choose() -> str:
    with catalogue().database.reading() as connection:
        names = list(catalogue().shelf(connection).own)
    return render_template("curricula_import.html", names=names, limit_mb=limit_mb(), most=MOST_POINTS)


@blueprint.get("/template")
def template() -> Response:
    return send_file(BytesIO(curriculum_template(language())), as_attachment=True, download_name="curriculum.xlsx")


@blueprint.post("")
def preview() -> ResponseReturnValue:
    """With the fingerprint of a preview that still holds, it imports."""
    data, filename = sent_file()
    if not (name := request.form["name"].strip()):
        raise InvalidError("Give the curriculum a name.")
    try:
        read = read_curriculum(data, name, request.form.get("encoding") or None, filename)
    except FaultyRowsError as error:
        return render_template("curricula_changes.html", faults=error.faults)
    if "previewed" not in request.form:
        return _changes(read)
    try:
        with catalogue().database.writing() as connection:
            save_curriculum(connection, read, request.form["previewed"])
    except OutdatedPreviewError as error:
        return _changes(read, str(error))
    tell(gettext("The curriculum is imported."))
    return go_to(url_for("curricula_page.read", name=name, changed=1))


def _changes(read: Curriculum, outdated: str | None = None) -> str:
    with catalogue().database.reading() as connection:
        shelf = catalogue().shelf(connection)
        update = preview_curriculum(shelf, read)
        carrying, carriers = carriers_of_retired(connection, update)
    ranked = sorted(update.changes, key=lambda change: -carriers.get(change.id, 0))
    return render_template(
        "curricula_changes.html",
        update=update,
        changes={kind: [change for change in ranked if change.kind == kind] for kind in KINDS},
        carrying=carrying,
        carriers=carriers,
        replaced=shelf.displaced_by(update.after),
        outdated=outdated,
    )
