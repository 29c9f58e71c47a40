from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from search.embeddings import MAX_DIMENSIONS, get_embedder


def embed(contents: Sequence[str]) -> NDArray[np.float32]:
    """Vectors as wide as the column. The padding is zeros, which leave cosine unchanged."""
    vectors = get_embedder().embed(contents)
    return np.pad(vectors, ((0, 0), (0, MAX_DIMENSIONS - vectors.shape[1])))
