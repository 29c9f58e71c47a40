"""How long a request waits for PostgreSQL.

The driver's own timeouts notice a machine that has gone. They miss a frozen server, whose kernel keeps its
connections open, and that server enforces no `statement_timeout`. A second connection tells it from a slow
statement: while the server accepts one, the statement may go on.
"""

import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

import psycopg
from django import db
from psycopg.errors import ConnectionTimeout

T = TypeVar("T")

SILENCE_SECONDS = 3
PROBE_SECONDS = 2
# For a pooler that answers in a frozen server's place.
LONGEST_STATEMENT_SECONDS = 60
REQUEST_LOCK_TIMEOUT, BACKGROUND_LOCK_TIMEOUT = "8s", "60s"
# Classes of SQLSTATE: the connection failed, resources ran out, the server is stopping.
_OUTAGES = ("08", "53", "57P")


class Silent(psycopg.OperationalError):
    """The server has stopped answering."""


@dataclass
class _Request:
    has_given_up: bool = False


_request: ContextVar[_Request | None] = ContextVar("request", default=None)


@contextmanager
def for_a_request() -> Iterator[None]:
    """Workers and commands have nobody waiting, and sit out a frozen server."""
    token = _request.set(_Request())
    try:
        yield
    finally:
        _request.reset(token)


def lock_timeout() -> str:
    return REQUEST_LOCK_TIMEOUT if _request.get() else BACKGROUND_LOCK_TIMEOUT


def refuse_a_second_wait() -> None:
    """Raise if this request has found the server silent, since its clean-up would wait as long again."""
    if (request := _request.get()) and request.has_given_up:
        raise Silent("The database does not answer.")


class WatchedConnection(psycopg.Connection[Any]):
    """Closes itself, and raises `Silent`, when a request waits for a server that has stopped answering."""

    def wait(self, gen: Generator[Any, Any, T], *args: Any, **kwargs: Any) -> T:
        request = _request.get()
        return super().wait(self._watched(gen, request) if request else gen, *args, **kwargs)

    def _watched(self, steps: Generator[Any, Any, T], request: _Request) -> Generator[Any, Any, T]:
        began = heard = time.monotonic()
        try:
            wanted = next(steps)
            while True:
                # psycopg resumes its generator ten times a second, whether or not the socket is ready.
                if not (ready := (yield wanted)) and time.monotonic() > heard + SILENCE_SECONDS:
                    if heard > began + LONGEST_STATEMENT_SECONDS or not self._server_answers():
                        self.pgconn.finish()
                        request.has_given_up = True
                        raise Silent("The database does not answer.")
                    heard = time.monotonic()
                wanted = steps.send(ready)
        except StopIteration as finished:
            result: T = finished.value
            return result

    def _server_answers(self) -> bool:
        try:
            psycopg.connect(self.info.dsn, password=self.info.password, connect_timeout=PROBE_SECONDS).close()
        except psycopg.OperationalError as error:
            return not isinstance(error, ConnectionTimeout)  # a refusal is an answer too
        return True


def is_outage(error: BaseException) -> bool:
    """Whether one of Django's errors means that the server is down, and not that a statement failed."""
    state = getattr(error.__cause__, "sqlstate", None)
    is_operational = isinstance(error, db.OperationalError | db.InterfaceError)
    return is_operational and (state is None or state.startswith(_OUTAGES))
