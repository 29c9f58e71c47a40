import pytest


@pytest.fixture
def host(host):
    host.declare(history="on", memories=True)
    return host
