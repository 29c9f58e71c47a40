"""How a model is to be used. Each option changes its vectors, so each is part of its identity."""

import json
from dataclasses import asdict, dataclass

from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import cached_property

MAX_DIMENSIONS = 1024
# The tokens whose mean stands for a text.
POOLINGS = {"mean": slice(None), "cls": slice(1), "last": slice(-1, None)}


@dataclass(frozen=True, kw_only=True)
class Options:
    """An option that is left empty is the model's own."""

    dimensions: int = 0
    query_prefix: str = ""
    passage_prefix: str = ""
    pooling: str = ""

    def check(self) -> None:
        if self.dimensions > MAX_DIMENSIONS:
            raise ImproperlyConfigured(f"SAYSO_EMBEDDING_DIMENSIONS can be at most {MAX_DIMENSIONS}.")
        if self.pooling and self.pooling not in POOLINGS:
            raise ImproperlyConfigured(f"SAYSO_EMBEDDING_POOLING must be one of {', '.join(POOLINGS)}.")

    @cached_property
    def fingerprint(self) -> bytes:
        """Empty when nothing is set, so that a new option never outdates stored vectors."""
        chosen = {name: value for name, value in asdict(self).items() if value}
        return json.dumps(chosen, sort_keys=True).encode() if chosen else b""


DEFAULTS = Options()
