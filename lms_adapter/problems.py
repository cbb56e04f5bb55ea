"""Errors, rendered once: RFC 9457 problem documents for programs, and a page for people."""

import logging
from dataclasses import asdict, dataclass
from http import HTTPStatus
from typing import cast

from apiflask import APIFlask, HTTPError
from flask import Response, jsonify, make_response, render_template, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from lessontag import errors
from lms_adapter.framing import way_in
from lms_adapter.limits import LimitedRequest
from lms_adapter.signin import remember_wanted, wanted_page
from lms_adapter.translating import said

log = logging.getLogger(__name__)

_STATUSES = {
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.TooLargeError: 413,
    errors.UnavailableError: 503,
}


@dataclass(frozen=True)
class Problem:
    title: str
    status: int
    detail: str
    type: str = "about:blank"


def as_problem(error: Exception) -> Problem:
    status, detail = _status_and_detail(error)
    return Problem(HTTPStatus(status).phrase, status, detail)


def register(app: APIFlask) -> None:
    for kind in (Exception, HTTPException, HTTPError):
        app.register_error_handler(kind, _render)


def _status_and_detail(error: Exception) -> tuple[int, str]:
    match error:
        case errors.UnavailableError():
            # The cause may name hosts and users, so it goes to the log alone.
            log.error("%s", error)
            return 503, "Lessontag cannot reach its database or store files just now. Try again shortly."
        case errors.LessontagError():
            return _STATUSES.get(type(error), 422), str(error)
        case ValidationError():
            faults = [(".".join(map(str, fault["loc"])), fault["msg"]) for fault in error.errors()]
            return 422, _listed(faults)
        case HTTPError() if isinstance(error.detail, dict) and error.detail:
            fields = [field for place in error.detail.values() for field in place.items()]
            return error.status_code, _listed([(name, " ".join(said)) for name, said in fields])
        case RequestEntityTooLarge():
            return 413, f"The upload is too large: the limit is {cast(LimitedRequest, request).limit_mb} MB."
        case RecursionError():
            return 400, "The request is nested too deeply."
        case NotFound():
            return 404, "The address is not one of Lessontag's."
        case HTTPException(code=int(code)):
            return code, error.description or ""
    log.error("A request to %s failed", request.endpoint, exc_info=error)
    return 500, "Something went wrong in Lessontag. Its log has the cause."


def _listed(faults: list[tuple[str, str]]) -> str:
    lines = (f"{name}: {said}" if name and name != "_schema" else said for name, said in faults[:10])
    return "; ".join(lines).replace("Value error, ", "")


def _page(problem: Problem) -> Response:
    if problem.status != 401:
        return make_response(render_template("problem.html", problem=problem))
    response = make_response(render_template("problem.html", problem=problem, way_in=way_in(), wanted=wanted_page()))
    remember_wanted(response)
    return response


def _render(error: Exception) -> Response:
    problem = as_problem(error)
    if not request.path.startswith("/api/") and "text/html" in request.accept_mimetypes.values():
        response = _page(problem)
    else:
        # A page's script shows the detail to a person. A program gets the English.
        detail = said(problem.detail) if "X-CSRF-Token" in request.headers else problem.detail
        response = jsonify(asdict(problem) | {"detail": detail})
        response.mimetype = "application/problem+json"
    response.status_code = problem.status
    if isinstance(error, HTTPException):
        response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response
