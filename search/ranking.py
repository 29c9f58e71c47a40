"""One score for passages and memories, from a text's cosine and its keywords.

The weights were chosen on half of the sample data, and checked on the rest; see docs/benchmarks.md.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.embeddings import Embedder

Scores = NDArray[np.floating[Any]]

# BM25 grows with the logarithm of the number of texts. This many times that is a match of a few rare words.
SURE_MATCH = 2.7
KEYWORD_WEIGHT = 0.6
# Shared words count for more in a text that is near in meaning, and for this much in one that is not.
LEAST_SUPPORT = 0.5
# An answer often lies just past the passage that names its subject.
NEIGHBOUR_WEIGHT = 0.45
# A relevant text's score lies this far along the way from that of unrelated texts to 1.
RELEVANCE = 0.3


def score(keyword: Scores, cosine: Scores, *, among: int = 0) -> NDArray[np.float64]:
    """A NaN cosine means not embedded yet, and counts as an average one. For a part, `among` counts all.

    The keyword score is squared and never standardised. So one chance word adds next to nothing, and several
    rare ones prevail, even in a language that the model does not know.
    """
    if keyword.shape != cosine.shape:
        raise ValueError(f"There are {keyword.size} keyword scores for {cosine.size} cosines.")
    missing = np.isnan(cosine)
    meaning = cosine.astype(np.float64)
    if missing.any():
        meaning[missing] = 0 if missing.all() else cosine[~missing].mean()
    evidence = keyword / (SURE_MATCH * math.log((among or keyword.size) + 2))
    scores: NDArray[np.float64] = meaning + KEYWORD_WEIGHT * np.square(evidence) * (
        np.maximum(meaning, 0) + LEAST_SUPPORT
    )
    return scores


def with_neighbours(
    scores: Scores, firsts: NDArray[np.intp] | None = None, mean: float | None = None
) -> NDArray[np.float64]:
    """For passages in reading order: each gains from the better of the two beside it in its own text.

    For a part, `mean` is that of all the scores.
    """
    if mean is None:
        mean = float(scores.mean()) if scores.size else 0
    gains = _beside(np.maximum(scores - mean, 0), firsts)
    raised: NDArray[np.float64] = scores + NEIGHBOUR_WEIGHT * gains
    return raised


def some_with_neighbours(
    numbers: NDArray[np.intp], scores: Scores, firsts: NDArray[np.intp], mean: float
) -> NDArray[np.float64]:
    """`with_neighbours` of these passages alone, at a cost that does not grow with the others."""
    texts = firsts.searchsorted(numbers, side="right")
    before = np.where(numbers > firsts[texts - 1], scores[numbers - 1], mean)
    after = np.where(numbers + 1 < firsts[texts], scores.take(numbers + 1, mode="clip"), mean)
    gains = np.maximum(np.maximum(before, after, dtype=np.float64) - mean, 0)
    raised: NDArray[np.float64] = scores[numbers] + NEIGHBOUR_WEIGHT * gains
    return raised


def _beside(values: NDArray[Any], firsts: NDArray[np.intp] | None) -> NDArray[Any]:
    """`firsts` has the number of each text's first passage, and then the total."""
    before, after = np.roll(values, 1), np.roll(values, -1)
    if values.size:
        edges = np.array([0, values.size]) if firsts is None else firsts
        before[edges[:-1]] = after[edges[1:] - 1] = 0
    greater: NDArray[Any] = np.maximum(before, after, out=before)
    return greater


def are_relevant(
    scores: Scores, keyword: Scores, cosine: Scores, firsts: NDArray[np.intp], embedder: Embedder
) -> NDArray[np.bool_]:
    """Those that bear on the query, and the passages beside them. Without a vector, a shared word will do."""
    missing = np.isnan(cosine)
    unrelated = 0 if missing.all() else embedder.unrelated_cosine()
    bearing = np.where(missing, keyword > 0, scores >= unrelated + RELEVANCE * (1 - unrelated))
    relevant: NDArray[np.bool_] = bearing | _beside(bearing, firsts)
    return relevant


def the_best(scores: Scores, count: int) -> NDArray[np.intp]:
    """In no order."""
    return np.argpartition(scores, -count)[-count:] if count < scores.size else np.arange(scores.size)


def best_first(scores: Scores) -> NDArray[np.intp]:
    """Equal scores keep their order."""
    return np.argsort(-scores, kind="stable")


def rank(keyword: Scores, cosine: Scores) -> NDArray[np.intp]:
    """Passage numbers, best first, from scores in reading order."""
    return best_first(with_neighbours(score(keyword, cosine)))
