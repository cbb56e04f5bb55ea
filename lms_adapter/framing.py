"""Living beside an LMS: who may frame a page, which LMS a browser came from, and cookies that work in a frame."""

from contextlib import suppress
from typing import Any

from flask import Response, current_app, g, request

from lessontag.catalogue.connections import lms_addresses, origin_of
from lessontag.errors import UnavailableError
from lms_adapter.state import catalogue

_CAME_FROM, _FRAMED = "lessontag_lms", "lessontag_framed"
_YEAR = 365 * 86_400


def cookie_scope() -> dict[str, Any]:
    """In another site's frame a browser keeps only a partitioned cookie, which needs HTTPS."""
    scope = {"path": request.script_root or "/", "secure": request.is_secure, "httponly": True}
    is_framed = request.is_secure and (_enters_frame() or _FRAMED in request.cookies)
    return scope | ({"samesite": "None", "partitioned": True} if is_framed else {"samesite": "Lax"})


def way_in() -> str | None:
    """The address of the LMS that this browser last came from."""
    return _addresses().get(_came_from() or "")


def frame_ancestors(response: Response) -> list[str]:
    """A stranger is told only the origin that their own request names."""
    if response.mimetype != "text/html":
        return []
    known = _addresses(may_ask=response.status_code != 503)
    return list(known) if "actor" in g else list(filter(None, [_came_from()]))


def note_arrival(response: Response) -> Response:
    if response.mimetype == "text/html" and response.status_code != 503:
        if request.is_secure and _enters_frame():
            # Later requests come from our own page, and nothing else in them shows that it is framed.
            response.set_cookie(_FRAMED, "1", max_age=_YEAR, **cookie_scope())
        if (origin := _came_from()) and origin == origin_of(request.referrer or "") != request.host_url[:-1]:
            response.set_cookie(_CAME_FROM, origin, max_age=_YEAR, **cookie_scope())
    return response


def _enters_frame() -> bool:
    headers = request.headers
    return headers.get("Sec-Fetch-Dest") in ("iframe", "frame") and headers.get("Sec-Fetch-Site") == "cross-site"


def _came_from() -> str | None:
    named = origin_of(request.referrer or ""), request.cookies.get(_CAME_FROM)
    return next((origin for origin in named if origin and origin in _addresses()), None)


def _addresses(*, may_ask: bool = True) -> dict[str, str]:
    """Read once a request. While the database is away the last ones serve, so that a frame can show the error."""
    if "lms_addresses" not in g:
        if may_ask:
            with suppress(UnavailableError), catalogue().database.glancing() as connection:
                current_app.extensions["lms_addresses"] = lms_addresses(connection)
        g.lms_addresses = current_app.extensions.get("lms_addresses", {})
    found: dict[str, str] = g.lms_addresses
    return found
