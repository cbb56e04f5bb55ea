"""Keeping a claim while its work goes on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from sqlalchemy import Connection

from lessontag.catalogue.database import Database
from lessontag.errors import UnavailableError


@contextmanager
def renewing(database: Database, lease_seconds: float, renew: Callable[[Connection], None]) -> Iterator[None]:
    done = Event()

    def keep() -> None:
        while not done.wait(lease_seconds / 4):
            with suppress(UnavailableError), database.writing() as connection:
                renew(connection)

    Thread(target=keep, daemon=True).start()
    try:
        yield
    finally:
        done.set()
