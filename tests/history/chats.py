"""What the tests of history say and look for."""

from gateway.actions import sweeping
from tests.cast import AGENT, work

NURSERY = "Had to drop my son at nursery, anyway."


def say(host, *messages, user="ann", agent=AGENT, **terms):
    """One chat, embedded by the worker. Gives the ids of its messages."""
    chat = host.session(user, agent, **terms)
    ids = [chat.round(message=message)["kept_message"] for message in messages]
    sweeping.sweep()
    work()
    return ids


def recalled(host, query=None, user="ann", agent=AGENT, terms=None, **request):
    """What the first round of a new chat is given."""
    turn = host.session(user, agent, **(terms or {})).round(query=query, **request)
    return [one["text"] for one in turn["history"]]


def kept(host, user="ann"):
    return [one["text"] for one in host.get(f"/history?user={user}")["results"]]


def move_in(host, *messages, expect=None, at="2026-03-01T18:00:00Z"):
    listed = [{"at": at, **({"text": one} if isinstance(one, str) else one)} for one in messages]
    return host.post("/history", {"user": "ann", "agent": AGENT, "messages": listed}, expect=expect)
