import subprocess

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from lessontag.catalogue.store import Catalogue
from lessontag.catalogue.tables import metadata
from lessontag.errors import UnavailableError
from tests.running import COMMAND, environment


def test_the_migrated_schema_is_the_declared_one(school):
    def declared(name, kind, _):
        return kind != "table" or not name.startswith("search_index")

    with school.catalogue.database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": declared})
        assert compare_metadata(context, metadata) == []


def test_a_newer_schema_is_refused(school):
    school.do(lambda connection: connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(UnavailableError, match="newer release"):
        Catalogue(school.catalogue.settings)


def test_processes_that_start_together_migrate_once(tmp_path, addresses):
    env = environment(tmp_path / "home", **addresses)
    processes = [subprocess.Popen([*COMMAND, "key", "list"], env=env) for _ in range(4)]
    assert [process.wait() for process in processes] == [0] * 4
