"""Model versions, training, retagging, and the examples that training reads."""

from flask import render_template, request
from werkzeug import Response

from lessontag.catalogue import versions
from lessontag.catalogue.example_list import PAGE, count_examples, find_examples
from lessontag.catalogue.examples import last_decision, remove_examples
from lessontag.catalogue.retagging import retagging, start_retagging
from lessontag.errors import InvalidError
from lessontag.reading.document import tidy
from lessontag.tagging.methods import METHODS
from lms_adapter.pages.admin.forms import KEY, blueprint, done, or_back_to, page_start, wake_all
from lms_adapter.rendering import number
from lms_adapter.state import catalogue
from lms_adapter.translating import gettext


@blueprint.get("/models")
def models() -> str:
    with catalogue().database.reading() as connection:
        found = versions.list_versions(connection)
        live = next((version for version in found if version.live), None)
        return render_template(
            "admin_models.html",
            versions=found,
            live=live,
            previous=versions.previous_number(connection) if live else None,
            is_rolled_back=versions.is_rolled_back(connection),
            learns=catalogue().settings.learn,
            examples=count_examples(connection),
            has_decisions=last_decision(connection) is not None,
            retagging=retagging(connection),
            methods=METHODS,
            curricula=catalogue().shelf(connection).names(),
        )


@blueprint.post("/models")
@or_back_to(models)
def train() -> Response:
    method, curriculum = request.form.get("method") or None, request.form.get("curriculum") or None
    if method and method not in METHODS:
        raise InvalidError("There is no such method.")
    with catalogue().database.writing() as connection:
        if curriculum:
            catalogue().shelf(connection).get(curriculum)
        versions.request_training(connection, "request", method, curriculum)
    wake_all()
    return done(gettext("Training is queued. You can leave this page."), ".models")


@blueprint.post(f"/models/{KEY}/use")
@or_back_to(models, same_key=False)
def use(key: int) -> Response:
    with catalogue().database.writing() as connection:
        catalogue().choose_models(connection, key)
    return done(gettext("New uploads now get their labels from this model."), ".models")


@blueprint.post("/retagging")
def retag() -> Response:
    with catalogue().database.writing() as connection:
        started = start_retagging(connection)
    wake_all()
    return done(gettext("Queued again: %(count)s.") % {"count": number(started.total)}, ".models")


@blueprint.get("/examples")
def examples() -> str:
    with catalogue().database.reading() as connection:
        found = find_examples(connection, request.args.get("q", "")[:500], start := page_start(PAGE))
    return render_template("admin_examples.html", found=found, start=start, size=PAGE)


@blueprint.post("/examples/forget")
@or_back_to(examples)
def forget() -> Response:
    ids = None if "all" in request.form else list(map(tidy, request.form.getlist("id")))
    if ids == []:
        raise InvalidError("Tick the examples to forget.")
    with catalogue().database.writing() as connection:
        count = remove_examples(connection, ids)
    note = gettext("Examples forgotten: %(count)s. Train again to do without them.") % {"count": number(count)}
    return done(note, ".examples", q=request.args.get("q"))
