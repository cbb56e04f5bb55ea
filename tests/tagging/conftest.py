import pytest

from lessontag.curriculum.shelf import Shelf
from lessontag.tagging.context import Context


@pytest.fixture(scope="session")
def tag(tagger):
    built_in = Shelf()

    def run(text, shelf=built_in, **known):
        return next(tagger.tag([(text, Context(**known))], shelf))[1]

    return run
