"""Embeds in this process, with a model that is loaded on first use."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np
from celery import current_task
from django.core.exceptions import ImproperlyConfigured

from search.embeddings.base import Embedder, EmbedderDown, Vectors, identity
from search.embeddings.library import LibraryEncoder
from search.embeddings.options import DEFAULTS, Options
from search.embeddings.sources import Folder

if TYPE_CHECKING:
    from search.embeddings.encoder import Encoder

# Each thread keeps working memory, and a container may see far more cores than it is allowed to use.
MAX_THREADS = 8


class LocalEmbedder(Embedder):
    def __init__(self, source: Folder, options: Options = DEFAULTS) -> None:
        super().__init__(options)
        self._source = source
        self._encoder: Encoder | LibraryEncoder | None = None
        self._loading = threading.Lock()

    @property
    def model(self) -> str:
        return identity(self._source.identity(), self._options.fingerprint)

    def prepare(self) -> None:
        self._source.fetch()
        try:
            self._unit_rows(["A first sentence."])
        except EmbedderDown as error:
            raise ImproperlyConfigured(f"{error} Check SAYSO_EMBEDDING_MODEL.") from error
        self.unrelated_cosine()  # measured once, for every fork

    def _compute(self, texts: Sequence[str]) -> Vectors:
        encoder = self._encoder or self._load()
        try:
            # One at a time: an int8 model scales its activations over the whole batch, so a text's
            # vector would depend on its companions. On one thread a batch is no faster anyway.
            rows = np.stack(_on_idle_cores(encoder.encode, texts))
        except Exception as error:  # onnxruntime's errors share no base class, and may quote the input
            raise EmbedderDown(f"The embedding model failed to run ({type(error).__name__}).") from None
        return rows[:, : self._options.dimensions or None]

    def _load(self) -> "Encoder | LibraryEncoder":
        with self._loading:
            if self._encoder is None:
                weights = self._source.weights()
                # Otherwise importing the runtime starts a thread that reports to its maker.
                os.environ["ORT_DISABLE_TELEMETRY"] = "1"
                from search.embeddings.encoder import Encoder  # only processes that embed pay for the runtime

                try:
                    if weights.suffix == ".onnx":
                        self._encoder = Encoder(self._source.path, weights, self._options.pooling)
                    else:
                        self._encoder = LibraryEncoder(self._source.path, self._options.pooling)
                except Exception as error:
                    raise ImproperlyConfigured(
                        f"The embedding model in {self._source.path} cannot be loaded: {error}"
                    ) from error
            return self._encoder


def _on_idle_cores(encode: Callable[[str], Vectors], texts: Sequence[str]) -> list[Vectors]:
    """Only a worker spreads out: its threads inherit its low priority, so they yield to every request."""
    threads = min(len(texts), _cores(), MAX_THREADS) if current_task else 1
    if threads == 1:
        return [encode(text) for text in texts]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(encode, texts))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
