"""Making a request look as it did to the browser, behind a proxy."""

from collections.abc import Iterable
from ipaddress import ip_address, ip_network
from urllib.parse import unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix

from lessontag.settings import Settings


class PublicAddress:
    """The public address wins over any header. Forwarded headers count only from a configured proxy."""

    def __init__(self, app: WSGIApplication, settings: Settings) -> None:
        self._app = app
        self._public = urlsplit(settings.public_url) if settings.public_url else None
        self._prefix = unquote(settings.path_prefix, "latin-1")  # as WSGI spells a path
        self._proxies = [ip_network(name) for name in settings.trusted_proxies]
        self._forwarded = ProxyFix(self._at_public_address, x_for=1, x_proto=1, x_host=1, x_prefix=1)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if any(ip_address(environ["REMOTE_ADDR"]) in network for network in self._proxies):
            return self._forwarded(environ, start_response)
        return self._at_public_address(environ, start_response)

    def _at_public_address(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if self._public:
            environ["wsgi.url_scheme"] = self._public.scheme
            environ["HTTP_HOST"] = self._public.netloc
            environ["SCRIPT_NAME"] = self._prefix
            # A proxy may pass the sub-path on or strip it.
            if f"{environ['PATH_INFO']}/".startswith(f"{self._prefix}/"):
                environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(self._prefix) or "/"
        return self._app(environ, start_response)
