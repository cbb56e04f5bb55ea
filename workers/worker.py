"""A worker process: `python -m workers.worker QUEUE`."""

import os
import sys
import warnings
from contextlib import suppress
from threading import Thread

from celery.signals import worker_shutting_down

from lessontag.catalogue.health import keep_beating
from lessontag.errors import UnavailableError
from lessontag.processes import prepare_process
from workers.app import app, pipeline


def main(queue: str) -> None:
    prepare_process()
    # The advice is about pickled messages, which this app does not accept.
    warnings.filterwarnings("ignore", "You're running the worker with superuser")
    if queue == "ocr":
        os.nice(10)
    work = pipeline()
    if queue == "tagging":
        # Ready before the first upload. The other queues' workers stay small until they are needed.
        work.opener.reader.start()
        # A damaged model is reported when there is work. The service stays up, so that it can be set aside.
        with suppress(UnavailableError):
            with work.catalogue.database.reading() as connection:
                shelf = work.catalogue.shelf(connection)
                work.tagger.use(work.catalogue.models(connection))
            work.tagger.warm_up(shelf)
    keep_beating(work.catalogue.database, queue)

    def leave() -> None:
        # Celery would take seconds more to put back messages that mean nothing.
        work.close()
        os._exit(0)

    worker_shutting_down.connect(lambda **_: Thread(target=leave).start(), weak=False)
    # One task at a time in this very process: batches come from the catalogue, and more workers are more processes.
    options = ["--pool=solo", f"--queues={queue}", f"--hostname={queue}@%h", "--loglevel=WARNING"]
    app.worker_main(["--quiet", "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"])


if __name__ == "__main__":
    main(sys.argv[1])
