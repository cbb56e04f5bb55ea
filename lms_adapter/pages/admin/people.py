"""People and their invitations."""

from flask import render_template, request, url_for
from werkzeug import Response

from lessontag.catalogue import people as core
from lessontag.catalogue.courses import list_courses
from lms_adapter.pages.admin.forms import KEY, blueprint, chosen_courses, done, or_back_to, show_once
from lms_adapter.signin import actor
from lms_adapter.state import catalogue
from lms_adapter.translating import gettext


@blueprint.get("/people")
def people() -> str:
    with catalogue().database.reading() as connection:
        return render_template("admin_people.html", people=core.list_people(connection))


@blueprint.get("/people/new")
@blueprint.get(f"/people/{KEY}")
def person(key: int | None = None) -> str:
    with catalogue().database.reading() as connection:
        found, own = (
            (None, set[int]()) if key is None else (core.get_person(connection, key), core.course_ids(connection, key))
        )
        return render_template("admin_person.html", person=found, own=own, courses=list_courses(connection))


@blueprint.post("/people/new")
@or_back_to(person)
def invite() -> str:
    with catalogue().database.writing() as connection:
        token = core.add_person(connection, wanted := _standing())
    return _show_link(token, wanted.name)


@blueprint.post(f"/people/{KEY}")
@or_back_to(person)
def change_person(key: int) -> Response:
    with catalogue().database.writing() as connection:
        core.change_person(connection, actor(), key, _standing())
    return done(gettext("Your changes are saved."), ".people")


@blueprint.post(f"/people/{KEY}/link")
def invite_again(key: int) -> str:
    with catalogue().database.writing() as connection:
        token, name = core.invite_again(connection, key), core.get_person(connection, key).name
    return _show_link(token, name)


@blueprint.post(f"/people/{KEY}/signout")
@or_back_to(person)
def sign_out(key: int) -> Response:
    with catalogue().database.writing() as connection:
        core.sign_out(connection, actor(), key)
    return done(gettext("They are signed out, and need a new link to come back."), ".people")


@blueprint.post(f"/people/{KEY}/remove")
@or_back_to(person)
def remove_person(key: int) -> Response:
    with catalogue().database.writing() as connection:
        core.remove_person(connection, actor(), key)
    return done(gettext("They can no longer sign in. What they uploaded stays."), ".people")


def _standing() -> core.Standing:
    is_admin = request.form.get("role") == "admin"
    return core.Standing(request.form.get("name", ""), "admin" if is_admin else "author", chosen_courses())


def _show_link(token: str, name: str) -> str:
    return show_once("people", url_for("signin.welcome", token=token, _external=True), name)
