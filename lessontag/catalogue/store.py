"""One school's catalogue, as a process holds it open."""

from lessontag.catalogue.curricula import ShelfCache
from lessontag.catalogue.database import Database
from lessontag.catalogue.files import FileStore
from lessontag.catalogue.schema import migrate
from lessontag.settings import Settings


class Catalogue:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings)
        self.files = FileStore(settings)
        self.shelf = ShelfCache().current
        try:
            migrate(self.database)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.database.close()
