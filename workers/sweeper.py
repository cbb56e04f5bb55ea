"""The sweeper: `python -m workers.sweeper`. It needs no broker to run, so it outlasts one that is down."""

import logging
import time

from celery import Celery

from lessontag.broker import celery_config
from lessontag.catalogue import accounts, jobs, scans, versions
from lessontag.catalogue.health import forget_silent, keep_beating
from lessontag.catalogue.store import Catalogue
from lessontag.errors import UnavailableError
from lessontag.language.analysis import ANALYSIS_VERSION
from lessontag.processes import prepare_process
from lessontag.settings import load_settings
from lessontag.waking import Waker

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 1
_TIDY_SECONDS = 3600


def sweep(catalogue: Catalogue, waker: Waker) -> None:
    """Take back expired claims, start learning from corrections, and call workers for whatever waits."""
    with catalogue.database.writing() as connection:
        if expired := jobs.expire(connection):
            log.warning("A worker stopped; its %d resources are queued again.", expired)
        queues = set(jobs.waiting_queues(connection))
        settings = catalogue.settings
        if settings.learn and versions.corrections_are_due(connection, settings.learn_after_seconds):
            versions.request_corrections(connection)
        if versions.expire_trainings(connection):
            queues.add("long")
        if scans.scans_are_waiting(connection):
            queues.add("ocr")  # its worker knows whether OCR has been installed
    for queue in queues:
        waker.wake(queue)


def tidy(catalogue: Catalogue) -> None:
    with catalogue.database.writing() as connection:
        accounts.drop_expired(connection)
        forget_silent(connection)
        jobs.enqueue_stale(connection, ANALYSIS_VERSION)
    catalogue.files.tidy(catalogue.database)


def main() -> None:
    prepare_process()
    settings = load_settings()
    catalogue, waker = Catalogue(settings), Waker(Celery(config_source=celery_config(settings)))
    keep_beating(catalogue.database, "sweeper")
    next_tidy = 0.0
    while True:
        try:
            sweep(catalogue, waker)
            if time.monotonic() >= next_tidy:
                tidy(catalogue)
                next_tidy = time.monotonic() + _TIDY_SECONDS
        except UnavailableError as error:
            log.warning("%s", error)
        time.sleep(_SWEEP_SECONDS)


if __name__ == "__main__":
    main()
