from itertools import count

import pytest
from sayso_client import Host

from tests.cast import AGENT, KEYS
from tests.journeys.browser import chromium, new_page, page  # noqa: F401  fixtures
from tests.journeys.stack import Stack

_NUMBERS = count(1)


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """A real `sayso serve`, shared by the whole run: give each test a tenant of its own."""
    with Stack(tmp_path_factory.mktemp("stack") / "data") as running:
        yield running


@pytest.fixture
def tenant(stack):
    """What `sayso bootstrap` printed for a new tenant and its admin."""
    number = next(_NUMBERS)
    return stack.bootstrap(f"acme{number}", operator=f"ada{number}")


@pytest.fixture
def sayso(stack, tenant):
    """The Python client, as that tenant's host, which has declared its agent."""
    with Host(stack.url, tenant["key"]) as host:
        host.put_agent(AGENT, title="Helper", preferences=KEYS)
        yield host
