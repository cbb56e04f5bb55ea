"""Courses, and what tagging knows about each."""

from flask import render_template, request
from werkzeug import Response

from lessontag.ages import parse_range
from lessontag.catalogue import courses as core
from lessontag.catalogue.connections import list_connections
from lms_adapter.pages.admin.forms import KEY, blueprint, done, or_back_to
from lms_adapter.state import catalogue
from lms_adapter.translating import gettext


@blueprint.get("/courses")
def courses() -> str:
    with catalogue().database.reading() as connection:
        return render_template("admin_courses.html", courses=core.list_courses(connection))


@blueprint.get("/courses/new")
@blueprint.get(f"/courses/{KEY}")
def course(key: int | None = None) -> str:
    with catalogue().database.reading() as connection:
        return render_template(
            "admin_course.html",
            course=None if key is None else core.get_course(connection, key),
            connections=list_connections(connection) if key is None else [],
            curricula=catalogue().shelf(connection).names(),
        )


@blueprint.post("/courses/new")
@or_back_to(course)
def add_course() -> Response:
    with catalogue().database.writing() as connection:
        source = request.form.get("source") or core.LOCAL_SOURCE
        core.add_course(connection, source, _described(), catalogue().shelf(connection))
    return done(gettext("The course is added. Choose its authors under People."), ".courses")


@blueprint.post(f"/courses/{KEY}")
@or_back_to(course)
def change_course(key: int) -> Response:
    with catalogue().database.writing() as connection:
        found = core.get_course(connection, key)
        core.describe_course(connection, found.id, _described(), catalogue().shelf(connection))
    return done(gettext("Your changes are saved."), ".courses")


@blueprint.post(f"/courses/{KEY}/remove")
@or_back_to(course)
def remove_course(key: int) -> Response:
    with catalogue().database.writing() as connection:
        core.remove_course(connection, key)
    return done(gettext("It has been removed."), ".courses")


def _described() -> core.Course:
    name, title, ages, curriculum = (
        request.form.get(each, "").strip() for each in ("name", "title", "ages", "curriculum")
    )
    return core.Course(name, title or None, parse_range(ages) if ages else None, curriculum or None)
