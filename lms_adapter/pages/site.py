"""What belongs to no one page: the choice of language, and the point picker's suggestions."""

from typing import Any

from apiflask import APIBlueprint
from flask import redirect, request
from werkzeug import Response

from lessontag.curriculum.suggesting import suggest_points
from lms_adapter.rendering import curriculum_name
from lms_adapter.signin import cookie_scope, own_address
from lms_adapter.state import catalogue
from lms_adapter.translating import COOKIE, LANGUAGES

blueprint = APIBlueprint("site", __name__, enable_openapi=False)

_YEAR = 365 * 86_400


@blueprint.get(f"/language/<any({', '.join(LANGUAGES)}):code>")
def choose_language(code: str) -> Response:
    response = redirect(own_address(request.args.get("next")))
    response.set_cookie(COOKIE, code, max_age=_YEAR, **cookie_scope())
    return response


@blueprint.get("/points")
def points() -> list[dict[str, Any]]:
    with catalogue().database.reading() as connection:
        shelf = catalogue().shelf(connection)
    found = suggest_points(shelf, *(request.args.get(name, "")[:200] for name in ("q", "curriculum", "subject")))
    return [
        {
            "reference": f"{curriculum.name}:{point.id}",
            "name": point.name,
            "path": " › ".join((curriculum_name(curriculum.name), *curriculum.path(point))),
        }
        for curriculum, point in found
    ]
