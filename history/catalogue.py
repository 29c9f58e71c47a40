"""All the excerpts that a principal may search, read in two statements.

PostgreSQL joins the small entries of the loose ones into a single value, and gives their exact cosines. Packs
hold the entries of the rest ready joined, with sketches from which their cosines are estimated.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray
from pgvector import Vector
from pgvector.django import MaxInnerProduct

from core.database import prepared
from core.database.batches import Statement
from core.principal import Principal
from history import splitting
from history.models import Excerpt, Pack
from search import packed
from search.embeddings import get_embedder
from search.embeddings.base import Vectors
from search.scanning import end_to_end, negated_products

ENTRY = np.dtype(
    [
        ("id", "V16"),
        # The random half of its message's id, which is enough to tell one person's messages apart.
        ("message", ">u8"),
        ("said_at", "<f8"),
        ("characters", "<u2"),
        ("keyword_bytes", "<u2"),
        ("is_question", "?"),
    ]
)


def message_number(message_id: UUID) -> int:
    return message_id.int % 2**64


def entry_of(excerpt: Excerpt) -> bytes:
    fields = (
        excerpt.pk.bytes,
        message_number(excerpt.message_id),
        excerpt.said_at.timestamp(),
        len(excerpt.text),
        len(excerpt.keywords),
        splitting.is_question(excerpt.text),
    )
    return np.array([fields], ENTRY).tobytes()


class Catalogue(NamedTuple):
    """The loose excerpts first, and then the packed ones."""

    entries: NDArray[Any]
    keywords: bytes
    loose: int
    # For each vector that was given, its product with each excerpt's: NaN where this model made none.
    products: list[NDArray[np.float64]]
    # Whether a pack holds another model's sketches.
    is_outdated: bool

    def id_of(self, number: int) -> UUID:
        return UUID(bytes=self.entries["id"][number].tobytes())


class _PackRow(NamedTuple):
    embedded_with: str
    entries: bytes
    keywords: bytes
    sketches: bytes


@prepared.rows(lambda *columns: columns)
def _loose(who: Principal, model: str, *vectors: Vector) -> QuerySet[Any, Any]:
    loose = Excerpt.objects.visible_to(who).filter(owner_id=who.required_person_id, pack=None)
    products = (negated_products(model, vector) for vector in vectors)
    return loose.values_list(end_to_end("entry"), end_to_end("keywords"), *products)


@prepared.rows(_PackRow)
def _packs(who: Principal) -> QuerySet[Any, Any]:
    return Pack.objects.visible_to(who).filter(owner_id=who.required_person_id).values_list(*_PackRow._fields)


class Reader:
    """Run its `reads`, and then call `catalogue`."""

    def __init__(self, who: Principal, vectors: Sequence[Vectors]) -> None:
        self._vectors = vectors
        self._loose = _loose.statement(who, get_embedder().model, *map(Vector, vectors))
        self._packs = _packs.statement(who)
        # In this order, what a worker packs between the two is found twice, and never missed.
        self.reads: list[Statement[Any]] = [self._loose, self._packs]

    def catalogue(self) -> Catalogue:
        ((entries, keywords, *negated),), packs = self._loose.result, self._packs.result
        products = [
            np.concatenate([-np.frombuffer(of_loose, ">f8"), *(_estimates(pack, vector) for pack in packs)])
            for of_loose, vector in zip(negated, self._vectors, strict=True)
        ]
        return Catalogue(
            np.frombuffer(b"".join([entries, *(pack.entries for pack in packs)]), ENTRY),
            b"".join([keywords, *(pack.keywords for pack in packs)]),
            len(entries) // ENTRY.itemsize,
            products,
            any(pack.embedded_with != get_embedder().model for pack in packs),
        )


def _estimates(pack: _PackRow, vector: Vectors) -> NDArray[Any]:
    if pack.embedded_with != get_embedder().model:
        return np.full(len(pack.entries) // ENTRY.itemsize, np.nan)
    return packed.open_sketches(pack.sketches).estimate_cosines(vector)


@prepared.rows(lambda pk, negated: (pk, -negated))
def exact_products(who: Principal, excerpt_ids: list[UUID], model: str, vector: Vector) -> QuerySet[Any, Any]:
    embedded = Excerpt.objects.visible_to(who).filter(pk__in=excerpt_ids, embedding_model=model)
    return embedded.values_list("pk", MaxInnerProduct("embedding", vector))
