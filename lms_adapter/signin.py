"""Who is asking: an API key, or a browser that an invitation signed in. Every route is closed unless listed here."""

import hmac
import re
from contextlib import suppress
from urllib.parse import quote, unquote

from apiflask import APIBlueprint
from flask import g, redirect, render_template, request, url_for
from werkzeug import Response
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from lessontag.catalogue import accounts
from lessontag.catalogue.access import Actor
from lessontag.errors import ForbiddenError, UnavailableError
from lms_adapter.framing import cookie_scope as cookie_scope
from lms_adapter.state import catalogue

blueprint = APIBlueprint("signin", __name__, enable_openapi=False)

_COOKIE, _WANTED = "lessontag_session", "lessontag_wanted"
_LONGEST_WANTED = 3500  # a cookie holds 4 KB
_SPENT = "This sign-in link has been used or has expired."
_OPEN = {"health.show", "signin.accept", "signin.welcome", "site.choose_language", "static"}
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
    g.session = request.cookies[_COOKIE]
    if request.method not in _SAFE_METHODS:
        given = request.headers.get("X-CSRF-Token") or request.form.get("csrf_token", "")
        if not hmac.compare_digest(given.encode(), csrf_token().encode()):
            raise ForbiddenError("The request did not come from a Lessontag page. Reload the page and try again.")


def csrf_token() -> str:
    """Only a page that was served to this session can know it."""
    return hmac.new(request.cookies.get(_COOKIE, "").encode(), b"csrf", "sha256").hexdigest()


@blueprint.get("/invitation/<token>")
def welcome(token: str) -> Response | str:
    """The link to send by mail. A scanner that opens it presses no button, so it spends nothing."""
    with catalogue().database.glancing() as connection:
        invited = accounts.authenticate(connection, "invitation", token)
    return render_template("welcome.html", name=invited.name, token=token) if invited else accept(token)


@blueprint.get("/signin/<token>")
def accept(token: str) -> Response:
    response = redirect(own_address(unquote(request.cookies.get(_WANTED, ""))))
    if request.method == "HEAD":  # a mail program checking the link must not spend it
        return response
    with catalogue().database.writing() as connection:
        session = accounts.redeem(connection, token)
        already_in = accounts.authenticate(connection, "session", request.cookies.get(_COOKIE, ""))
    if session:
        _keep(response, session)
    elif not already_in:
        raise _refusal(_SPENT)
    if _WANTED in request.cookies:
        response.delete_cookie(_WANTED, **cookie_scope())
    return response


@blueprint.get("/frame")
def offer_pass() -> str:
    """A frame opens this in a window of its own, where the person's session is, to be sent a pass."""
    return render_template("frame_pass.html")


@blueprint.post("/frame")
def give_pass() -> dict[str, str]:
    if "session" not in g:
        raise ForbiddenError("A key cannot sign a browser in.")
    with catalogue().database.writing() as connection:
        return {"link": url_for("signin.accept", token=accounts.new_pass(connection, actor().id))}


@blueprint.post("/signout")
def leave() -> Response:
    with catalogue().database.writing() as connection:
        accounts.end_session(connection, request.cookies.get(_COOKIE, ""))
    response = redirect(url_for("catalogue.show"), 303)
    response.delete_cookie(_COOKIE, **cookie_scope())
    return response


def wanted_page() -> str:
    """Where a person who must sign in was going. For a form, that is the page that it was on."""
    if request.endpoint in _OPEN:
        return own_address(unquote(request.cookies.get(_WANTED, "")))
    if request.method == "GET":
        return own_address(f"{quote(request.script_root + request.path)}?{request.query_string.decode('latin-1')}")
    return own_address((request.referrer or "").removeprefix(request.host_url[:-1]))


def remember_wanted(response: Response) -> None:
    if len(page := quote(wanted_page())) <= _LONGEST_WANTED:
        response.set_cookie(_WANTED, page, max_age=accounts.DAY, **cookie_scope())


def prolong_session(response: Response) -> Response:
    """Someone who keeps coming never needs a new link."""
    if "session" in g and (response.status_code, response.mimetype) == (200, "text/html"):
        with suppress(UnavailableError):  # the page is made, and the next one will do it
            with catalogue().database.glancing() as connection:
                is_due = accounts.is_ageing(connection, g.session)
            if is_due:
                with catalogue().database.writing() as connection:
                    accounts.prolong(connection, g.session)
                _keep(response, g.session)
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


def _keep(response: Response, session: str) -> None:
    response.set_cookie(_COOKIE, session, max_age=accounts.SESSION_SECONDS, **cookie_scope())
