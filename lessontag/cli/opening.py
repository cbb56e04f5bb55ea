"""The catalogue, as commands open it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from lessontag.curriculum.shelf import Shelf
    from lessontag.tagging.tagger import Tagger

METHOD = click.option("--method", help="One of the papers' methods, in place of the default for its label.")


@contextmanager
def transaction() -> Iterator[Connection]:
    from lessontag.catalogue.store import Catalogue
    from lessontag.settings import load_settings

    with closing(Catalogue(load_settings())) as catalogue, catalogue.database.writing() as connection:
        yield connection


def school_shelf() -> Shelf:
    """The school's curricula. Where there is no catalogue yet, none is made."""
    from lessontag.curriculum.shelf import Shelf
    from lessontag.settings import load_settings

    settings = load_settings()
    if settings.database_url is None and not settings.embedded_database.exists():
        return Shelf()

    from lessontag.catalogue.store import Catalogue

    with closing(Catalogue(settings)) as catalogue, catalogue.database.reading() as connection:
        return catalogue.shelf(connection)


def school_tagger(curriculum: str | None, method: str | None) -> tuple[Shelf, Tagger]:
    from lessontag.tagging.tagger import Tagger

    shelf = school_shelf()
    if curriculum:
        shelf.get(curriculum)
    return shelf, Tagger()
