import gc
from contextlib import ExitStack, closing

import hypothesis
import pytest

from lessontag.reading.capped import CappedReader
from lessontag.settings import Settings
from lessontag.tagging.tagger import Tagger
from tests.running import Service, environment
from tests.school import School
from tests.servers import Postgres, Redis

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
hypothesis.settings.load_profile("seeded")
gc.set_threshold(100_000)  # the models are millions of objects, which each collection would go through


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with closing(Redis()) as server:
        yield server


@pytest.fixture(scope="session")
def tagger():
    return Tagger()


@pytest.fixture(scope="session")
def reader():
    with closing(CappedReader(Settings().read_memory_mb)) as found:
        yield found


@pytest.fixture(params=["embedded", "cluster"])
def addresses(request):
    """Every test that uses this runs twice: on the defaults, and on Postgres and Redis."""
    if request.param == "embedded":
        return {"database_url": None, "broker_url": None}
    servers = {"database_url": "postgres", "broker_url": "redis"}
    return {name: request.getfixturevalue(server).new_database() for name, server in servers.items()}


@pytest.fixture
def school(tmp_path, addresses, tagger, reader):
    with closing(School(Settings(home=tmp_path / "home", max_upload_mb=20, **addresses), tagger)) as found:
        found.pipeline.opener.reader = reader  # starting one costs more than most tests
        yield found


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as stack:

        def start(arguments=("--port", "0"), **settings):
            return stack.enter_context(closing(Service(environment(tmp_path / "home", **settings), arguments)))

        yield start
