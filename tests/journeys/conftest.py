import pytest

from tests.journeys.browser import chromium, new_page, page  # noqa: F401  fixtures
from tests.journeys.stack import Stack


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """A real `sayso serve`, shared by the whole run: give each test a tenant of its own."""
    with Stack(tmp_path_factory.mktemp("stack") / "data") as running:
        yield running
