"""What a request can reach: the open catalogue, and the way to wake workers."""

from flask import current_app

from lessontag.catalogue.gathering import Gatherer
from lessontag.catalogue.store import Catalogue


def catalogue() -> Catalogue:
    found: Catalogue = current_app.extensions["catalogue"]
    return found


def gatherer() -> Gatherer:
    found: Gatherer = current_app.extensions["gatherer"]
    return found


def wake(queue: str) -> None:
    """Call only after the commit."""
    current_app.extensions["waker"].wake(queue)
