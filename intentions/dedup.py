"""Logging a want: one row per want, however often and in whatever words it is logged."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.db.models import Case, FloatField, Q, Value, When
from django.db.models.functions import Coalesce
from pgvector.django import CosineDistance

from core import audit
from core.embeddings import EmbedderDown, get_embedder
from core.errors import Invalid, check_limit, check_quota
from core.principal import Principal
from intentions import decay, queries, sameness, swapping, vectors
from intentions.models import UNRESOLVED, Intention

Outcome = Literal["created", "refreshed", "suppressed"]
NEIGHBOURS = 10
REMEMBERED_ROUNDS = 32


@dataclass(frozen=True)
class Wish:
    content: str
    not_before: datetime | None = None
    source_memory_id: str | None = None
    source_conversation_id: str | None = None


class Logged(NamedTuple):
    intention_id: UUID
    outcome: Outcome
    similar_ids: list[UUID]


def log(who: Principal, wish: Wish) -> Logged:
    check_limit("content", len(wish.content), "SAYSO_MAX_INTENTION_CHARACTERS", "characters")
    if not wish.content.strip():
        raise Invalid("content", "Say what you want to bring up.")
    try:
        vector = vectors.embed([wish.content])[0]
    except EmbedderDown:
        vector = None  # matched by its text now, and embedded by the sweep
    swapping.one_at_a_time(who.person)
    return swapping.retrying(lambda: _log(who, wish, vector))


def _log(who: Principal, wish: Wish, vector: Any) -> Logged:
    digest = hashlib.sha256(sameness.normalise(wish.content).encode()).hexdigest()[:32]
    neighbours = _neighbours(who, wish.content, digest, vector)
    same = next(
        (
            row
            for row in neighbours
            if row.content_digest == digest or sameness.same_want(row.content, wish.content, row.cosine)
        ),
        None,
    )
    similar_ids = [row.pk for row in neighbours if row is not same][:3]
    if same is None:
        return Logged(_create(who, wish, digest, vector).pk, "created", similar_ids)
    if same.present_status not in UNRESOLVED:
        return Logged(same.pk, "suppressed", similar_ids)
    if who.round not in same.refreshed_in_rounds:
        _refresh(who, queries.get_want(who, who.person, same.pk), same.refreshed_in_rounds)
    return Logged(same.pk, "refreshed", similar_ids)


def _neighbours(who: Principal, content: str, digest: str, vector: Any) -> list[Any]:
    """This person's live or lately resolved wants that are near, nearest first. The search is exact."""
    since = who.now - timedelta(seconds=queries.brakes_of(who.agent).suppress_seconds)
    by_vector = (
        []
        if vector is None
        else [When(embedding_model=get_embedder().model, then=1 - CosineDistance("embedding", vector))]
    )
    cosine = Case(When(content_digest=digest, then=Value(2.0)), *by_vector, output_field=FloatField())
    near = (
        queries.wants_of(who, who.person)
        .alias(over_at=Coalesce("resolved_at", "lapses_at"))
        .annotate(cosine=cosine)
        .filter(Q(over_at__gt=since), cosine__gte=sameness.FARTHEST_COSINE)
        .order_by("-cosine", "-over_at")
    )
    fields = ("pk", "content", "content_digest", "present_status", "refreshed_in_rounds", "cosine")
    nearest = near.values_list(*fields, named=True)[:NEIGHBOURS]
    return [row for row in nearest if sameness.similar_wants(row.content, content, row.cosine)]


def _create(who: Principal, wish: Wish, digest: str, vector: Any) -> Intention:
    in_round = Intention.objects.visible_to(who).filter(round_id=who.round).count()
    check_quota(
        in_round + 1, "SAYSO_MAX_INTENTIONS_PER_ROUND", "new intentions a round", "Log it in a later round."
    )
    unresolved = queries.unresolved(queries.wants_of(who, who.person)).count()
    check_quota(unresolved + 1, "SAYSO_MAX_UNRESOLVED_INTENTIONS", "unresolved intentions", "Drop one first.")
    intention = Intention.objects.create(
        tenant_id=who.tenant_id,
        owner_id=who.person,
        agent_id=who.agent,
        round_id=who.round,
        content_digest=digest,
        embedding=vector,
        embedding_model="" if vector is None else get_embedder().model,
        salience=str(decay.START),
        anchor_salience=decay.START,
        anchored_at=_decay_starts(who, wish.not_before),
        last_decayed_at=who.now,
        created_at=who.now,
        date_updated=who.now,
        **vars(wish),
    )
    audit.record(who, "intention.logged", intention)
    return intention


def _refresh(who: Principal, want: queries.Want, earlier_rounds: list[UUID]) -> None:
    salience = min(1.0, want.present_salience + decay.REFRESH)
    swapping.swap(
        who,
        want,
        salience=f"{salience:.4f}",
        anchor_salience=salience,
        anchored_at=_decay_starts(who, want.not_before),
        last_decayed_at=who.now,
        refreshed_in_rounds=[*earlier_rounds, who.round][-REMEMBERED_ROUNDS:],
    )
    swapping.record(who, "intention.refreshed", want)


def _decay_starts(who: Principal, not_before: datetime | None) -> datetime:
    return max(who.now, not_before or who.now)
