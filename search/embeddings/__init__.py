"""Turns text into unit vectors, with a local ONNX model or an OpenAI-compatible endpoint."""

from search.embeddings.base import Embedder, EmbedderDown
from search.embeddings.configured import get_embedder, prepare_embedder
from search.embeddings.options import MAX_DIMENSIONS
from search.embeddings.timeouts import patiently

__all__ = ["MAX_DIMENSIONS", "Embedder", "EmbedderDown", "get_embedder", "patiently", "prepare_embedder"]
