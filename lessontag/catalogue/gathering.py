"""Letting uploads that arrive together share one transaction."""

from collections import defaultdict, deque
from concurrent.futures import Future
from threading import Lock

from lessontag.catalogue.access import Actor
from lessontag.catalogue.intake import Upload, submit, submit_many
from lessontag.catalogue.store import Catalogue


class Gatherer:
    """Whichever thread has the turn stores all that wait. None waits for company."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._waiting: deque[tuple[Actor, Upload, Future[int]]] = deque()
        self._turn = Lock()

    def submit(self, actor: Actor, upload: Upload) -> int:
        # A file takes a lock of its own, and a long text would keep the others waiting.
        if not isinstance(upload.content, str) or upload.queue == "long":
            return submit(self._catalogue, actor, upload)
        outcome: Future[int] = Future()
        self._waiting.append((actor, upload, outcome))
        with self._turn:
            if not outcome.done():
                self._store_waiting()
        return outcome.result()

    def _store_waiting(self) -> None:
        by_actor = defaultdict(list)
        for _ in range(len(self._waiting)):
            actor, upload, outcome = self._waiting.popleft()
            by_actor[actor].append((upload, outcome))
        for actor, group in by_actor.items():
            results: list[int | Exception]
            try:
                results = list(submit_many(self._catalogue, actor, [upload for upload, _ in group]))
            except Exception as error:  # raised in each caller's own thread
                results = [error] * len(group)
            for (_, outcome), result in zip(group, results, strict=True):
                if isinstance(result, int):
                    outcome.set_result(result)
                else:
                    outcome.set_exception(result)
