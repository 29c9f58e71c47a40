"""Reading the packed part of collections. A segment holds one collection's documents and nobody else's."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray
from pgvector import Vector

from core.database import prepared, statements
from core.database.statements import Later, ready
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
    before = _segments.ask(who, collection_ids)
    loose = sources.loose_documents.ask(who, collection_ids)
    if (after := _segments(who, collection_ids)) != before():
        raise Overtaken
    return after, loose()


def ask_for_sketches(segments: Sequence[SegmentRow]) -> Iterator[Sketches]:
    """PostgreSQL reads one ahead, so a search holds two at a time however many there are."""

    def ask(segment: SegmentRow) -> Later[list[Any]]:
        rows = statements.send("SELECT sketches FROM materials_segment WHERE id = $1::uuid", segment.id)
        statements.flush()
        return rows

    def one_by_one(coming: Later[list[Any]] | None) -> Iterator[Sketches]:
        while coming:
            if not (found := coming()):
                raise Overtaken
            coming = next(asked, None)
            yield packed.open_sketches(found[0][0])

    asked = map(ask, segments)
    return one_by_one(next(asked, None))


def ask_for_postings(
    segments: Sequence[SegmentRow], directories: Sequence[Directory], wanted: keywords.Wanted
) -> Later[list[keywords.Index]]:
    """Postings are stored uncompressed, so PostgreSQL reads only the slices that are asked for."""
    slices = [
        (segment.id, start, size)
        for segment, directory in zip(segments, directories, strict=True)
        for start, size in directory.byte_ranges(wanted.hashes)
        if size
    ]
    rows: Later[list[Any]] = ready([])
    if slices:
        rows = statements.send(
            """
            SELECT (SELECT substring(postings FROM slice.start + 1 FOR slice.size)
                    FROM materials_segment WHERE id = slice.id)
            FROM unnest($1::uuid[], $2::int[], $3::int[]) WITH ORDINALITY AS slice (id, start, size, number)
            ORDER BY number
            """,
            *map(list, zip(*slices, strict=True)),
        )

    def indexes() -> list[keywords.Index]:
        found: dict[UUID, list[bytes]] = {segment.id: [] for segment in segments}
        for (segment_id, *_), (postings,) in zip(slices, rows(), strict=True):
            if postings is None:
                raise Overtaken
            found[segment_id].append(postings)
        return [
            keywords.Index(directory.lengths, np.frombuffer(b"".join(postings), "<u8"))
            for directory, postings in zip(directories, found.values(), strict=True)
        ]

    return indexes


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
        Vector(vector).to_binary(),
    )
    return np.array(cosines)
