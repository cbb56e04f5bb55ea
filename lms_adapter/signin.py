"""Who is asking: an API key, or a browser that an invitation signed in. Every route is closed unless listed here."""

import hmac
import re
from typing import Any

from apiflask import APIBlueprint
from flask import g, redirect, request, url_for
from werkzeug import Response
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from lessontag.catalogue import accounts
from lessontag.catalogue.access import Actor
from lessontag.errors import ForbiddenError
from lms_adapter.state import catalogue

blueprint = APIBlueprint("signin", __name__, enable_openapi=False)

_COOKIE = "lessontag_session"
_OPEN = {"health.show", "signin.accept", "site.choose_language", "static"}
_SAFE_METHODS = {"GET", "HEAD", "OPTIONS"}


def actor() -> Actor:
    found: Actor = g.actor
    return found


def require_actor() -> None:
    if request.endpoint in _OPEN:
        return
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        g.actor = _authenticate("key", key.strip(), "The API key is unknown, revoked or expired.")
        return
    message = "Send an API key as `Authorization: Bearer KEY`, or sign in with an invitation link."
    g.actor = _authenticate("session", request.cookies.get(_COOKIE, ""), message)
    if request.method not in _SAFE_METHODS:
        given = request.headers.get("X-CSRF-Token") or request.form.get("csrf_token", "")
        if not hmac.compare_digest(given.encode(), csrf_token().encode()):
            raise ForbiddenError("The request did not come from a Lessontag page. Reload the page and try again.")


def csrf_token() -> str:
    """Only a page that was served to this session can know it."""
    return hmac.new(request.cookies.get(_COOKIE, "").encode(), b"csrf", "sha256").hexdigest()


@blueprint.get("/signin/<token>")
def accept(token: str) -> Response:
    response = redirect(url_for("catalogue.show"))
    if request.method == "HEAD":  # a mail program checking the link must not spend it
        return response
    with catalogue().database.writing() as connection:
        session = accounts.redeem(connection, token)
        already_in = accounts.authenticate(connection, "session", request.cookies.get(_COOKIE, ""))
    if session:
        response.set_cookie(_COOKIE, session, max_age=accounts.SESSION_SECONDS, **cookie_scope())
    elif not already_in:
        raise _refusal("This sign-in link has been used or has expired.")
    return response


@blueprint.post("/signout")
def leave() -> Response:
    with catalogue().database.writing() as connection:
        accounts.end_session(connection, request.cookies.get(_COOKIE, ""))
    response = redirect(url_for("catalogue.show"), 303)
    response.delete_cookie(_COOKIE, **cookie_scope())
    return response


def own_address(given: str | None) -> str:
    """A path to send the browser on to, if it is one of ours, or else the catalogue's."""
    is_ours = given and re.fullmatch(rf"{re.escape(request.script_root)}/(?![/\\])[^\x00-\x1f\\]*", given)
    return given.removesuffix("?") if given and is_ours else url_for("catalogue.show")


def require_admin() -> None:
    if actor().role != "admin":
        raise ForbiddenError("Only an admin can do this.")


def _authenticate(kind: accounts.Kind, secret: str, message: str) -> Actor:
    if secret:
        with catalogue().database.glancing() as connection:
            if found := accounts.authenticate(connection, kind, secret):
                return found
    raise _refusal(message)


def _refusal(message: str) -> Unauthorized:
    return Unauthorized(message, www_authenticate=WWWAuthenticate("bearer"))


def cookie_scope() -> dict[str, Any]:
    return {
        "path": request.script_root or "/",
        "secure": request.is_secure,
        "httponly": True,
        "samesite": "Lax",
    }
