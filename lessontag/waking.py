"""Telling workers, by task name, that there is work."""

import logging
import time
from threading import Event, Thread
from typing import Any

from lessontag.broker import TAG_TASK

log = logging.getLogger(__name__)

# Uploads that arrive within this time share one message, and so one batch.
_PAUSE_SECONDS = 0.05


class Waker:
    """Sends from a thread of its own, so that a caller never waits for the broker or learns that it is down."""

    def __init__(self, celery_app: Any) -> None:
        self._app = celery_app
        self._queues: set[str] = set()
        self._wanted = Event()
        self._failing = self._closed = False
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def wake(self, queue: str) -> None:
        self._queues.add(queue)
        self._wanted.set()

    def close(self) -> None:
        self._closed = True
        self._wanted.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._closed and self._wanted.wait():
            self._wanted.clear()
            while self._queues:
                self._send(self._queues.pop())
            time.sleep(_PAUSE_SECONDS)

    def _send(self, queue: str) -> None:
        try:
            self._app.send_task(TAG_TASK, (queue,), queue=queue)
        except Exception as error:  # each transport has errors of its own
            if not self._failing:
                log.warning("The broker cannot be reached (%s). Uploads are kept and wait for it.", error)
            self._failing = True
        else:
            self._failing = False
