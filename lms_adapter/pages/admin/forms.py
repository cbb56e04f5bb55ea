"""What the admin's forms share: the ways that one can end."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from apiflask import APIBlueprint
from flask import g, make_response, redirect, render_template, request, url_for
from werkzeug import Response

from lessontag.catalogue.jobs import QUEUES
from lessontag.errors import InvalidError
from lms_adapter.rendering import tell
from lms_adapter.signin import require_admin
from lms_adapter.state import wake

blueprint = APIBlueprint("admin", __name__, url_prefix="/admin", enable_openapi=False)
blueprint.before_request(require_admin)

KEY = f"<int(max={2**63 - 1}):key>"

type Route = Callable[..., Response | str]


def or_back_to(page: Route, *, same_key: bool = True) -> Callable[[Route], Route]:
    """A refused form shows this page again, with the reason and what was typed."""

    def decorate(route: Route) -> Route:
        @wraps(route)
        def attempt(**values: Any) -> Response | str:
            try:
                return route(**values)
            except InvalidError as error:
                g.mistake = str(error)
                return make_response(page(**values if same_key else {}), 422)

        return attempt

    return decorate


def done(note: str, endpoint: str, **values: Any) -> Response:
    tell(note)
    return redirect(url_for(endpoint, **values), 303)


def show_once(tab: str, secret: str, name: str) -> str:
    """In the reply to the form itself, since a redirect would have to put it in an address or a cookie."""
    return render_template("admin_secret.html", tab=tab, secret=secret, name=name)


def chosen_courses() -> list[int]:
    return [key for key in request.form.getlist("course", int) if 0 < key < 2**63]


def page_start(size: int) -> int:
    return (max(request.args.get("page", 1, int), 1) - 1) * size


def wake_all() -> None:
    for queue in QUEUES:
        wake(queue)
