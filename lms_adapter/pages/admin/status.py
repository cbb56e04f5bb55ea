"""Whether work is getting done, and what has failed."""

import time
from functools import lru_cache

from flask import render_template, request
from werkzeug import Response

from lessontag.catalogue import resources
from lessontag.catalogue.failures import PAGE, failed_ids, retry_failures
from lessontag.catalogue.health import list_parts
from lessontag.catalogue.scans import count_scans
from lessontag.reading import ocr
from lms_adapter.pages.admin.forms import KEY, blueprint, done, page_start, wake_all
from lms_adapter.rendering import number
from lms_adapter.signin import actor
from lms_adapter.state import catalogue
from lms_adapter.translating import gettext


@blueprint.get("")
def show() -> str:
    with catalogue().database.reading() as connection:
        parts, scans, failed = list_parts(connection), count_scans(connection), len(failed_ids(connection, actor()))
    has_ocr = _has_ocr(int(time.monotonic() // 60))
    return render_template("admin_status.html", parts=parts, scans=scans, failed=failed, has_ocr=has_ocr)


@blueprint.get("/failures")
def failures() -> str:
    with catalogue().database.reading() as connection:
        ids = failed_ids(connection, actor())
        start = min(page_start(PAGE), max(len(ids) - 1, 0) // PAGE * PAGE)
        found = resources.load_resources(catalogue(), connection, actor(), ids[start : start + PAGE])
    return render_template("admin_failures.html", found=found, total=len(ids), start=start, size=PAGE)


@blueprint.post("/failures/retry")
def retry_all() -> Response:
    with catalogue().database.writing() as connection:
        count = retry_failures(connection, actor())
    wake_all()
    return done(gettext("Queued again: %(count)s.") % {"count": number(count)}, ".show")


@blueprint.post(f"/failures/{KEY}/retry")
def retry(key: int) -> Response:
    resources.retry(catalogue(), actor(), key)
    wake_all()
    return done(gettext("Queued again: %(count)s.") % {"count": 1}, ".failures", page=request.args.get("page"))


@blueprint.post(f"/failures/{KEY}/delete")
def delete_failure(key: int) -> Response:
    resources.delete_resource(catalogue(), actor(), key)
    return done(gettext("It has been removed."), ".failures", page=request.args.get("page"))


@lru_cache(maxsize=1)
def _has_ocr(minute: int) -> bool:
    """Asking starts a program, and the page refreshes itself."""
    return ocr.is_installed()
