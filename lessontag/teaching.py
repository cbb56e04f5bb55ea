"""A training's course: read what people have taught, train, check, and make the model live."""

import logging
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from sqlalchemy import Connection

from lessontag.catalogue import versions
from lessontag.catalogue.examples import load_taught
from lessontag.catalogue.leases import renewing
from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.versions import Check, ModelVersion, Status
from lessontag.curriculum.shelf import Shelf
from lessontag.errors import InvalidError, UnavailableError
from lessontag.tagging.learning import checking
from lessontag.tagging.learning.example import Taught
from lessontag.tagging.learning.training import train
from lessontag.tagging.version import Version

log = logging.getLogger(__name__)


class Training:
    def __init__(self, catalogue: Catalogue, wanted: ModelVersion, token: str) -> None:
        self._catalogue, self._database, self._wanted, self._token = catalogue, catalogue.database, wanted, token
        self._step: str | None = None

    def run(self, say: Callable[[str], None] = lambda _: None) -> None:
        """The outcome is recorded in the version."""
        seconds = self._catalogue.settings.lease_seconds

        def renew(connection: Connection) -> None:
            versions.renew_training(connection, self._token, seconds, self._step)

        def progress(step: str) -> None:
            self._step = step
            with self._database.writing() as connection:
                renew(connection)
            say(step)

        try:
            with renewing(self._database, seconds, renew):
                self._train(progress)
        except KeyboardInterrupt:
            self._fail("It was interrupted.")
            raise
        except (InvalidError, OSError) as error:
            self._fail(str(error))
        except UnavailableError:
            raise
        except Exception:
            log.exception("Training %s failed", self._wanted.id)
            self._fail("Something went wrong in Lessontag. Its log has the cause.")

    def give_back(self) -> None:
        with self._database.writing() as connection:
            versions.give_back_training(connection, self._token)

    def _train(self, progress: Callable[[str], None]) -> None:
        wanted = self._wanted
        with self._database.reading() as connection:
            taught, shelf = load_taught(connection), self._catalogue.shelf(connection)
            number = versions.live_number(connection)
            live = versions.get_version(connection, number) if number else None
        if not taught and wanted.cause == "corrections":
            raise InvalidError("The corrected resources are gone, or have no text.")

        def trained(on: Sequence[Taught]) -> Version:
            return train(on, shelf, wanted.method, wanted.curriculum, progress)

        version = trained(taught)
        progress("Checking")
        checks = [_built_in_check(version, shelf, live, wanted)]
        if wanted.cause == "corrections" and len(taught) >= checking.HOLD_OUT_FROM:
            checks.append(_held_out_check(taught, trained, shelf, live))
        failed = [check for check in checks if not checking.as_good(check.score, check.to_match, check.labels)]
        reasons = [f"It got {c.score:.1%} of the {c.name} labels right, against {c.to_match:.1%}." for c in failed]
        self._store(version, len(taught), checks, " ".join(reasons) or None, number)

    def _store(
        self, version: Version, examples: int, checks: list[Check], refusal: str | None, compared_with: int
    ) -> None:
        folder = self._catalogue.model_folder(self._wanted.id)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f"draft-{folder.name}-") as draft:
            Path(draft, "files").mkdir()
            version.save(Path(draft, "files"))
            with self._database.writing() as connection:
                status: Status = "refused" if refusal else "done"
                if not versions.end_training(connection, self._token, status, examples, checks, refusal):
                    return
                shutil.rmtree(folder, ignore_errors=True)
                Path(draft, "files").rename(folder)
                # Corrections do not overrule an admin who trained or went back meanwhile.
                if not refusal and (
                    self._wanted.cause == "request" or versions.live_number(connection) == compared_with
                ):
                    versions.make_live(connection, self._wanted.id)
                old = versions.retire_old(connection)
                working = {str(each.id) for each in versions.list_versions(connection) if each.status == "working"}
                killed = [path for path in folder.parent.glob("draft-*") if path.name.split("-")[1] not in working]
        for path in (*killed, *map(self._catalogue.model_folder, old)):
            shutil.rmtree(path, ignore_errors=True)

    def _fail(self, reason: str) -> None:
        with self._database.writing() as connection:
            versions.end_training(connection, self._token, "failed", 0, [], reason)


def _built_in_check(version: Version, shelf: Shelf, live: ModelVersion | None, wanted: ModelVersion) -> Check:
    """The score to match is that of the last model that a person chose, so small losses cannot add up."""
    found = checking.built_in_tally(version, shelf)
    if wanted.cause == "request":
        to_match = found.share
    elif live:
        to_match = live.checks[0].score if live.status == "refused" else live.checks[0].to_match
    else:
        to_match = checking.built_in_tally(Version(), shelf).share
    return Check("built-in", found.labels, found.share, to_match)


def _held_out_check(
    taught: Sequence[Taught], trained: Callable[[Sequence[Taught]], Version], shelf: Shelf, live: ModelVersion | None
) -> Check:
    """The live model may have learnt the held-out labels, so it is made again without them."""
    kept, held = checking.split(taught)
    earlier = [each for each in kept if live and live.read_at and each.at <= live.read_at.timestamp()]
    to_match = checking.tally(trained(earlier) if earlier else Version(), held, shelf)
    found = checking.tally(trained(kept), held, shelf)
    return Check("held-out", found.labels, found.share, to_match.share)
