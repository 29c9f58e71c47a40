"""What every embedder promises, whichever way it computes its vectors."""

import hashlib
import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from django.core.exceptions import ImproperlyConfigured
from numpy.typing import NDArray

from search.embeddings.options import DEFAULTS, MAX_DIMENSIONS, Options

logger = logging.getLogger(__name__)

MAX_IDENTITY_LENGTH = 200
# More than a model reads, so that a huge query costs no more than a long one.
MAX_CHARACTERS = 4000

_PROBE_QUESTIONS = ("Who won the cup final?", "How do I reset my password?", "When is the invoice due?")
_PROBE_TEXTS = (
    "Basalt forms when lava cools quickly at the surface.",
    "Knead the dough, and leave it to rise under a cloth.",
    "The violin has four strings, tuned in fifths.",
)

Vectors = NDArray[np.float32]
Cosines = TypeVar("Cosines", float, NDArray[np.floating[Any]])


class EmbedderDown(Exception):
    """No vectors can be had right now. The message names the cause, and never holds the text."""


class Embedder(ABC):
    def __init__(self, options: Options = DEFAULTS) -> None:
        self._options = options
        self._unrelated: float | None = None

    @property
    @abstractmethod
    def model(self) -> str:
        """The identity to store beside each vector. Vectors are comparable only when theirs is equal."""

    @abstractmethod
    def prepare(self) -> None:
        """Fetch what is missing and try the model. Raises ImproperlyConfigured if it cannot be used."""

    @abstractmethod
    def _compute(self, texts: Sequence[str]) -> Vectors:
        """One row per text. Raises ImproperlyConfigured for a fault that waiting will not mend."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """For texts that are stored: one unit row for each, or EmbedderDown."""
        if not texts:
            return np.empty((0, 0), dtype=np.float32)
        return self._embed(texts, self._options.passage_prefix)

    def embed_query(self, text: str) -> Vectors:
        """For a search among stored texts: one unit vector, or EmbedderDown."""
        vector: Vectors = self._embed([text], self._options.query_prefix)[0]
        return vector

    @property
    def is_symmetric(self) -> bool:
        """Whether a text has the same vector as a query and when it is stored."""
        return self._options.query_prefix == self._options.passage_prefix

    def likeness(self, cosine: Cosines) -> Cosines:
        """Put this model's cosines on the scale of `search.thresholds`: about 0 if unrelated, 1 if equal."""
        unrelated = self.unrelated_cosine()
        return (cosine - unrelated) / (1 - unrelated)

    def unrelated_cosine(self) -> float:
        """What the model gives a question and a text that share nothing: about 0 for some, 0.7 for others."""
        if self._unrelated is None:
            try:
                questions = self._embed(_PROBE_QUESTIONS, self._options.query_prefix)
                self._unrelated = float(np.clip((questions @ self.embed(_PROBE_TEXTS).T).mean(), 0, 0.99))
            except EmbedderDown:
                return 0
        return self._unrelated

    def _embed(self, texts: Sequence[str], prefix: str) -> Vectors:
        try:
            return self._unit_rows(texts, prefix)
        except ImproperlyConfigured as error:
            # Whatever the cause, rounds and intentions must carry on without vectors.
            logger.warning("%s", error)
            raise EmbedderDown(str(error)) from error

    def _unit_rows(self, texts: Sequence[str], prefix: str = "") -> Vectors:
        self._options.check()
        rows = self._compute([prefix + _readable(text) for text in texts])
        width, wanted = rows.shape[1], self._options.dimensions
        if wanted and width != wanted:
            raise ImproperlyConfigured(
                f"The embedding model gives vectors of {width:,} dimensions, "
                f"although SAYSO_EMBEDDING_DIMENSIONS asks for {wanted:,}."
            )
        if width > MAX_DIMENSIONS:
            raise ImproperlyConfigured(
                f"The embedding model gives vectors of {width:,} dimensions, and at most "
                f"{MAX_DIMENSIONS:,} can be stored. Set SAYSO_EMBEDDING_DIMENSIONS if it can shorten them, "
                "or else SAYSO_EMBEDDING_MODEL to a narrower model."
            )
        lengths = np.sqrt((rows * rows).sum(axis=1, keepdims=True))
        if not (np.isfinite(lengths) & (lengths > 0)).all():
            raise EmbedderDown("The embedding model gave a vector that is zero or not finite.")
        unit: Vectors = rows / lengths
        return unit


def identity(name: str, fingerprint: bytes = b"") -> str:
    """`name`, with a digest added when it does not identify the model alone, or has to be cut."""
    if not fingerprint and len(name) <= MAX_IDENTITY_LENGTH:
        return name
    suffix = "#" + hashlib.sha256(name.encode() + fingerprint).hexdigest()[:16]
    return name[: MAX_IDENTITY_LENGTH - len(suffix)] + suffix


def _readable(text: str) -> str:
    # Tokenizers refuse lone surrogates, and endpoints refuse empty input.
    return text.strip()[:MAX_CHARACTERS].encode(errors="replace").decode() or "."
