"""Turns text into unit vectors, with a local ONNX model or an OpenAI-compatible endpoint."""

from core.embeddings.base import MAX_DIMENSIONS, Embedder, EmbedderDown
from core.embeddings.configured import get_embedder, prepare_embedder

__all__ = ["MAX_DIMENSIONS", "Embedder", "EmbedderDown", "get_embedder", "prepare_embedder"]
