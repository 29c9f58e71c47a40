"""Decides whether two intentions are the same want. When in doubt, they are two."""

from intentions.sameness.rule import FARTHEST_COSINE, NEIGHBOUR_COSINE, same_want, similar_wants
from intentions.sameness.wording import normalise

__all__ = ["FARTHEST_COSINE", "NEIGHBOUR_COSINE", "normalise", "same_want", "similar_wants"]
