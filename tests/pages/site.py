"""The pages in Chromium, served from this process, so that a test decides when the worker runs."""

import logging
from threading import Thread

from axe_playwright_python.sync_playwright import Axe
from werkzeug import Response
from werkzeug.serving import make_server

from lessontag.catalogue import accounts

WIDE, NARROW = {"width": 1280, "height": 850}, {"width": 380, "height": 760}


def buffered(app):
    """Werkzeug's server leaves a file open if the browser hangs up while it is being sent."""

    def answer(environ, start_response):
        return Response.from_app(app, environ, buffered=True)(environ, start_response)

    return answer


class Site:
    def __init__(self, school, browser):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.school, self._browser, self._contexts = school, browser, []
        self._server = make_server("127.0.0.1", 0, buffered(school.app), threaded=True)
        self.address = f"http://127.0.0.1:{self._server.port}"
        self.faults = []
        """Script errors, breaches of the content security policy and server errors. The fixture expects none."""
        Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def visit(self, path="/", role="admin", courses=(), locale="en-GB", name=None):
        """A new browser, signed in by an invitation unless `role` is None."""
        context = self._browser.new_context(base_url=self.address, locale=locale, viewport=WIDE)
        self._contexts.append(context)
        page = context.new_page()
        page.on("pageerror", self.faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and self.faults.append(said.text))
        page.on("response", lambda reply: reply.status >= 500 and self.faults.append(reply.url))
        if role:
            token = self.school.do(accounts.invite, name or f"{role} {len(self._contexts)}", role, None, courses)
            context.request.get(f"/signin/{token}", max_redirects=0)
        page.goto(path)
        return page

    def close(self):
        for context in self._contexts:
            context.close()
        self._server.shutdown()
        self._server.server_close()


def assert_usable(page):
    """axe finds nothing serious, and a phone needs no sideways scrolling."""
    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], [node["html"][:150] for node in each["nodes"]]) for each in serious] == []
    page.set_viewport_size(NARROW)
    assert page.evaluate("document.documentElement.scrollWidth") <= NARROW["width"]
    page.set_viewport_size(WIDE)
