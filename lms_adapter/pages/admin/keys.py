"""API keys. An LMS's are made with its connection."""

from flask import render_template, request
from werkzeug import Response

from lessontag.catalogue import accounts
from lessontag.catalogue.courses import list_courses, of_one_source
from lms_adapter.pages.admin.forms import KEY, blueprint, chosen_courses, done, or_back_to, show_once
from lms_adapter.state import catalogue
from lms_adapter.translating import gettext


@blueprint.get("/keys")
def keys() -> str:
    with catalogue().database.reading() as connection:
        return render_template("admin_keys.html", keys=accounts.list_keys(connection))


@blueprint.get("/keys/new")
def new_key() -> str:
    with catalogue().database.reading() as connection:
        return render_template("admin_key.html", courses=list_courses(connection))


@blueprint.post("/keys/new")
@or_back_to(new_key)
def add_key() -> str:
    name, is_admin = request.form.get("name", ""), request.form.get("role") == "admin"
    with catalogue().database.writing() as connection:
        source, courses = of_one_source(connection, chosen_courses())
        secret = accounts.add_key(connection, name, "admin" if is_admin else "author", source, courses * (not is_admin))
    return show_once("keys", secret, name)


@blueprint.post(f"/keys/{KEY}/revoke")
def revoke(key: int) -> Response:
    with catalogue().database.writing() as connection:
        accounts.revoke_key(connection, key)
    return done(gettext("The key no longer works."), ".connections" if "lms" in request.args else ".keys")
