import pytest

from lessontag.curriculum.shelf import Shelf
from lessontag.tagging.context import Context


@pytest.fixture(scope="session")
def tag(tagger):
    built_in = Shelf()

    def run(text, shelf=built_in, **known):
        context = Context(**known)
        return tagger.tag(context.analyse(text), context, shelf)

    return run
