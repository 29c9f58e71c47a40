"""One score for passages and memories, from a text's keywords and its likeness to the query.

A likeness is a cosine on the scale of `search.thresholds`, where the weights are. NaN means that the text
has no vector yet.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from search.thresholds import KEYWORD_WEIGHT, LEAST_SUPPORT, NEIGHBOUR_WEIGHT, RELEVANT, SURE_MATCH

Scores = NDArray[np.floating[Any]]


def score(keyword: Scores, likeness: Scores, *, among: int = 0) -> NDArray[np.float64]:
    """Join the two measures of each text. For a part of the texts, `among` counts all.

    The keyword score is squared and never standardised. So one chance word adds next to nothing, and several
    rare ones prevail, even in a language that the model does not know.
    """
    if keyword.shape != likeness.shape:
        raise ValueError(f"There are {keyword.size} keyword scores for {likeness.size} likenesses.")
    meaning = with_guesses(keyword, likeness).astype(np.float64)
    evidence = keyword / (SURE_MATCH * math.log((among or keyword.size) + 2))
    scores: NDArray[np.float64] = meaning + KEYWORD_WEIGHT * np.square(evidence) * (
        np.maximum(meaning, 0) + LEAST_SUPPORT
    )
    return scores


def with_guesses(keyword: Scores, likeness: Scores) -> Scores:
    """Guess the likeness of each text that has no vector yet, from its keywords.

    Without a shared word it counts as average. With the best match of all, it counts as much as the nearest
    text and its neighbour can reach together, so that what has just been stored is found at once.
    """
    missing = np.isnan(likeness)
    if not missing.any():
        return likeness
    if missing.all():
        return np.zeros_like(likeness)
    average, nearest = np.nanmean(likeness), np.nanmax(likeness)
    match = keyword[missing] / (keyword.max() or 1)
    guessed = likeness.copy()
    guessed[missing] = average + match * (1 + NEIGHBOUR_WEIGHT) * (nearest - average)
    return guessed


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
    scores: Scores, keyword: Scores, likeness: Scores, firsts: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """Those that bear on the query, and the passages beside them. Without a vector, a shared word will do."""
    bearing = np.where(np.isnan(likeness), keyword > 0, scores >= RELEVANT)
    relevant: NDArray[np.bool_] = bearing | _beside(bearing, firsts)
    return relevant


def the_best(scores: Scores, count: int) -> NDArray[np.intp]:
    """The numbers of the highest scores, in no order."""
    return np.argpartition(scores, -count)[-count:] if count < scores.size else np.arange(scores.size)


def best_first(scores: Scores) -> NDArray[np.intp]:
    """The scores' numbers, highest first. Equal scores keep their order."""
    return np.argsort(-scores, kind="stable")


def rank(keyword: Scores, likeness: Scores) -> NDArray[np.intp]:
    """Passage numbers, best first, from scores in reading order."""
    return best_first(with_neighbours(score(keyword, likeness)))


def with_other_questions(first: Scores, others: Sequence[Scores]) -> Scores:
    """Join the scores for the questions of a long message, so that each brings its own best to the top."""
    scores = first
    for other in (one for one in others if np.isfinite(one.max())):
        lead = np.nextafter(first.max(), -1) if np.isfinite(first.max()) else other.max()
        scores = np.maximum(scores, other - other.max() + lead)
    return scores
