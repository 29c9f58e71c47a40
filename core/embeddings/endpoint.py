"""Embeds through an OpenAI-compatible endpoint."""

import logging
import time
from collections.abc import Sequence
from functools import cached_property

import httpx
import numpy as np
from django.core.exceptions import ImproperlyConfigured

from core.embeddings.base import Embedder, EmbedderDown, Vectors, identity

logger = logging.getLogger(__name__)

BATCH_SIZE = 32
CONNECT_SECONDS = 1.0
# A lone text is a query or a want, and someone is waiting for it. Batches come from workers.
SINGLE_SECONDS = 2.0
BATCH_SECONDS = 30.0
# After a failure the endpoint is left alone this long, so that an outage delays few requests.
PAUSE_SECONDS = 5.0


class EndpointEmbedder(Embedder):
    def __init__(self, url: str, name: str, key: str) -> None:
        base, _, query = url.strip().partition("?")
        base = base.rstrip("/").removesuffix("/embeddings")
        self._url = f"{base}/embeddings?{query}".removesuffix("?")
        self._name = name
        self._key = key.strip()
        # Some servers answer with their one model whatever is asked for, so the address counts too.
        self._identity = identity(name, base.split("://")[-1].rpartition("@")[2].encode())
        self._paused_until = 0.0

    @property
    def model(self) -> str:
        return self._identity

    def prepare(self) -> None:
        try:
            self._unit_rows(["A first sentence.", "A second one."])
        except EmbedderDown as error:
            # An outage must not stop the service from starting.
            logger.warning("%s Search uses keywords alone until it answers.", error)

    @cached_property
    def _client(self) -> httpx.Client:
        if not (self._key.isascii() and self._key.isprintable()):
            raise ImproperlyConfigured("SAYSO_EMBEDDING_KEY holds a character that a header cannot carry.")
        return httpx.Client(headers={"Authorization": f"Bearer {self._key}"} if self._key else {})

    def _compute(self, texts: Sequence[str]) -> Vectors:
        if time.monotonic() < self._paused_until:
            raise EmbedderDown("The embedding endpoint failed a moment ago.")
        seconds = SINGLE_SECONDS if len(texts) == 1 else BATCH_SECONDS
        batches = [texts[start : start + BATCH_SIZE] for start in range(0, len(texts), BATCH_SIZE)]
        answers = [_rows(self._post(batch, seconds), len(batch)) for batch in batches]
        if len({rows.shape[1] for rows in answers}) > 1:
            raise EmbedderDown("The embedding endpoint gave vectors of different widths.")
        return np.concatenate(answers)

    def _post(self, texts: Sequence[str], seconds: float) -> httpx.Response:
        """Errors never quote the answer or the address: one may echo the text, the other hold a secret."""
        body = {"model": self._name, "input": list(texts), "encoding_format": "float"}
        timeout = httpx.Timeout(seconds, connect=CONNECT_SECONDS)
        try:
            response = self._client.post(self._url, json=body, timeout=timeout)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise ImproperlyConfigured("SAYSO_EMBEDDING_URL is not an http or https address.") from None
        except httpx.HTTPError as error:
            raise self._outage(f"did not answer ({type(error).__name__})") from None
        if response.is_server_error or response.status_code in (408, 429):
            raise self._outage(f"answered {response.status_code}")
        if not response.is_success:
            # No pause: one text that the endpoint refuses must not take it away from everyone.
            raise ImproperlyConfigured(
                f"The embedding endpoint answered {response.status_code}. "
                "Check SAYSO_EMBEDDING_URL, SAYSO_EMBEDDING_KEY and SAYSO_EMBEDDING_MODEL."
            )
        return response

    def _outage(self, cause: str) -> EmbedderDown:
        self._paused_until = time.monotonic() + PAUSE_SECONDS
        return EmbedderDown(f"The embedding endpoint {cause}.")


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
