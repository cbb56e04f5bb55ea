"""Bringing a database up to this release's schema."""

import fcntl
from pathlib import Path

from sqlalchemy import Connection, func, inspect, select

from lessontag.catalogue.database import Database
from lessontag.errors import UnavailableError

MIGRATIONS = Path(__file__).parent / "migrations"
_ADVISORY_LOCK = 0x1E550


def migrate(database: Database) -> None:
    """Safe to call from many processes at once: one migrates and the others wait."""
    known = sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
    with database.reading() as connection:
        current = _revision(connection)
    if current == known[-1]:
        return
    if current is not None and current not in known:
        raise UnavailableError("The catalogue was written by a newer release of Lessontag. Upgrade this one.")

    from alembic import command
    from alembic.config import Config

    if database.is_sqlite:
        _use_write_ahead_log(database)
    with database.writing() as connection:
        if not database.is_sqlite:
            connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _use_write_ahead_log(database: Database) -> None:
    # Two processes that switch modes at once get "database is locked" without waiting, so they take turns.
    with (
        Path(f"{database.engine.url.database}.lock").open("w") as lock,
        database.engine.connect() as connection,
    ):
        fcntl.flock(lock, fcntl.LOCK_EX)
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
