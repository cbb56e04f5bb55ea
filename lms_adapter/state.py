"""What a request can reach: the open catalogue, the tagger, and the way to wake workers."""

from threading import Lock

from flask import current_app

from lessontag.catalogue.gathering import Gatherer
from lessontag.catalogue.store import Catalogue
from lessontag.curriculum.shelf import Shelf
from lessontag.tagging.tagger import Tagger

_making_tagger = Lock()


def catalogue() -> Catalogue:
    found: Catalogue = current_app.extensions["catalogue"]
    return found


def shelf() -> Shelf:
    with catalogue().database.reading() as connection:
        return catalogue().shelf(connection)


def gatherer() -> Gatherer:
    found: Gatherer = current_app.extensions["gatherer"]
    return found


def tagger() -> Tagger:
    """With the live models. One for all of a process's threads, made when a request first needs it."""
    with catalogue().database.reading() as connection, _making_tagger:
        version, found = catalogue().models(connection), current_app.extensions.get("tagger")
        if not isinstance(found, Tagger) or found.models is not version:
            found = current_app.extensions["tagger"] = Tagger(version)
        return found


def wake(queue: str) -> None:
    """Call only after the commit."""
    current_app.extensions["waker"].wake(queue)
