"""LMS connections: each one's address, its keys and what it has sent."""

from flask import render_template, request
from werkzeug import Response

from lessontag.catalogue import connections as core
from lms_adapter.pages.admin.forms import KEY, blueprint, done, or_back_to, show_once
from lms_adapter.state import catalogue
from lms_adapter.translating import gettext


@blueprint.get("/connections")
def connections() -> str:
    with catalogue().database.reading() as connection:
        return render_template("admin_connections.html", connections=core.list_connections(connection))


@blueprint.get("/connections/new")
def new_connection() -> str:
    return render_template("admin_connection.html")


@blueprint.post("/connections/new")
@or_back_to(new_connection)
def connect() -> str:
    name = request.form.get("name", "")
    with catalogue().database.writing() as connection:
        secret = core.connect(connection, name, request.form.get("url", ""))
    return show_once("connections", secret, name)


@blueprint.post(f"/connections/{KEY}")
@or_back_to(connections, same_key=False)
def set_address(key: int) -> Response:
    with catalogue().database.writing() as connection:
        core.set_address(connection, key, request.form.get("url", ""))
    return done(gettext("Your changes are saved."), ".connections")


@blueprint.post(f"/connections/{KEY}/key")
def add_lms_key(key: int) -> str:
    with catalogue().database.writing() as connection:
        name, secret = core.add_lms_key(connection, key)
    return show_once("connections", secret, name)


@blueprint.post(f"/connections/{KEY}/disconnect")
def disconnect(key: int) -> Response:
    with catalogue().database.writing() as connection:
        core.disconnect(connection, key)
    return done(gettext("It is disconnected. What it sent stays."), ".connections")
