"""Embedding what a request had no time for, or what was stored while the embedder was down."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from core.database.tenancy import in_own_transaction, in_tenant
from core.domains import Chore
from core.principal import Principal
from core.services import jobs
from memories.models import EmbeddingJob, Memory, MemoryProposal
from search.embeddings import EmbedderDown, get_embedder

BATCH = 32
# In place of a model's name. Such a memory is searched by keyword, until `reembed` tries again.
FAILED = "failed"


def _with_words(tenant_id: UUID) -> list[QuerySet[Any]]:
    """Memories first, since rounds search those."""
    proposals = MemoryProposal.objects.filter(tenant_id=tenant_id, spent=False).exclude(text="")
    return [Memory.objects.filter(tenant_id=tenant_id), proposals]


def _unembedded(job: EmbeddingJob) -> list[QuerySet[Any]]:
    return [rows.filter(owner_id=job.owner_id, embedding_model="") for rows in _with_words(job.tenant_id)]


def _embed_batch(lease: jobs.Lease[EmbeddingJob]) -> None:
    embedder = get_embedder()
    for waiting in _unembedded(lease.row):
        with in_tenant(lease.tenant_id):
            batch = list(waiting.order_by("pk").values_list("pk", "text")[:BATCH])
        if batch:
            vectors = embedder.embed([text for _, text in batch])
            # One row at a time, so that this holds no lock for which a confirm form might be waiting.
            for (pk, text), vector in zip(batch, vectors, strict=True):
                with in_tenant(lease.tenant_id):
                    waiting.filter(pk=pk, text=text).update(embedding=vector, embedding_model=embedder.model)
            return
    with in_tenant(lease.tenant_id):
        lease.held.delete()  # the sweep finds whatever has slipped in since


def _give_up(lease: jobs.Lease[EmbeddingJob]) -> None:
    with in_tenant(lease.tenant_id):
        for waiting in _unembedded(lease.row):
            waiting.filter(pk__in=waiting.order_by("pk").values("pk")[:BATCH]).update(embedding_model=FAILED)
        lease.held.delete()


EMBEDDING = jobs.Kind(
    task="memories.embed",
    queue="embed",
    waiting=EmbeddingJob.objects.all,
    party="owner_id",
    run=_embed_batch,
    give_up=_give_up,
    outages=(EmbedderDown,),
)


def embed_later(tenant_id: UUID, person_id: UUID) -> EmbeddingJob:
    job, created = EmbeddingJob.objects.get_or_create(tenant_id=tenant_id, owner_id=person_id)
    if created:
        EMBEDDING.enqueue(tenant_id, person_id, job.pk)
    return job


@in_own_transaction
def embed_the_rest_later(who: Principal) -> list[EmbeddingJob]:
    kinds = [
        rows.filter(embedding_model="").values_list("owner_id", flat=True)
        for rows in _with_words(who.tenant_id)
    ]
    return [embed_later(who.tenant_id, person_id) for person_id in sorted(kinds[0].union(kinds[1]))]


CHORES = [
    Chore(due=lambda now: Memory.objects.filter(embedding_model=""), run=embed_the_rest_later),
    Chore(
        due=lambda now: MemoryProposal.objects.filter(embedding_model="", spent=False).exclude(text=""),
        run=embed_the_rest_later,
    ),
]


def reembed(who: Principal) -> dict[str, int]:
    with in_tenant(who.tenant_id):
        count = sum(
            rows.exclude(embedding_model=get_embedder().model).update(embedding=None, embedding_model="")
            for rows in _with_words(who.tenant_id)
        )
    for job in embed_the_rest_later(who):
        EMBEDDING.run_now(who.tenant_id, job.pk)
    return {"memories": count}
