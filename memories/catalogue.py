"""All of one person's memories, read in a single pass.

A person may have thousands, so PostgreSQL packs one small entry for each into a single value, numpy ranks
those, and only the chosen memories are fetched as rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import QuerySet, Value
from django.utils.functional import cached_property
from numpy.typing import NDArray
from pgvector import Vector

from core.database import prepared
from core.database.batches import Statement
from core.principal import Principal
from memories.essentials import Direction
from memories.models import Memory
from search.embeddings import get_embedder
from search.embeddings.base import Vectors
from search.scanning import end_to_end, negated_products

# The layout of `Memory.entry`.
_ENTRY = np.dtype(
    [
        ("id", "V16"),
        ("as_of", ">i4"),
        ("characters", ">i4"),
        ("keyword_bytes", ">i4"),
        ("series", ">i4"),
        ("pinned", "?"),
    ]
)
_POSTGRESQL_EPOCH = np.datetime64("2000-01-01")


class Series(NamedTuple):
    """Memories that differ only in their numbers, such as weekly weights. Most are a series of one."""

    # For each memory: the number of the newest of its series, and how many are newer than itself.
    newest: NDArray[np.intp]
    place: NDArray[np.intp]


@dataclass
class Catalogue:
    """The memories that a principal can see, in no order."""

    entries: NDArray[Any]
    keywords: bytes
    # For each vector that was given, its product with each memory's: NaN where this model made none.
    products: list[NDArray[np.float64]]
    # How far each memory is of each of `essentials.KINDS`, if that was asked and can be told.
    essential: list[NDArray[np.float64]]

    def id_of(self, number: int) -> UUID:
        return UUID(bytes=self.entries["id"][number].tobytes())

    @cached_property
    def days(self) -> NDArray[np.datetime64]:
        days: NDArray[np.datetime64] = _POSTGRESQL_EPOCH + self.entries["as_of"].astype("m8[D]")
        return days

    @cached_property
    def newest_first(self) -> NDArray[np.intp]:
        made_at = np.frombuffer(self.entries["id"].tobytes(), ">u8")[::2]
        return np.lexsort((made_at, self.entries["as_of"]))[::-1]

    @cached_property
    def series(self) -> Series:
        by_series = self.newest_first[np.argsort(self.entries["series"][self.newest_first], kind="stable")]
        keys = self.entries["series"][by_series].astype(np.int32)
        starts = keys.searchsorted(keys)
        newest, place = np.empty_like(by_series), np.empty_like(by_series)
        newest[by_series], place[by_series] = by_series[starts], np.arange(keys.size) - starts
        return Series(newest, place)


def read(
    who: Principal,
    *,
    with_keywords: bool = False,
    vectors: Sequence[Vectors] = (),
    directions: Sequence[Direction] = (),
) -> Statement[list[Catalogue]]:
    """The read of the catalogue, which is its one row."""
    given = map(Vector, [*vectors, *(one.vector for one in directions)])
    statement = _read.statement(who, get_embedder().model, with_keywords, *given)
    return Statement(
        statement.sql, statement.values, lambda rows: [_unpack(directions, *row) for row in rows]
    )


def _unpack(directions: Sequence[Direction], entries: bytes, keywords: bytes, *negated: bytes) -> Catalogue:
    products = [-np.frombuffer(one, ">f8") for one in negated]
    asked = len(products) - len(directions)
    essential = [along - one.offset for along, one in zip(products[asked:], directions, strict=True)]
    return Catalogue(np.frombuffer(entries, _ENTRY), keywords, products[:asked], essential)


@prepared.rows(lambda *columns: columns)
def _read(who: Principal, model: str, with_keywords: bool, *vectors: Vector) -> QuerySet[Any, Any]:
    return Memory.objects.visible_to(who).values_list(
        end_to_end("entry"),
        end_to_end("keywords") if with_keywords else Value(b""),
        *(negated_products(model, vector) for vector in vectors),
    )
