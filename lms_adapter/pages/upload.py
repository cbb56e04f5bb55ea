"""Dropping files, and watching each get its labels."""

from apiflask import APIBlueprint
from flask import render_template, request

from lessontag.catalogue import resources
from lessontag.catalogue.courses import open_courses
from lessontag.catalogue.progress import earlier_version, member_progress
from lms_adapter.signin import actor
from lms_adapter.state import catalogue, wake

blueprint = APIBlueprint("upload", __name__, url_prefix="/upload", enable_openapi=False)

_MOST_WATCHED = 100


@blueprint.get("")
def show() -> str:
    with catalogue().database.reading() as connection:
        courses, shelf = open_courses(connection, actor()), catalogue().shelf(connection)
    limit_mb = catalogue().settings.max_upload_mb
    return render_template("upload.html", courses=courses, curricula=list(shelf.own), limit_mb=limit_mb)


@blueprint.get("/cards")
def cards() -> str:
    ids = [key for key in request.args.getlist("id", int)[:_MOST_WATCHED] if 0 < key < 2**63]
    with catalogue().database.reading() as connection:
        found = resources.load_resources(catalogue(), connection, actor(), ids)
        progress = {each.id: member_progress(connection, actor(), each.id) for each in found if each.kind == "package"}
    return render_template("upload_cards.html", found=found, progress=progress)


@blueprint.get("/earlier")
def earlier() -> dict[str, str | None]:
    """The external id to send a file under, so that it replaces this person's earlier one of that name."""
    with catalogue().database.reading() as connection:
        return {"external_id": earlier_version(connection, actor(), request.args["name"], request.args.get("course"))}


@blueprint.post(f"/<int(max={2**63 - 1}):resource_id>/retry")
def again(resource_id: int) -> tuple[str, int]:
    wake(resources.retry(catalogue(), actor(), resource_id))
    return "", 204
