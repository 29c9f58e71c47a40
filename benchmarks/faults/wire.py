"""HTTP as a careful host speaks it: each request is repeated, under one key, until it is answered."""

import io
import time
import uuid
import zipfile
from collections.abc import Collection
from typing import Any

import httpx

from benchmarks.faults.ledger import Attempt, Ledger, Life

PATIENCE_SECONDS = 180
PAUSE_SECONDS = 0.2


class Surprise(Exception):
    """An answer that contradicts what was acknowledged earlier, or none at all."""


class Wire:
    def __init__(self, http: httpx.Client, ledger: Ledger, life: Life) -> None:
        self.http, self.ledger, self.life = http, ledger, life

    def send(
        self,
        kind: str,
        method: str,
        url: str,
        *,
        expect: Collection[int],
        if_repeated: Collection[int] = (),
        credential: str = "",
        **request: Any,
    ) -> httpx.Response:
        """`if_repeated` are the statuses that are right only when an unanswered attempt took effect."""
        headers = {"Authorization": f"Bearer {credential}"} if credential else {}
        if credential and method == "POST":
            headers["Idempotency-Key"] = str(uuid.uuid4())
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (answer := self._attempt(kind, method, url, headers=headers, **request)) is None:
            if time.monotonic() > deadline:
                raise Surprise(f"{kind} got no answer in {PATIENCE_SECONDS} s")
            expect = {*expect, *if_repeated}
            time.sleep(PAUSE_SECONDS)
        if answer.status_code not in expect:
            raise Surprise(f"{kind} got {answer.status_code}: {answer.text[:200]}")
        return answer

    def _attempt(self, kind: str, method: str, url: str, **request: Any) -> httpx.Response | None:
        started = time.monotonic()
        try:
            answer = self.http.request(method, url, **request)
        except httpx.TransportError:
            self.ledger.attempts.append(Attempt(kind, started, time.monotonic(), None))
            return None
        self.ledger.attempts.append(Attempt(kind, started, time.monotonic(), answer.status_code))
        self.ledger.inspect(self.life, kind, readable(answer.content))
        return None if answer.is_server_error else answer


def readable(content: bytes) -> str:
    """All the text in some bytes, those of a ZIP's members included."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content.decode(errors="replace")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return "\n".join(readable(archive.read(name)) for name in archive.namelist())
