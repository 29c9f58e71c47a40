"""A test for your own suite. It needs a running server, SAYSO_URL and SAYSO_INSTALLATION_KEY."""

from sayso_client import Host
from sayso_client.testing import Person


def test_a_confirmed_memory_is_remembered_in_the_next_chat(sayso: Host) -> None:
    sayso.put_agent("acme/helper", memories=True)
    first, second = (sayso.open_session("ann", "acme/helper")["id"] for _ in range(2))
    sayso.open_round(first).dispatch("memory_propose", {"text": "Is vegetarian."})
    Person(sayso, "ann").confirm()
    assert [one["text"] for one in sayso.open_round(second).memories] == ["Is vegetarian."]
