import pytest

from tests.graph.motion import TABLE, Bank


@pytest.fixture
def bank(school):
    school.import_curriculum("motion", TABLE)
    return Bank(school)
