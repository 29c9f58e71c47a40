"""Decides whether two intentions, or two memories, say the same. When in doubt, they do not."""

from search.sameness.rule import FARTHEST_COSINE, NEIGHBOUR_COSINE, same_meaning, similar_meaning
from search.sameness.wording import normalise

__all__ = ["FARTHEST_COSINE", "NEIGHBOUR_COSINE", "normalise", "same_meaning", "similar_meaning"]
