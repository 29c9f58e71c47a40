"""All of one person's memories, read in a single pass.

A person may have thousands, so PostgreSQL packs one small entry for each into a single value, numpy ranks
those, and only the chosen memories are fetched as rows.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import BinaryField, Case, Expression, Func, QuerySet, Value, When
from numpy.typing import NDArray
from pgvector import Vector
from pgvector.django import MaxInnerProduct

from core.database import prepared
from core.database.batches import Statement
from core.principal import Principal
from memories.models import Memory
from search.embeddings import get_embedder
from search.embeddings.base import Vectors

# The layout of `Memory.entry`.
_ENTRY = np.dtype(
    [("id", "V16"), ("as_of", ">i4"), ("characters", ">i4"), ("keyword_bytes", ">i4"), ("pinned", "?")]
)


class Catalogue(NamedTuple):
    """The memories that a principal can see, in no order."""

    entries: NDArray[Any]
    keywords: bytes
    # For each vector that was given, its product with each memory's: NaN where this model made none.
    products: list[NDArray[np.float64]]

    def id_of(self, number: int) -> UUID:
        return UUID(bytes=self.entries["id"][number].tobytes())

    def newest_first(self) -> NDArray[np.intp]:
        made_at = np.frombuffer(self.entries["id"].tobytes(), ">u8")[::2]
        return np.lexsort((made_at, self.entries["as_of"]))[::-1]


def read(
    who: Principal, *, with_keywords: bool = False, vectors: Sequence[Vectors] = ()
) -> Statement[list[Catalogue]]:
    """The read of the catalogue, which is its one row."""
    return _read.statement(who, get_embedder().model, with_keywords, *map(Vector, vectors))


def _unpack(entries: bytes, keywords: bytes, *negated: bytes) -> Catalogue:
    return Catalogue(
        np.frombuffer(entries, _ENTRY), keywords, [-np.frombuffer(one, ">f8") for one in negated]
    )


@prepared.rows(_unpack)
def _read(who: Principal, model: str, with_keywords: bool, *vectors: Vector) -> QuerySet[Any, Any]:
    negated = [
        Case(When(embedding_model=model, then=MaxInnerProduct("embedding", vector)), default=Value(np.nan))
        for vector in vectors
    ]
    return Memory.objects.visible_to(who).values_list(
        _packed("entry"),
        _packed("keywords") if with_keywords else Value(b""),
        *(_packed(Func(one, function="float8send")) for one in negated),
    )


def _packed(part: str | Expression) -> Expression:
    """That part of every row, end to end. Django does not take it for an aggregate, so adds no GROUP BY."""
    return Func(part, template="coalesce(string_agg(%(expressions)s, ''), '')", output_field=BinaryField())
