"""Reading the packed part of collections. A segment holds one collection's documents and nobody else's."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray
from pgvector import Vector

from core.database import batches, prepared, statements
from core.database.tenancy import Overtaken
from core.principal import Principal
from materials.models import Collection, Segment
from materials.reading import sources
from materials.reading.sources import Source
from search import keywords, packed
from search.embeddings import get_embedder
from search.embeddings.base import Vectors
from search.packed import Directory, Sketches
from search.ranking import Scores


class SegmentRow(NamedTuple):
    id: UUID
    embedded_with: str
    documents: int
    characters: int
    retired: list[UUID]


@prepared.rows(SegmentRow)
def _segments(who: Principal, collection_ids: list[UUID]) -> QuerySet[Any, Any]:
    readable = Collection.objects.visible_to(who).filter(pk__in=collection_ids).values("pk")
    return Segment.objects.filter(collection__in=readable).order_by("pk").values_list(*SegmentRow._fields)


def contents(who: Principal, collection_ids: list[UUID]) -> tuple[list[SegmentRow], list[Source]]:
    """The segments, and the documents that are in none, as of one moment."""
    before, after = (_segments.statement(who, collection_ids) for _ in range(2))
    loose = sources.loose_documents.statement(who, collection_ids)
    batches.run_together([before, loose, after])
    if after.result != before.result:
        raise Overtaken
    return after.result, loose.result


def sketches_of(segment: SegmentRow) -> Sketches:
    for (stored,) in statements.run("SELECT sketches FROM materials_segment WHERE id = $1::uuid", segment.id):
        return packed.open_sketches(stored)
    raise Overtaken


def postings_of(
    segments: Sequence[SegmentRow], directories: Sequence[Directory], wanted: keywords.Wanted
) -> list[keywords.Index]:
    """The wanted words' part of each segment's index. It is stored uncompressed, so only that is read."""
    slices = [
        (segment.id, start, size)
        for segment, directory in zip(segments, directories, strict=True)
        for start, size in directory.byte_ranges(wanted.hashes)
        if size
    ]
    rows = []
    if slices:
        rows = statements.run(
            """
            SELECT (SELECT substring(postings FROM slice.start + 1 FOR slice.size)
                    FROM materials_segment WHERE id = slice.id)
            FROM unnest($1::uuid[], $2::int[], $3::int[]) WITH ORDINALITY AS slice (id, start, size, number)
            ORDER BY number
            """,
            *map(list, zip(*slices, strict=True)),
        )
    found: dict[UUID, list[bytes]] = {segment.id: [] for segment in segments}
    for (segment_id, *_), (postings,) in zip(slices, rows, strict=True):
        if postings is None:
            raise Overtaken
        found[segment_id].append(postings)
    return [
        keywords.Index(directory.lengths, np.frombuffer(b"".join(postings), "<u8"))
        for directory, postings in zip(directories, found.values(), strict=True)
    ]


def exact_cosines(
    tenant_id: UUID, extraction_ids: NDArray[Any], positions: NDArray[Any], vector: Vectors
) -> Scores:
    """NaN for a passage that has just gone."""
    # One run of bytes, because adapting hundreds of ids one by one costs more than looking them up.
    ((cosines,),) = statements.run(
        """
        SELECT ARRAY(
            SELECT coalesce((
                SELECT -(embedding <#> $5::vector) FROM materials_passage
                WHERE tenant_id = $1::uuid AND embedding_model = $4::text AND position = wanted.position
                  AND extraction_id = encode(substr($2::bytea, number::int * 16 - 15, 16), 'hex')::uuid
            ), 'NaN')
            FROM unnest($3::int[]) WITH ORDINALITY AS wanted (position, number) ORDER BY number
        )
        """,
        tenant_id,
        extraction_ids.tobytes(),
        f"{{{','.join(map(str, positions.tolist()))}}}",
        get_embedder().model,
        Vector(vector),
    )
    return np.array(cosines)
