"""Gives vectors, in the background, to the rows that domains declare as `Embedded`.

A row waits for one if its request had no time or no embedder, or if another model made the one that it has.
The rows themselves say so, and the sweep asks them. So a change of model needs no command, and an
interruption loses one batch at most.
"""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any, cast
from uuid import UUID

import numpy as np
from django.db.models import Q, QuerySet
from pgvector.django import VectorField

from core import domains
from core.database.tenancy import in_tenant
from core.domains import Chore, Embedded
from core.principal import Principal
from core.services import jobs
from search.embeddings import EmbedderDown, get_embedder
from search.embeddings.base import Vectors
from search.models import EmbeddingJob

BATCH = 32
# In place of a model's name. Such a text is searched by keyword, until the command `reembed` tries again.
FAILED = "failed"


def embed_later(tenant_id: UUID, person_id: UUID | None) -> EmbeddingJob:
    """Have a worker embed this person's new rows or, without a person, the tenant's outdated ones."""
    job, created = EmbeddingJob.objects.get_or_create(tenant_id=tenant_id, owner_id=person_id)
    if created:
        _kind_of(job).enqueue(tenant_id, person_id or tenant_id, job.pk)
    return job


def by_another_model(field: str) -> Q:
    """The rows whose `field` names an embedding model, and not today's.

    It is written as the ranges on either side of today's, which an index finds without reading the rest.
    """
    model = get_embedder().model
    beside = Q(**{f"{field}__gt": "", f"{field}__lt": model}) | Q(**{f"{field}__gt": model})
    return beside & ~Q(**{field: FAILED})


def chores() -> Iterator[Chore]:
    for table in _tables():
        yield Chore(due=partial(_new, table), run=partial(_queue_new, table))
        yield Chore(due=partial(_outdated, table), run=_queue_outdated)


def embed_now(who: Principal) -> dict[str, int]:
    """Do a tenant's waiting rows in this process, and try the failed again. Says how many of each kind."""
    counts, queued = {}, set()
    with in_tenant(who.tenant_id):
        for table in _tables():
            _rows(table, tenant_id=who.tenant_id, embedding_model=FAILED).update(embedding_model="")
            waiting = _new(table) | _outdated(table)
            counts[table.name] = waiting.filter(tenant_id=who.tenant_id).count()
    for table in _tables():
        queued.update(_queue_new(table, who))
    for job in (*queued, _queue_outdated(who)):
        _kind_of(job).run_now(who.tenant_id, job.pk)
    return counts


def _tables() -> list[Embedded]:
    return [table for domain in domains.installed() for table in domain.embedded]


def _rows(table: Embedded, *conditions: Q, **lookups: object) -> QuerySet[Any]:
    return table.model._default_manager.filter(*conditions, **lookups).order_by()


def _new(table: Embedded, now: datetime | None = None) -> QuerySet[Any]:
    return _rows(table, table.needs_vector, embedding_model="")


def _outdated(table: Embedded, now: datetime | None = None) -> QuerySet[Any]:
    return _rows(table, by_another_model("embedding_model"))


def _queue_new(table: Embedded, who: Principal) -> list[EmbeddingJob]:
    with in_tenant(who.tenant_id):
        owners = _new(table).filter(tenant_id=who.tenant_id).values_list("owner_id", flat=True)
        return [embed_later(who.tenant_id, person_id) for person_id in owners.order_by("owner_id").distinct()]


def _queue_outdated(who: Principal) -> EmbeddingJob:
    with in_tenant(who.tenant_id):
        return embed_later(who.tenant_id, None)


def _next_batch(job: EmbeddingJob) -> tuple[QuerySet[Any], list[tuple[UUID, str]], str] | None:
    """The waiting rows of the first table that has any, the ids and texts of some, and the text's field."""
    for table in _tables():
        rows = _new(table).filter(owner_id=job.owner_id) if job.owner_id else _outdated(table)
        rows = rows.filter(tenant_id=job.tenant_id)
        # In the order of an index, so that no batch passes over the rows that are done.
        first = rows.order_by("pk" if job.owner_id else "embedding_model")
        if batch := list(first.values_list("pk", table.text)[:BATCH]):
            return rows, batch, table.text
    return None


def _embed_batch(lease: jobs.Lease[EmbeddingJob]) -> None:
    with in_tenant(lease.tenant_id):
        if (found := _next_batch(lease.row)) is None:
            lease.held.delete()  # the sweep finds whatever slips in from now on
            return
    rows, batch, field = found
    embedder = get_embedder()
    vectors = _as_wide_as_column(rows, embedder.embed([text for _, text in batch]))
    # One row at a time, so that this holds no lock for which a confirm form might be waiting.
    for (pk, text), vector in zip(batch, vectors, strict=True):
        with in_tenant(lease.tenant_id):
            rows.filter(pk=pk, **{field: text}).update(embedding=vector, embedding_model=embedder.model)


def _as_wide_as_column(rows: QuerySet[Any], vectors: Vectors) -> Vectors:
    """The padding is zeros, which leave cosines unchanged."""
    width = cast("VectorField", rows.model._meta.get_field("embedding")).dimensions or vectors.shape[1]
    return np.pad(vectors, ((0, 0), (0, width - vectors.shape[1])))


def _give_up(lease: jobs.Lease[EmbeddingJob]) -> None:
    """Give up one batch. The sweep starts another job for the rest."""
    with in_tenant(lease.tenant_id):
        if found := _next_batch(lease.row):
            rows, batch, _ = found
            rows.filter(pk__in=[pk for pk, _ in batch]).update(embedding=None, embedding_model=FAILED)
        lease.held.delete()


def _kind_of(job: EmbeddingJob) -> jobs.Kind[EmbeddingJob]:
    return EMBEDDING if job.owner_id else REEMBEDDING


EMBEDDING = jobs.Kind(
    task="search.embed",
    queue="embed",
    waiting=lambda: EmbeddingJob.objects.exclude(owner=None),
    party="owner_id",
    run=_embed_batch,
    give_up=_give_up,
    outages=(EmbedderDown,),
)
REEMBEDDING = jobs.Kind(
    task="search.reembed",
    queue="embed",
    waiting=lambda: EmbeddingJob.objects.filter(owner=None),
    # All of a tenant's take one place in line, so that nobody's new text waits behind everybody's old ones.
    party="tenant__id",
    run=_embed_batch,
    give_up=_give_up,
    outages=(EmbedderDown,),
)
