import pytest

from tests.cast import Session


@pytest.fixture
def talk(host, clock):
    """Opens a new session and round for a user, however much time has passed, offering nothing."""

    def open_round(user="ann") -> Session:
        session = host.session(user)
        session.round(intention=False)
        return session

    return open_round
