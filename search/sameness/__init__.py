"""Decides whether two intentions, or two memories, say the same. When in doubt, they do not."""

from search.sameness.rule import same_meaning, similar_meaning
from search.sameness.wording import normalise

__all__ = ["normalise", "same_meaning", "similar_meaning"]
