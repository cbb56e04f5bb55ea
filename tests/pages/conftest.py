from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect, sync_playwright

from lessontag.settings import Settings
from tests.pages.site import Site
from tests.school import School
from tests.servers import program


@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program("chromium")) as found:
        yield found


@pytest.fixture
def site(tmp_path, browser, tagger):
    with ExitStack() as stack:
        school = stack.enter_context(closing(School(Settings(home=tmp_path / "home", max_upload_mb=20), tagger)))
        found = stack.enter_context(closing(Site(school, browser)))
        yield found
        assert found.faults == []
