"""Which memories matter whatever is asked: what a person's safety depends on, and who they are.

An allergy does not resemble a request for a recipe, and an imported memory was judged by no agent. So each
kind is a direction among the vectors, fitted to a few examples. That works with any model, in every language
that the model knows, and costs one product for each memory.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from search.embeddings import EmbedderDown, get_embedder
from search.embeddings.base import Embedder, Vectors

KINDS = ("safety", "identity")
_EXAMPLES = Path(__file__).with_name("essential_examples.toml")


class Direction(NamedTuple):
    """A vector's product with `vector`, less `offset`, is about 1 for its kind and 0 for other memories."""

    vector: Vectors
    offset: float


def directions() -> list[Direction]:
    """One for each of KINDS, or none while the embedder is down."""
    try:
        return _fitted(get_embedder())
    except EmbedderDown:
        return []


@cache
def _fitted(embedder: Embedder) -> list[Direction]:
    examples = tomllib.loads(_EXAMPLES.read_text(encoding="utf-8"))
    vectors = embedder.embed([text for texts in examples.values() for text in texts])
    kinds = np.array([kind for kind, texts in examples.items() for _ in texts])
    return [_fit(vectors, kinds == kind) for kind in KINDS]


def _fit(vectors: Vectors, is_of_kind: np.ndarray) -> Direction:
    """Ridge regression, scaled by the means of the two groups."""
    centred = vectors - vectors.mean(axis=0)
    gram = centred @ centred.T
    ridge = np.trace(gram) / len(gram) * np.eye(len(gram))
    weights = centred.T @ np.linalg.solve(gram + ridge, is_of_kind - is_of_kind.mean())
    products = vectors @ weights
    others = products[~is_of_kind].mean()
    spread = (products[is_of_kind].mean() - others) or 1
    return Direction((weights / spread).astype(np.float32), float(others / spread))
