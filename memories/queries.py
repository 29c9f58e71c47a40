from collections.abc import Collection
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Case, F, FloatField, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce
from pgvector.django import MaxInnerProduct

from core.errors import Conflict
from core.models import Agent, ConfirmationStatus
from core.principal import Principal
from memories.models import FEATURE, Action, Memory, MemoryProposal, MemoryProposalQuerySet, Statement
from search import sameness

NEIGHBOURS = 10


def agents_with_memories(who: Principal) -> QuerySet[Agent]:
    return Agent.objects.visible_to(who).filter(features__contains=[FEATURE]).order_by("namespace", "name")


def get_agent(who: Principal, name: str) -> Agent:
    agent = Agent.objects.visible_to(who).named(name)
    if FEATURE not in agent.features:
        raise Conflict('This agent has no memories. Declare it with "memories": true.', code="memories_off")
    return agent


def get_memory(who: Principal, memory_id: UUID) -> Memory:
    return Memory.objects.visible_to(who).get_or_404(pk=memory_id)


def is_past_keeping(now: datetime) -> Q:
    """Proposals whose words nobody may see any more, whether or not the sweep has wiped them."""
    unanswered = Q(status__in=[ConfirmationStatus.PENDING, ConfirmationStatus.EXPIRED], expires_at__lte=now)
    return unanswered | Q(decided_at__lte=now - MemoryProposal.refusal_lasts())


def proposals_with_words(who: Principal) -> MemoryProposalQuerySet:
    """With `words`, the text that may be shown now, and `target_words`, that of the memory it is about."""
    memories = Memory.objects.visible_to(who)
    saved = memories.filter(pk=OuterRef("saved_as")).values("text")
    proposals: MemoryProposalQuerySet = (
        MemoryProposal.objects.visible_to(who)
        .defer("embedding")
        .alias(saved_as=Case(When(action=Action.CHANGE, then=F("target_id")), default=F("pk")))
        .annotate(
            words=Case(
                When(
                    status=ConfirmationStatus.CONFIRMED,
                    then=Coalesce(Subquery(saved), Value(""), output_field=TextField()),
                ),
                When(is_past_keeping(who.now), then=Value("")),
                default=F("text"),
                output_field=TextField(),
            ),
            target_words=Subquery(memories.filter(pk=OuterRef("target_id")).values("text")),
        )
    )
    return proposals


def nearest(rows: QuerySet[Any], to: Statement) -> list[Any]:
    """The rows that say something like it, nearest first, each with `pk`, `text` and `cosine`."""
    by_vector = []
    if to.embedding_model:
        by_vector.append(
            When(embedding_model=to.embedding_model, then=-MaxInnerProduct("embedding", to.embedding))
        )
    cosine = Case(When(digest=to.digest, then=Value(2.0)), *by_vector, output_field=FloatField())
    near = rows.annotate(cosine=cosine).filter(cosine__isnull=False).order_by("-cosine")
    found = near.values_list("pk", "text", "cosine", named=True)[:NEIGHBOURS]
    return [row for row in found if sameness.similar_meaning(row.text, to.text, row.cosine)]


def among(who: Principal, memory_ids: Collection[UUID]) -> QuerySet[Memory]:
    return Memory.objects.visible_to(who).filter(pk__in=memory_ids)
