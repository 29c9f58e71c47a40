"""Embeds through an OpenAI-compatible endpoint."""

import logging
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx
import numpy as np
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import cached_property

from search.embeddings.base import Embedder, EmbedderDown, Vectors, identity
from search.embeddings.options import DEFAULTS, Options
from search.embeddings.timeouts import is_patient, patiently

logger = logging.getLogger(__name__)

BATCH_SIZE = 32
# In a request someone is waiting. A worker can wait for a cold model to load.
CONNECT_SECONDS, PATIENT_CONNECT_SECONDS = 1.0, 10.0
SINGLE_SECONDS, BATCH_SECONDS, PATIENT_SECONDS = 2.0, 5.0, 120.0
# After a failure the endpoint is left alone this long, so that an outage delays few requests.
PAUSE_SECONDS = 5.0
# A worker sits out a few short waits that the endpoint asks for. After a long one the job is sent again.
SHORT_WAIT_SECONDS, MOST_WAITS = 60.0, 3
LONGEST_PAUSE_SECONDS = 3600.0
# Servers disagree on the status for a batch that is too large.
_MAYBE_TOO_MANY = (400, 413, 422)


class _BatchRefused(Exception):
    pass


class _AskedToWait(EmbedderDown):
    pass


class EndpointEmbedder(Embedder):
    def __init__(self, url: str, name: str, key: str, options: Options = DEFAULTS) -> None:
        super().__init__(options)
        base, _, query = url.strip().partition("?")
        base = base.rstrip("/").removesuffix("/embeddings")
        self._url = f"{base}/embeddings?{query}".removesuffix("?")
        self._name = name
        self._key = key.strip()
        # Some servers answer with their one model whatever is asked for, so the address counts too.
        self._identity = identity(
            name, base.split("://")[-1].rpartition("@")[2].encode() + options.fingerprint
        )
        self._batch_size = BATCH_SIZE
        self._paused_until = 0.0

    @property
    def model(self) -> str:
        return self._identity

    def prepare(self) -> None:
        if self._options.pooling:
            raise ImproperlyConfigured(
                "SAYSO_EMBEDDING_POOLING is for a local model. An endpoint does its own."
            )
        try:
            with patiently():
                self._unit_rows(["A first sentence.", "A second one."])
        except EmbedderDown as error:
            # An outage must not stop the service from starting.
            logger.warning("%s Search uses keywords alone until it answers.", error)

    @cached_property
    def _client(self) -> httpx.Client:
        if not (self._key.isascii() and self._key.isprintable()):
            raise ImproperlyConfigured("SAYSO_EMBEDDING_KEY holds a character that a header cannot carry.")
        headers = {"Authorization": f"Bearer {self._key}"}
        if "/openai/deployments/" in self._url:  # Azure's deployments take their key in a header of their own
            headers["api-key"] = self._key
        return httpx.Client(headers=headers if self._key else {})

    def _compute(self, texts: Sequence[str]) -> Vectors:
        answers: list[Vectors] = []
        done, size = 0, self._batch_size
        while batch := texts[done : done + size]:
            try:
                answers.append(_rows(self._ask(batch), len(batch)))
                done += len(batch)
            except _BatchRefused:
                size = (len(batch) + 1) // 2
        # Kept only after a success: one text that the endpoint refuses says nothing of its batch size.
        self._batch_size = size
        if len({rows.shape[1] for rows in answers}) > 1:
            raise EmbedderDown("The embedding endpoint gave vectors of different widths.")
        return np.concatenate(answers)

    def _ask(self, texts: Sequence[str]) -> httpx.Response:
        for _ in range(MOST_WAITS if is_patient() else 0):
            self._wait_out_pause(SHORT_WAIT_SECONDS)
            with suppress(_AskedToWait):
                return self._post(texts)
        self._wait_out_pause(SHORT_WAIT_SECONDS if is_patient() else 0)
        return self._post(texts)

    def _wait_out_pause(self, at_most: float) -> None:
        left = self._paused_until - time.monotonic()
        if left > at_most:
            raise EmbedderDown("The embedding endpoint failed a moment ago.")
        if left > 0:
            time.sleep(left)

    def _post(self, texts: Sequence[str]) -> httpx.Response:
        """Errors never quote the answer or the address: one may echo the text, the other hold a secret."""
        body: dict[str, object] = {"model": self._name, "input": list(texts), "encoding_format": "float"}
        if self._options.dimensions:
            body["dimensions"] = self._options.dimensions
        try:
            response = self._client.post(self._url, json=body, timeout=_timeout(len(texts)))
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise ImproperlyConfigured("SAYSO_EMBEDDING_URL is not an http or https address.") from None
        except httpx.HTTPError as error:
            raise self._outage(f"did not answer ({type(error).__name__})") from None
        status = response.status_code
        if response.is_server_error or status in (408, 429):
            raise self._outage(f"answered {status}", _wait_asked_for(response))
        if status in _MAYBE_TOO_MANY and len(texts) > 1:
            raise _BatchRefused
        if not response.is_success:
            # No pause: one text that the endpoint refuses must not take it away from everyone.
            raise ImproperlyConfigured(
                f"The embedding endpoint answered {status}. Check SAYSO_EMBEDDING_URL, "
                "SAYSO_EMBEDDING_KEY, SAYSO_EMBEDDING_MODEL and SAYSO_EMBEDDING_DIMENSIONS."
            )
        return response

    def _outage(self, cause: str, asked: float | None = None) -> EmbedderDown:
        pause = PAUSE_SECONDS if asked is None else asked
        self._paused_until = time.monotonic() + pause
        logger.warning("The embedding endpoint %s, and is left alone for %.1f s.", cause, pause)
        return (EmbedderDown if asked is None else _AskedToWait)(f"The embedding endpoint {cause}.")


def _timeout(texts: int) -> httpx.Timeout:
    if is_patient():
        return httpx.Timeout(PATIENT_SECONDS, connect=PATIENT_CONNECT_SECONDS)
    return httpx.Timeout(SINGLE_SECONDS if texts == 1 else BATCH_SECONDS, connect=CONNECT_SECONDS)


def _wait_asked_for(response: httpx.Response) -> float | None:
    """`Retry-After` is seconds or a date."""
    given = response.headers.get("Retry-After", "")
    try:
        seconds = float(given)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(given).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return None if math.isnan(seconds) else min(max(seconds, 0), LONGEST_PAUSE_SECONDS)


def _rows(response: httpx.Response, count: int) -> Vectors:
    unusable = ImproperlyConfigured(
        "The embedding endpoint did not answer with one vector per text. Check SAYSO_EMBEDDING_URL."
    )
    try:
        items = response.json()["data"]
        by_index = {item.get("index", place): item["embedding"] for place, item in enumerate(items)}
        rows = np.array([by_index[index] for index in range(count)], dtype=np.float32)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
        raise unusable from None
    if rows.ndim != 2 or len(items) != count:
        raise unusable
    return rows
