"""One school's catalogue, as a process holds it open."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from lessontag.catalogue.curricula import ShelfCache
from lessontag.catalogue.database import Database
from lessontag.catalogue.files import FileStore
from lessontag.catalogue.schema import migrate
from lessontag.catalogue.versions import call_off_trainings, live_number, make_live
from lessontag.errors import InvalidError, UnavailableError
from lessontag.settings import Settings

if TYPE_CHECKING:
    from lessontag.tagging.version import Version


class Catalogue:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings)
        self.files = FileStore(settings)
        self.shelf = ShelfCache().current
        self._live: Version | None = None
        try:
            migrate(self.database)
        except BaseException:
            self.close()
            raise

    def model_folder(self, number: int) -> Path:
        return self.settings.folder("models") / str(number)

    def models(self, connection: Connection) -> Version:
        """The live version, opened again only when some process has changed it."""
        from lessontag.tagging.version import Version  # NumPy takes a moment, and most commands do without

        held, number = self._live, live_number(connection)
        if held is None or held.number != number:
            held = self._live = Version.open(self.model_folder(number), number) if number else Version()
        return held

    def choose_models(self, connection: Connection, number: int) -> None:
        """Make a version live at a person's word, which no training that is under way may overrule."""
        from lessontag.tagging.version import Version

        make_live(connection, number)
        if number:
            try:
                Version.open(self.model_folder(number), number).load_all()
            except UnavailableError as error:
                raise InvalidError(f"Model {number} cannot be used: its files are missing or damaged.") from error
        call_off_trainings(connection, f"Model {number} was chosen meanwhile.")

    def close(self) -> None:
        self.database.close()
