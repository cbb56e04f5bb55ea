"""The Celery app and its one task."""

import logging
from functools import cache
from typing import Any

from celery import Celery
from kombu.connection import Connection

from lessontag.broker import TAG_TASK, celery_config
from lessontag.catalogue.jobs import Queue
from lessontag.catalogue.store import Catalogue
from lessontag.errors import UnavailableError
from lessontag.pipeline import Pipeline
from lessontag.settings import load_settings
from lessontag.waking import Waker

log = logging.getLogger(__name__)


class _PromptConnection(Connection):
    def ensure_connection(self, *args: Any, **options: Any) -> Any:
        """Celery backs off to 30 seconds between tries, and has no setting for it. Uploads are waiting."""
        return super().ensure_connection(*args, **{"interval_start": 1, "interval_max": 2} | options)  # type: ignore[no-untyped-call]


settings = load_settings()
app = Celery("lessontag", config_source=celery_config(settings))
app.amqp.Connection = _PromptConnection


@cache
def pipeline() -> Pipeline:
    return Pipeline(Catalogue(settings), Waker(app).wake)


@app.task(name=TAG_TASK)  # type: ignore[untyped-decorator]
def tag(queue: Queue) -> None:
    """There may be work in this queue."""
    try:
        pipeline().drain(queue)
    except UnavailableError as error:
        log.warning("%s The sweeper will call again.", error)
