"""Each operation is written once, as a generator of steps, which `_drivers` runs blocking or awaited.

A step is a request, for which the generator is sent the response or the network's error, or a pause.
"""

import json
import os
import random
import time
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from http import HTTPStatus
from typing import Any, ClassVar, Generic, TypeVar
from urllib.parse import quote
from uuid import UUID, uuid4

import httpx

from sayso_client.errors import OverQuota, SaysoError, StillPending, Unreachable, error_for

T = TypeVar("T")

DEFAULT_URL = "http://127.0.0.1:8000"
FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 10
LONGEST_POLL_SECONDS = 2
LONGEST_NAME = 255
_OUTAGES = (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.GATEWAY_TIMEOUT)


@dataclass(frozen=True)
class Send:
    method: str
    url: str
    options: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class Pages(Generic[T]):
    path: str
    query: Mapping[str, Any]


Steps = Generator[Send | Pause, Any, T]


class Connection:
    """A server's address, and one credential for it."""

    _prefix: ClassVar[str]
    _variable: ClassVar[str]

    def __init__(self, url: str | None, credential: str | None, retries: int) -> None:
        self.url = (url or os.environ.get("SAYSO_URL") or DEFAULT_URL).rstrip("/")
        self.retries = retries
        self._credential = (os.environ.get(self._variable, "") if credential is None else credential).strip()
        if not self.url.startswith(("http://", "https://")):
            raise ValueError("The first argument, or SAYSO_URL, must look like https://sayso.example.com.")
        if not (self._credential.startswith(self._prefix) and self._credential.isprintable()):
            wanted = f"{type(self).__name__} takes a credential that starts with {self._prefix}."
            raise ValueError(f"{wanted} Pass one, or set {self._variable}.")

    def _send(
        self, method: str, path: str, idempotency_key: str | None = None, **options: Any
    ) -> Steps[httpx.Response]:
        headers = {"Authorization": f"Bearer {self._credential}", **options.pop("headers", {})}
        if method == "POST":
            headers["Idempotency-Key"] = idempotency_key or str(uuid4())
        request = Send(method, f"{self.url}/api/v1{path}", {"headers": headers, **options})
        attempt = 0
        while True:
            outcome = yield request
            if isinstance(outcome, httpx.Response) and outcome.is_success:
                return outcome
            error, pause = _failure(outcome, attempt)
            if pause is None or attempt >= self.retries:
                raise error
            yield Pause(pause)
            attempt += 1

    def _json(
        self,
        method: str,
        path: str,
        body: Mapping[str, Any] | None = None,
        *,
        idempotency_key: str | None = None,
        **query: Any,
    ) -> Steps[Any]:
        options: dict[str, Any] = {"params": without_none(query)}
        if body is not None:
            options["content"] = json.dumps(body, default=as_text)
            options["headers"] = {"Content-Type": "application/json"}
        return decoded((yield from self._send(method, path, idempotency_key, **options)))

    def _page(self, pages: Pages[T]) -> Steps[tuple[list[T], Pages[T] | None]]:
        page = yield from self._json("GET", pages.path, **pages.query)
        # `next` has the server's public address, which need not be the one that we were given.
        rest: Pages[T] | None = page["next"] and Pages(pages.path, dict(httpx.URL(page["next"]).params))
        return page["results"], rest

    def _poll(self, path: str, is_done: Callable[[Any], bool], timeout: float) -> Steps[Any]:
        deadline, pause = time.monotonic() + timeout, 0.05
        while not is_done(answer := (yield from self._json("GET", path))):
            if (left := deadline - time.monotonic()) <= 0:
                raise StillPending(f"Gave up on {path} after {timeout:g} seconds. You can wait again.")
            yield Pause(min(pause, left))
            pause = min(pause * 1.5, LONGEST_POLL_SECONDS)
        return answer


def _failure(outcome: httpx.Response | httpx.TransportError, attempt: int) -> tuple[SaysoError, float | None]:
    """The error, and how long to pause before another attempt, if one could help."""
    backoff = min(FIRST_PAUSE_SECONDS * 2**attempt, LONGEST_PAUSE_SECONDS) * random.uniform(0.5, 1)
    if not isinstance(outcome, httpx.Response):
        error: SaysoError = Unreachable(f"Sayso did not answer ({type(outcome).__name__}). Is it running?")
        error.__cause__ = outcome
        return error, backoff
    error = error_for(outcome)
    if outcome.status_code in _OUTAGES or (isinstance(error, OverQuota) and error.code == "rate_limited"):
        asked = outcome.headers.get("Retry-After", "")
        pause = max(backoff, int(asked) if asked.isdecimal() else 0)
        return error, pause if pause <= LONGEST_PAUSE_SECONDS else None
    return error, None


def decoded(response: httpx.Response) -> Any:
    if response.status_code == HTTPStatus.NO_CONTENT:
        return None
    if response.headers.get("Content-Type") != "application/json":
        raise error_for(response)
    return response.json()


def path_of(*parts: str | UUID) -> str:
    """A path in which no part can name another route."""
    for part in map(str, parts):
        if "/" in part or not part.strip(".") or len(part) > LONGEST_NAME:
            raise ValueError(f"{part[:LONGEST_NAME]!r} is not an id or a name.")
    return "".join(f"/{quote(str(part), safe='', errors='replace')}" for part in parts)


def without_none(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def as_text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, str | UUID):
        return str(value)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")
