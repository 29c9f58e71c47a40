"""Indexing passages with their context. Vectors come a few at a time, so that a large file starves nobody."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from pgvector import Vector

from core.database.statements import write
from core.database.tenancy import in_tenant
from core.principal import Principal
from core.services import jobs
from materials import queries
from materials.actions import packing
from materials.context import Outline, indexed_text
from materials.models import Extraction, Material, Passage
from materials.reading.spans import pack_ends
from search import keywords
from search.embedding_jobs import BATCH, FAILED, by_another_model
from search.embeddings import EmbedderDown, get_embedder
from search.embeddings.base import Vectors


def index_keywords(extraction: Extraction, name: str, outline: Outline, passages: Sequence[Passage]) -> None:
    """Fill in the passages' contexts, and what the extraction keeps of them. Nothing is saved."""
    for passage in passages:
        passage.context = outline.context_of(passage.start, passage.text)
    extraction.context_lengths = pack_ends([len(passage.context) for passage in passages])
    extraction.keyword_index = keywords.build_index(
        [indexed_text(name, passage.context, passage.text) for passage in passages]
    )


def _jobs() -> QuerySet[Extraction]:
    return Extraction.objects.filter(characters__gt=0).only("attempts", "lease_id", "material", "stale_from")


def _embed_batch(lease: jobs.Lease[Extraction]) -> None:
    model = get_embedder().model
    left = Passage.objects.filter(extraction_id=lease.row.pk).exclude(embedding_model=model)
    passage_ids, vectors = _embed_next(lease, left)
    with in_tenant(lease.tenant_id):
        if _lock(lease, finishing=len(passage_ids) < BATCH):
            _store(passage_ids, vectors, model)
            if len(passage_ids) < BATCH:
                lease.held.update(embedded_with=model)
                if lease.row.stale_from is not None:
                    REINDEXING.enqueue(lease.tenant_id, lease.tenant_id, lease.row.pk)


def _embed_next(lease: jobs.Lease[Extraction], passages: QuerySet[Passage]) -> tuple[list[UUID], Vectors]:
    columns = ("pk", "extraction__material__name", "context", "text")
    with in_tenant(lease.tenant_id):
        batch = list(passages.order_by("position").values_list(*columns)[:BATCH])
    return [row[0] for row in batch], get_embedder().embed([indexed_text(*row[1:]) for row in batch])


def _lock(lease: jobs.Lease[Extraction], *, finishing: bool) -> bool:
    """A finished document can be packed. Its collection is locked first, as everywhere."""
    if finishing:
        document = Material.objects.filter(pk=lease.row.material_id, collection__isnull=False)
        for collection_id in document.values_list("collection", flat=True):
            packing.request_packing(lease.tenant_id, collection_id)
    return lease.lock() is not None


def _give_up(lease: jobs.Lease[Extraction]) -> None:
    with in_tenant(lease.tenant_id):
        if _lock(lease, finishing=True):
            lease.held.update(embedded_with=FAILED)


EMBEDDING = jobs.Kind(
    task="materials.embed",
    queue="embed",
    waiting=lambda: _jobs().filter(embedded_with=""),
    party="material__holder_id",
    run=_embed_batch,
    give_up=_give_up,
    outages=(EmbedderDown,),
)
REEMBEDDING = jobs.Kind(
    task="materials.reembed",
    queue="embed",
    # Nothing puts these in line: after a change of model, the sweep finds them as it finds lost jobs.
    waiting=lambda: _jobs().filter(by_another_model("embedded_with"), stale_from=None),
    # All of a tenant's takes one place in line, so that nobody's new upload waits behind their old ones.
    party="tenant__id",
    run=_embed_batch,
    give_up=_give_up,
    outages=(EmbedderDown,),
)


def _reindex_batch(lease: jobs.Lease[Extraction]) -> None:
    """Passages keep their offsets, and each its old vector until it has a new one."""
    first, model = lease.row.stale_from or 0, get_embedder().model
    if first == 0:
        _reindex_keywords(lease)
    # Vectors of another model stay as they are: REEMBEDDING comes after this.
    ours = Passage.objects.filter(extraction_id=lease.row.pk, embedding_model=model)
    passage_ids, vectors = _embed_next(lease, ours.filter(position__gte=first))
    with in_tenant(lease.tenant_id):
        if _lock(lease, finishing=len(passage_ids) < BATCH):
            _store(passage_ids, vectors, model)
            rest = first + BATCH if len(passage_ids) == BATCH else None
            lease.held.filter(stale_from=first).update(stale_from=rest)


def _reindex_keywords(lease: jobs.Lease[Extraction]) -> None:
    extraction = lease.row
    with in_tenant(lease.tenant_id):
        material = Material.objects.filter(pk=extraction.material_id).first()
        passages = list(extraction.passages.defer("embedding").order_by("position"))
    if material is None:
        return
    outline = Outline("".join(passage.text for passage in passages), material.media_type)
    index_keywords(extraction, material.name, outline, passages)
    with in_tenant(lease.tenant_id):
        queries.lock_collections([material.collection_id])
        if lease.lock():
            extraction.save(update_fields=["context_lengths", "keyword_index"])
            write(
                """
                UPDATE materials_passage AS passage SET context = new.context
                FROM unnest($1::uuid[], $2::text[]) AS new (id, context)
                WHERE passage.id = new.id AND passage.context <> new.context
                """,
                [passage.pk for passage in passages],
                [passage.context for passage in passages],
            )


def _keep_old_index(lease: jobs.Lease[Extraction]) -> None:
    with in_tenant(lease.tenant_id):
        lease.held.update(stale_from=None)


REINDEXING = jobs.Kind(
    task="materials.reindex",
    queue="embed",
    waiting=lambda: _jobs().filter(stale_from__isnull=False).exclude(embedded_with=""),
    party="tenant__id",
    run=_reindex_batch,
    give_up=_keep_old_index,
    outages=(EmbedderDown,),
)


def _store(passage_ids: list[UUID], vectors: Vectors, model: str) -> None:
    write(
        """
        UPDATE materials_passage AS passage SET embedding = new.embedding, embedding_model = $1::text
        FROM unnest($2::uuid[], $3::vector[]) AS new (id, embedding) WHERE passage.id = new.id
        """,
        model,
        passage_ids,
        [Vector(vector).to_text() for vector in vectors],
    )


def reembed(who: Principal) -> dict[str, int]:
    """Do a tenant's waiting extractions in this process, and try the failed again."""
    with in_tenant(who.tenant_id):
        Extraction.objects.visible_to(who).filter(embedded_with=FAILED).update(embedded_with="")
    done = set()
    for kind in (EMBEDDING, REINDEXING, REEMBEDDING):
        done.update(_run_all_now(who, kind))
    _run_all_now(who, packing.PACKING)
    return {"extractions": len(done)}


def _run_all_now(who: Principal, kind: jobs.Kind[Any]) -> list[UUID]:
    with in_tenant(who.tenant_id):
        row_ids = list(kind.waiting().filter(tenant_id=who.tenant_id).values_list("pk", flat=True))
    for row_id in row_ids:
        kind.run_now(who.tenant_id, row_id)
    return row_ids
