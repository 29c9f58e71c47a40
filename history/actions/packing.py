"""Packing a long history, so that a search reads a few rows in place of one for every excerpt."""

import numpy as np
from django.db.models import Count

from core.database.tenancy import in_tenant
from core.principal import Principal
from core.services import jobs
from history.actions.locks import lock_history
from history.catalogue import Catalogue
from history.models import Excerpt, Pack, PackingJob
from search import packed
from search.embeddings import get_embedder

# Excerpts in a pack. A search asks for packing once it meets twice the smallest among the loose ones, since
# those may be spread over a project and the rest.
SMALLEST, LARGEST = 512, 4096


def pack_if_due(who: Principal, searched: Catalogue) -> None:
    embedded = sum(int((~np.isnan(one[: searched.loose])).sum()) for one in searched.products[:1])
    if embedded >= 2 * SMALLEST or searched.is_outdated:
        job, is_new = PackingJob.objects.get_or_create(
            tenant_id=who.tenant_id, owner_id=who.required_person_id
        )
        if is_new:
            PACKING.enqueue(who.tenant_id, job.owner_id, job.pk)


def _pack_some(lease: jobs.Lease[PackingJob]) -> None:
    """Make one pack. The job goes on at its next turn, until too few excerpts are loose."""
    owner_id, model = lease.row.owner_id, get_embedder().model
    with in_tenant(lease.tenant_id):
        lock_history(owner_id)
        if lease.lock() is None:
            return
        Pack.objects.filter(owner_id=owner_id).exclude(embedded_with=model).only("pk").delete()
        loose = Excerpt.objects.filter(owner_id=owner_id, pack=None, embedding_model=model)
        scopes = loose.values("agent_name", "project").annotate(count=Count("*")).filter(count__gte=SMALLEST)
        first = next(iter(scopes.order_by("agent_name", "project")), None)
        if first is None:
            lease.held.delete()
            return
        scope = {"agent_name": first["agent_name"], "project": first["project"]}
        # The oldest together, so that retention ends whole packs.
        oldest = loose.filter(**scope).order_by("said_at", "pk")[:LARGEST]
        ids, entries, terms, vectors = zip(
            *oldest.values_list("pk", "entry", "keywords", "embedding"), strict=True
        )
        pack = Pack.objects.create(
            tenant_id=lease.tenant_id,
            owner_id=owner_id,
            embedded_with=model,
            entries=b"".join(entries),
            keywords=b"".join(terms),
            sketches=packed.sketch(np.array(vectors)),
            **scope,
        )
        Excerpt.objects.filter(pk__in=ids).update(pack=pack)


def _give_up(lease: jobs.Lease[PackingJob]) -> None:
    """Loose excerpts are searched too, only more slowly."""
    with in_tenant(lease.tenant_id):
        lease.held.delete()


PACKING = jobs.Kind(
    task="history.pack",
    queue="embed",
    waiting=PackingJob.objects.all,
    party="owner_id",
    run=_pack_some,
    give_up=_give_up,
)
