import pytest

from tests.hosted_client import HostedClient


@pytest.fixture
def chat(host):
    """A registered client of the hosted agent, which nobody has connected yet."""
    host.declare(hosted_mcp=True, memories=True, roles={"reader": {"tools": "material.list"}})
    return HostedClient()
