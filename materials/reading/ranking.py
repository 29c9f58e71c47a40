"""Exact search over the passages of one round's materials. There is no shared index to filter."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from core.database.statements import execute
from core.embeddings import EmbedderDown, get_embedder
from core.errors import check_limit
from materials.reading import checks, spans
from materials.reading.fragments import Pick
from materials.reading.sources import Source
from materials.search import keywords, ranking


class Ranked(NamedTuple):
    best_first: Iterator[Pick]
    checks: list[checks.Check]


def vector_text(vector: NDArray[np.float32]) -> str:
    return to_json(vector.tolist()).decode()


def rank(sources: Sequence[Source], query: str) -> Ranked:
    readable = [source for source in sources if source.characters]
    passages = sum(len(spans.unpack_ends(source.parsed.passage_ends)) for source in readable)
    check_limit("materials", passages, "SAYSO_MAX_SEARCHED_PASSAGES", "passages searched in a round")
    try:
        vector = get_embedder().embed([query])[0] if readable else None
    except EmbedderDown:
        vector = None
    return Ranked(
        search(readable, query, vector), checks.on_indexing(readable, query_embedded=vector is not None)
    )


def search(sources: Sequence[Source], query: str, vector: NDArray[np.float32] | None) -> Iterator[Pick]:
    """Every passage, best first, by keywords and embeddings together."""
    scored = read_scores([source.parsed.id for source in sources], vector) if sources else {}
    sources = [source for source in sources if source.parsed.id in scored]
    if not sources:
        return
    indexes, cosines = zip(*(scored[source.parsed.id] for source in sources), strict=True)
    ends = [spans.unpack_ends(source.parsed.passage_ends) for source in sources]
    firsts = np.cumsum([0, *map(len, ends)])
    for number in ranking.rank(keywords.keyword_scores(indexes, query), np.concatenate(cosines)):
        which = int(firsts.searchsorted(number, side="right")) - 1
        position = number - firsts[which]
        yield Pick(
            sources[which], int(ends[which][position - 1]) if position else 0, int(ends[which][position])
        )


def read_scores(
    extraction_ids: list[UUID], vector: NDArray[np.float32] | None
) -> dict[UUID, tuple[bytes, NDArray[Any]]]:
    """Each extraction's keyword index, and its passages' cosines: NaN where this model made no vector."""
    rows = execute(
        """
        SELECT id, keyword_index, (
            SELECT string_agg(float8send(coalesce(cosine, 'NaN')), '' ORDER BY position) FROM (
                -- The vectors have unit length, so their inner product is their cosine.
                SELECT position,
                       CASE WHEN embedding_model = %(model)s THEN -(embedding <#> query.vector) END AS cosine
                FROM materials_passage WHERE extraction_id = extraction.id OFFSET 0
            ) AS passage
        )
        FROM materials_extraction AS extraction, (SELECT %(vector)s::vector AS vector OFFSET 0) AS query
        WHERE id = ANY(%(ids)b::uuid[])
        """,
        {
            "ids": extraction_ids,
            "model": get_embedder().model,
            "vector": None if vector is None else vector_text(vector),
        },
    )
    return {
        extraction_id: (index, np.frombuffer(cosines, ">f8").astype(float))
        for extraction_id, index, cosines in rows
    }
