"""Decides whether two intentions are the same want. When in doubt, they are two."""

from intentions.sameness.rule import NEIGHBOUR_COSINE, same_want
from intentions.sameness.wording import normalise

__all__ = ["NEIGHBOUR_COSINE", "normalise", "same_want"]
