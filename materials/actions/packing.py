"""Packing a collection's published documents into segments, which a round searches without reading them.

A document that is in no segment is loose, and is searched exactly. So packing changes speed alone.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import F, Func, IntegerField, QuerySet

from core.database import statements
from core.database.tenancy import in_tenant
from core.principal import Principal
from core.services import jobs
from materials import queries
from materials.models import Collection, Extraction, Material, Publication, Segment
from search import packed
from search.embedding_jobs import FAILED
from search.embeddings import get_embedder

# In passages. Fewer than the first are searched as quickly loose.
SMALLEST, LARGEST = 500, 16_000


class _Plan(NamedTuple):
    extraction_ids: list[UUID]
    replaced_ids: list[UUID]


def note_change(who: Principal, materials: Iterable[Material]) -> None:
    """Call this, with their collections locked, before documents go, or change their text or publication."""
    documents = [one for one in materials if one.collection_id]
    leaving: dict[UUID, list[Material]] = defaultdict(list)
    for document in documents:
        if document.segment_id:
            leaving[document.segment_id].append(document)
            document.segment_id = None
    for segment in Segment.objects.filter(pk__in=leaving).only("retired", "documents", "characters"):
        gone = Extraction.objects.filter(pk__in=[one.extraction_id for one in leaving[segment.pk]])
        for extraction_id, characters in gone.values_list("pk", "characters"):
            segment.retired.append(extraction_id)
            segment.documents -= 1
            segment.characters -= characters
        segment.save(update_fields=["retired", "documents", "characters"])
        Material.objects.filter(pk__in=[one.pk for one in leaving[segment.pk]]).update(segment=None)
    for collection_id in {one.collection_id for one in documents if one.collection_id}:
        request_packing(who.tenant_id, collection_id)


def request_packing(tenant_id: UUID, collection_id: UUID) -> None:
    queries.lock_collections([collection_id])
    if Collection.objects.filter(pk=collection_id, needs_packing=False).update(needs_packing=True):
        PACKING.enqueue(tenant_id, collection_id, collection_id)


def _pack(lease: jobs.Lease[Collection]) -> None:
    """One segment at a turn. It is built without the lock, which would hold up uploads."""
    collection, model = lease.row, get_embedder().model
    with in_tenant(lease.tenant_id):
        queries.lock_collections([collection.pk])
        plan = _plan(collection, model)
        if plan is None:
            lease.held.update(needs_packing=False)
            return
    with in_tenant(lease.tenant_id):
        parts = _parts(plan.extraction_ids, model)
    sketches, postings = packed.pack(parts) if parts else (b"", b"")
    with in_tenant(lease.tenant_id):
        queries.lock_collections([collection.pk])
        if lease.lock() is None:
            return
        Segment.objects.filter(pk__in=plan.replaced_ids).only("pk").delete()
        packed_ids = [part.id for part in parts]
        staying = _packable(collection, model).filter(extraction__in=packed_ids)
        sizes = dict(staying.values_list("extraction", "extraction__characters"))
        if sizes:
            segment = Segment.objects.create(
                tenant_id=lease.tenant_id,
                collection=collection,
                embedded_with=model,
                passages=sum(len(part.vectors) for part in parts),
                documents=len(sizes),
                characters=sum(sizes.values()),
                retired=[one for one in packed_ids if one not in sizes],
                sketches=sketches,
                postings=postings,
            )
            staying.update(segment=segment)


def _packable(collection: Collection, model: str) -> QuerySet[Material]:
    return collection.documents.filter(
        publication=Publication.PUBLISHED, extraction__embedded_with=model, extraction__stale_from=None
    )


def _plan(collection: Collection, model: str) -> _Plan | None:
    fields = ("passages", "retired", "collection", "embedded_with")
    segments = list(collection.segments.only(*fields).order_by("passages"))
    # What has gone must leave no trace in an index.
    replaced = [one for one in segments if one.retired][:1] or _ready_for_new_model(segments, model)
    size, loose = sum(one.passages for one in replaced), []
    packable = _packable(collection, model)
    passages = Func(F("extraction__passage_ends"), function="octet_length", output_field=IntegerField()) / 4
    for extraction_id, count in packable.filter(segment=None).values_list("extraction", passages)[:LARGEST]:
        if size >= LARGEST:
            break
        loose.append(extraction_id)
        size += count
    if not replaced and size < SMALLEST:
        return None
    # Taking in only segments up to its own size, a passage is packed a handful of times in all.
    for segment in segments:
        is_small = segment.passages <= min(2 * size, LARGEST - size)
        if is_small and segment.embedded_with == model and segment not in replaced:
            replaced.append(segment)
            size += segment.passages
    held = packable.filter(segment__in=replaced).values_list("extraction", flat=True)
    return _Plan(sorted([*held, *loose]), [one.pk for one in replaced])


def _ready_for_new_model(segments: list[Segment], model: str) -> list[Segment]:
    """At most one segment of another model. Each serves keyword search until its documents are embedded."""
    waiting = Material.objects.exclude(extraction__embedded_with__in=[model, FAILED])
    outdated = (one for one in segments if one.embedded_with != model)
    return list(islice((one for one in outdated if not waiting.filter(segment=one).exists()), 1))


def _parts(extraction_ids: list[UUID], model: str) -> list[packed.Part]:
    # Each vector travels as its width, two unused bytes, and its numbers.
    rows = statements.run(
        """
        SELECT id, keyword_index, octet_length(passage_ends) / 4, (
            SELECT string_agg(substring(vector_send(embedding) FROM 5), '' ORDER BY position)
            FROM materials_passage WHERE extraction_id = extraction.id
        )
        FROM materials_extraction AS extraction
        WHERE id = ANY($1::uuid[]) AND embedded_with = $2::text ORDER BY id
        """,
        extraction_ids,
        model,
    )
    return [
        packed.Part(extraction_id, index, np.frombuffer(vectors, ">f4").reshape(count, -1))
        for extraction_id, index, count, vectors in rows
    ]


def _give_up(lease: jobs.Lease[Collection]) -> None:
    with in_tenant(lease.tenant_id):
        lease.held.update(needs_packing=False)  # the next change tries again


PACKING = jobs.Kind(
    task="materials.pack",
    queue="embed",
    waiting=lambda: Collection.objects.filter(needs_packing=True),
    party="id",
    run=_pack,
    give_up=_give_up,
)
