"""Connections to SQLite or Postgres."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, partial
from threading import Lock
from typing import Any

from sqlalchemy import URL, Connection, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DisconnectionError, OperationalError
from sqlalchemy.pool import ConnectionPoolEntry

from lessontag.errors import UnavailableError
from lessontag.settings import Settings

_IDLE_SECONDS = 0.2

Upsert = postgresql.Insert | sqlite.Insert


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.embedded_database))
    url = make_url(settings.database_url)
    return url if url.drivername == "sqlite" else url.set(drivername="postgresql+psycopg")


class Database:
    def __init__(self, settings: Settings) -> None:
        url = database_url(settings)
        self.is_sqlite = url.drivername == "sqlite"
        if self.is_sqlite:
            settings.folder()
        self.engine = create_engine(
            url,
            pool_size=10,
            hide_parameters=True,  # documents' text must not reach a log
            json_serializer=partial(json.dumps, ensure_ascii=False),
            connect_args={"timeout": 60, "isolation_level": None} if self.is_sqlite else {"connect_timeout": 5},
        )
        # SQLite makes a waiting writer sleep and poll; threads of one process queue here instead.
        self._turn: AbstractContextManager[Any] = Lock() if self.is_sqlite else nullcontext()
        if self.is_sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)
        else:
            event.listen(self.engine, "checkout", _ping_if_idle)

    @contextmanager
    def glancing(self) -> Iterator[Connection]:
        """A connection for one query, without the round trips that open and close a transaction."""
        with _outage_explained(), self.engine.connect() as connection:
            yield connection if self.is_sqlite else connection.execution_options(isolation_level="AUTOCOMMIT")

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection whose statements all see the catalogue at one moment."""
        with _outage_explained(), self.engine.connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
                # A plan that was kept from a common word reads the whole index for a rare one.
                connection.exec_driver_sql("SET LOCAL plan_cache_mode = force_custom_plan")
            yield connection
            # A rollback would make psycopg forget its prepared statements.
            connection.commit()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction. Lock rows in one order to avoid deadlock: file, resources by id, jobs."""
        with _outage_explained(), self._turn, self.engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self.engine.dispose()


def upsert(connection: Connection, table: Table) -> Upsert:
    """An insert that takes an ON CONFLICT clause."""
    return _upsert(connection.dialect.name, table)


@cache
def _upsert(dialect: str, table: Table) -> Upsert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


def insert_many(connection: Connection, table: str, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Insert values that the driver takes as they are. COPY costs Postgres and Python a fraction of INSERT."""
    target = f"{table} ({', '.join(columns)})"
    if not rows:
        return
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"INSERT INTO {target} VALUES ({', '.join('?' * len(columns))})", rows)
        return
    driver: Any = connection.connection.driver_connection
    try:
        with driver.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    except driver.OperationalError as error:
        connection.invalidate()
        raise OperationalError("COPY", None, error) from error


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST")


def _ping_if_idle(connection: Any, record: ConnectionPoolEntry, _: object) -> None:
    """Replace a connection that a restart has cut. Pinging a busy one too would cost a tenth of each upload."""
    now = time.monotonic()
    if now - record.info.get("used_at", now) > _IDLE_SECONDS:
        try:
            connection.execute("")
            connection.commit()
        except connection.Error as error:
            raise DisconnectionError from error
    record.info["used_at"] = now


@contextmanager
def _outage_explained() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        cause = str(error.orig).strip().partition("\n")[0]
        raise UnavailableError(f"The catalogue's database cannot be used: {cause}") from error
