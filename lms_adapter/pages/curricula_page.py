"""Browsing, exporting, editing and switching curricula."""

from io import BytesIO
from typing import Any

from apiflask import APIBlueprint
from flask import redirect, render_template, request, send_file, url_for
from werkzeug import Response

from lessontag.catalogue import curricula
from lessontag.catalogue.retagging import retagging
from lessontag.curriculum.browsing import PAGE, filtered, outline_of
from lessontag.curriculum.editing import Wording, live_point, wording_of
from lessontag.curriculum.exporting import export_curriculum
from lessontag.curriculum.national import built_in_names, language_of
from lessontag.curriculum.tree import Curriculum, Point
from lms_adapter.api.models import queue_retagging
from lms_adapter.pages.curricula_imports import questions, trees
from lms_adapter.rendering import named, tell
from lms_adapter.signin import require_admin
from lms_adapter.state import catalogue
from lms_adapter.translating import gettext, language

blueprint = APIBlueprint("curricula_page", __name__, url_prefix="/curricula", enable_openapi=False)
blueprint.register_blueprint(trees.blueprint)
blueprint.register_blueprint(questions.blueprint)


@blueprint.get("")
def show() -> str:
    with catalogue().database.reading() as connection:
        shelf, progress = catalogue().shelf(connection), retagging(connection)
    countries: dict[str, dict[str, str]] = {}
    for name in sorted(built_in_names(), key=lambda name: language_of(name) != language()):
        country, _, subject = name.partition("-")
        countries.setdefault(country, {})[name] = named(subject, "subject")
    return render_template(
        "curricula.html", shelf=shelf, countries=countries, outline_of=outline_of, retagging=progress
    )


@blueprint.get("/tree/<name>")
def read(name: str) -> str:
    shown = _shown(name)
    curriculum = shown["curriculum"]
    opened = shown["outline"].opened(curriculum, curriculum.by_id.get(request.args.get("point")))
    return render_template("curricula_tree.html", opened=opened, found=_found(curriculum), **shown)


@blueprint.get("/tree/<name>/branch")
def branch(name: str) -> str:
    parent, towards = request.args.get("parent"), [request.args.get("towards", "later")]
    return _fragment("branch", _shown(name), parent, _start(), (), towards)


@blueprint.get("/tree/<name>/matches")
def matches(name: str) -> str:
    shown = _shown(name)
    return _fragment("matches", shown, _found(shown["curriculum"]) or [], _start())


@blueprint.get("/tree/<name>/export.<any(xlsx, csv, md):extension>")
def export(name: str, extension: str) -> Response:
    data = export_curriculum(_shown(name)["curriculum"], filename := f"{name}.{extension}")
    return send_file(BytesIO(data), as_attachment=True, download_name=filename)


@blueprint.get("/tree/<name>/point")
def wording(name: str) -> str:
    require_admin()
    shown = _shown(name)
    point = live_point(shown["curriculum"], request.args["id"])
    return _fragment("editor", shown, point, wording_of(point))


@blueprint.post("/tree/<name>/point")
def reword(name: str) -> str:
    require_admin()
    given = Wording(request.form["name"], request.form["aliases"], request.form["earlier"])
    with catalogue().database.writing() as connection:
        curricula.edit_point(connection, name, request.args["id"], given)
    shown = _shown(name)
    point = shown["curriculum"].by_id[request.args["id"]]
    return _fragment("row", shown, point, "path" in request.args) + _fragment("standing", shown, True)


@blueprint.post("/tree/<name>/restore")
def restore(name: str) -> Response:
    require_admin()
    with catalogue().database.writing() as connection:
        curricula.restore_built_in(connection, name)
    tell(gettext("The original is back."))
    return redirect(url_for(".read", name=name, changed=1), 303)


@blueprint.post("/switch")
def switch() -> Response:
    require_admin()
    is_on = request.form["state"] == "on"
    with catalogue().database.writing() as connection:
        for name in sorted(request.form.getlist("name")):
            curricula.switch_curriculum(connection, name, is_on)
    tell(gettext("Switched on.") if is_on else gettext("Switched off. Resources keep its points until you retag."))
    shown = request.form.get("from") or None
    return redirect(url_for(".read" if shown else ".show", name=shown, changed=1), 303)


@blueprint.post("/retag")
def retag() -> Response:
    require_admin()
    is_running = queue_retagging().is_running
    tell(
        gettext("Retagging has begun. Resources stay searchable meanwhile.")
        if is_running
        else gettext("There are no resources to retag yet.")
    )
    return redirect(url_for(".show"), 303)


def _shown(name: str) -> dict[str, Any]:
    with catalogue().database.reading() as connection:
        shelf = catalogue().shelf(connection)
    curriculum = curricula.find_curriculum(shelf, name)
    return {"shelf": shelf, "curriculum": curriculum, "outline": outline_of(curriculum), "page": PAGE}


def _found(curriculum: Curriculum) -> list[Point] | None:
    typed, age = request.args.get("q", "")[:200].strip(), request.args.get("age", type=int)
    return filtered(curriculum, typed, age) if typed or age is not None else None


def _start() -> int:
    return max(request.args.get("start", 0, int), 0)


def _fragment(macro: str, shown: dict[str, Any], *arguments: object) -> str:
    return render_template("curricula_fragment.html", macro=macro, arguments=arguments, **shown)
