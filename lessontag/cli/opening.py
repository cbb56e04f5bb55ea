"""The catalogue and the models, as commands open them."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from typing import TYPE_CHECKING

import click

from lessontag.tagging.methods import METHODS

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from lessontag.catalogue.store import Catalogue
    from lessontag.curriculum.shelf import Shelf
    from lessontag.tagging.tagger import Tagger

METHOD = click.option(
    "--method",
    type=click.Choice(["default", *METHODS]),
    help="One of the papers' methods, for the label that it gives.",
)


def chosen_method(method: str | None) -> str | None:
    return None if method == "default" else method


def opened() -> AbstractContextManager[Catalogue]:
    from lessontag.catalogue.store import Catalogue
    from lessontag.settings import load_settings

    return closing(Catalogue(load_settings()))


@contextmanager
def transaction() -> Iterator[Connection]:
    with opened() as catalogue, catalogue.database.writing() as connection:
        yield connection


def school_shelf() -> Shelf:
    """The school's curricula. Where there is no catalogue yet, none is made."""
    from lessontag.curriculum.shelf import Shelf

    if not _has_catalogue():
        return Shelf()
    with opened() as catalogue, catalogue.database.reading() as connection:
        return catalogue.shelf(connection)


def school_tagger(curriculum: str | None, method: str | None) -> tuple[Shelf, Tagger]:
    """The live models. A method other than theirs is trained on the spot, and is not stored."""
    from lessontag.tagging.tagger import Tagger
    from lessontag.tagging.version import Version

    shelf, version, taught = school_shelf(), Version(), []
    if curriculum:
        shelf.get(curriculum)
    if _has_catalogue():
        from lessontag.catalogue.examples import load_taught

        with opened() as catalogue, catalogue.database.reading() as connection:
            version = catalogue.models(connection)
            if chosen_method(method) and not version.has_method(method, curriculum):
                taught = load_taught(connection)
    if method == "default":
        version.method = None
    elif method and not version.has_method(method, curriculum):
        from lessontag.tagging.learning.training import teach_method

        version.method = teach_method(method, taught, shelf, curriculum)
    return shelf, Tagger(version)


def _has_catalogue() -> bool:
    from lessontag.settings import load_settings

    settings = load_settings()
    return settings.database_url is not None or settings.embedded_database.exists()
