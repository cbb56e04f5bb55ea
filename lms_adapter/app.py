"""The Flask application."""

from importlib import import_module
from pkgutil import iter_modules

from apiflask import APIFlask
from celery import Celery
from flask import Response

from lessontag.broker import celery_config
from lessontag.catalogue.gathering import Gatherer
from lessontag.catalogue.store import Catalogue
from lessontag.settings import Settings
from lessontag.waking import Waker
from lms_adapter import api, framing, pages, problems, rendering, signin
from lms_adapter.api import openapi
from lms_adapter.limits import LimitedRequest
from lms_adapter.proxy import PublicAddress

_POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(settings: Settings) -> APIFlask:
    app = APIFlask(
        "lms_adapter.pages", title="Lessontag", version="1", spec_path="/api/v1/openapi.json", docs_path=None
    )
    app.request_class = LimitedRequest
    app.json.ensure_ascii = app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions["catalogue"] = Catalogue(settings)
    app.extensions["gatherer"] = Gatherer(app.extensions["catalogue"])
    app.extensions["waker"] = Waker(Celery(config_source=celery_config(settings), set_as_current=False))
    app.wsgi_app = PublicAddress(app.wsgi_app, settings)  # type: ignore[method-assign]

    app.before_request(signin.require_actor)
    for step in (_add_headers, framing.note_arrival, signin.prolong_session):
        app.after_request(step)
    problems.register(app)
    openapi.register(app)
    rendering.register(app)
    app.register_blueprint(signin.blueprint)
    for package in (api, pages):
        for found in iter_modules(package.__path__, f"{package.__name__}."):
            if blueprint := getattr(import_module(found.name), "blueprint", None):
                app.register_blueprint(blueprint)
    return app


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", " ".join((_POLICY, *framing.frame_ancestors(response))))
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
