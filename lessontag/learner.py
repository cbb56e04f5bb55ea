"""A worker's other job: the trainings that are waiting."""

from contextlib import suppress
from typing import TYPE_CHECKING

from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.versions import claim_training
from lessontag.errors import UnavailableError

if TYPE_CHECKING:
    from lessontag.teaching import Training


class Learner:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._is_closed = catalogue, False
        self._training: Training | None = None

    def step(self) -> bool:
        """Do one, and say whether there was one."""
        if self._is_closed:
            return False
        with self._catalogue.database.writing() as connection:
            claimed = claim_training(connection, self._catalogue.settings.lease_seconds)
        if claimed:
            from lessontag.teaching import Training  # SciPy and scikit-learn, which tagging does without

            self._training = Training(self._catalogue, *claimed)
            self._training.run()
        return bool(claimed)

    def close(self) -> None:
        """A training can take minutes, so it is queued again and not waited for."""
        self._is_closed = True
        if self._training:
            with suppress(UnavailableError):
                self._training.give_back()
