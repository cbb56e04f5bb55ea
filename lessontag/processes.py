"""What every long-running part of the service does: log, and stop with its supervisor."""

import gc
import logging
import os
import signal
import time
from threading import Thread

SUPERVISOR_VARIABLE = "LESSONTAG_SUPERVISOR"
_WATCH_SECONDS = 0.5


def prepare_process() -> None:
    # The caches hold many small objects and no cycles, and at the default the collector keeps walking them.
    gc.set_threshold(50_000)
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    if supervisor := os.environ.get(SUPERVISOR_VARIABLE):
        Thread(target=_stop_when_orphaned, args=(int(supervisor),), daemon=True).start()


def _stop_when_orphaned(supervisor: int) -> None:
    """A supervisor that is killed outright cannot stop its parts, so each one watches."""
    while os.getppid() == supervisor:
        time.sleep(_WATCH_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)
