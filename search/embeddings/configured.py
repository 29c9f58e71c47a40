"""Chooses the embedder that the settings name."""

from functools import lru_cache
from pathlib import Path

from django.conf import settings

from search.embeddings.base import Embedder
from search.embeddings.local import LocalEmbedder
from search.embeddings.options import Options
from search.embeddings.sources import find_source


def get_embedder() -> Embedder:
    """This process's embedder. Nothing is loaded until it first embeds."""
    return _embedder_for(
        settings.SAYSO_EMBEDDING_MODEL,
        settings.SAYSO_EMBEDDING_URL,
        settings.SAYSO_EMBEDDING_KEY,
        settings.SAYSO_MODELS_DIR,
        Options(
            dimensions=settings.SAYSO_EMBEDDING_DIMENSIONS,
            query_prefix=settings.SAYSO_EMBEDDING_QUERY_PREFIX,
            passage_prefix=settings.SAYSO_EMBEDDING_PASSAGE_PREFIX,
            pooling=settings.SAYSO_EMBEDDING_POOLING,
        ),
    )


def prepare_embedder() -> None:
    """Download the model unless it is cached, and check that it can be used.

    Call this at start-up: embedding never downloads, so that no request waits for the hub.
    """
    get_embedder().prepare()


@lru_cache(maxsize=2)
def _embedder_for(model: str, url: str, key: str, models_dir: Path, options: Options) -> Embedder:
    if url:
        from search.embeddings.endpoint import EndpointEmbedder  # spares other setups the HTTP client

        return EndpointEmbedder(url, model, key, options)
    return LocalEmbedder(find_source(model, Path(models_dir)), options)
