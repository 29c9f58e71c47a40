from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Case, F, FloatField, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce
from pgvector.django import MaxInnerProduct

from core.errors import Conflict
from core.models import Agent, ConfirmationStatus, Session
from core.principal import Actor, Principal
from memories.models import (
    FEATURE,
    Action,
    Memory,
    MemoryProposal,
    MemoryProposalQuerySet,
    MemoryQuerySet,
    Statement,
)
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


def with_requested(who: Principal, memories: QuerySet[Memory]) -> QuerySet[Any]:
    """Annotate `requested`. What an exposed session asks shows only there, and to the person."""
    asked = MemoryProposal.objects.filter(target_id=OuterRef("pk")).marking()
    if who.kind is Actor.AGENT:
        asked = asked.filter(Q(exposed=False) | Q(session_id=who.required_session_id))
    elif who.kind is not Actor.PERSON:
        asked = asked.filter(exposed=False)
    what = Case(When(action=Action.FORGET, then=Value("forget")), default=Value("change"))
    return memories.annotate(requested=Subquery(asked.order_by("-pk").values(what=what)[:1]))


def in_own_time_zone(who: Principal, **person: object) -> Principal:
    """Outside a session, a person's days are those of their latest session that named a time zone."""
    sessions = Session.objects.visible_to(who).filter(**person).exclude(time_zone="")
    latest = sessions.order_by("-last_active_at").values_list("time_zone", flat=True).first()
    return replace(who, time_zone=latest or "")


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


def among(who: Principal, memory_ids: Collection[UUID]) -> MemoryQuerySet:
    return Memory.objects.visible_to(who).filter(pk__in=memory_ids)
