"""Orders passages by their keyword and embedding scores together."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.floating[Any]]


def rank(keyword: Scores, cosine: Scores) -> NDArray[np.intp]:
    """Passage numbers, best first; ties keep reading order. A NaN cosine means not embedded yet."""
    if keyword.shape != cosine.shape:
        raise ValueError(f"There are {keyword.size} keyword scores for {cosine.size} cosines.")
    score = _standardised(keyword)
    embedded = ~np.isnan(cosine)
    score[embedded] += _standardised(cosine[embedded])
    return np.argsort(-score, kind="stable")


def _standardised(scores: Scores) -> NDArray[np.float64]:
    if not scores.size:
        return np.zeros(0)
    centred: NDArray[np.float64] = scores - scores.mean(dtype=np.float64)
    spread = float(np.sqrt(np.square(centred).mean()))
    return centred / spread if spread > 1e-6 else np.zeros(scores.size)
