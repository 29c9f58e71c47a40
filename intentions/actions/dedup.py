"""Logging a want: one row per want, however often and in whatever words it is logged."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.db.models import Case, Exists, FloatField, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce
from pgvector.django import CosineDistance

from core.actions import exposure
from core.errors import Invalid, NotFound, check_limit, check_quota
from core.ids import new_id
from core.models import ConfirmationStatus
from core.principal import Principal
from core.records import audit
from intentions import decay, queries
from intentions.actions import compare_and_swap, requests, vectors
from intentions.activity import IntentionActivity
from intentions.models import UNRESOLVED, Intention, IntentionRequest
from search import sameness
from search.embeddings import EmbedderDown, get_embedder

Outcome = Literal["created", "refreshed", "suppressed"]
NEIGHBOURS = 10
REMEMBERED_ROUNDS = 32


@dataclass(frozen=True)
class NewIntention:
    content: str
    not_before: datetime | None = None
    source_memory_id: str | None = None
    source_conversation_id: str | None = None


class Logged(NamedTuple):
    intention_id: UUID
    outcome: Outcome
    similar_ids: list[UUID]


def log(who: Principal, new: NewIntention) -> Logged:
    check_limit("content", len(new.content), "SAYSO_MAX_INTENTION_CHARACTERS", "characters")
    if not new.content.strip():
        raise Invalid("content", "Say what you want to bring up.")
    try:
        vector = vectors.embed([new.content])[0]
    except EmbedderDown:
        vector = None  # matched by its text now, and embedded by the sweep
    compare_and_swap.lock_intentions(who.required_person_id)
    return compare_and_swap.retrying(lambda: _log(who, new, vector))


def _log(who: Principal, new: NewIntention, vector: Any) -> Logged:
    digest = hashlib.sha256(sameness.normalise(new.content).encode()).hexdigest()[:32]
    neighbours = _neighbours(who, new.content, digest, vector)
    same = next(
        (
            row
            for row in neighbours
            if _may_merge(who, row)
            and (row.content_digest == digest or sameness.same_meaning(row.content, new.content, row.cosine))
        ),
        None,
    )
    similar_ids = [row.pk for row in neighbours if row is not same][:3]
    if same is None:
        return Logged(_create(who, new, digest, vector).pk, "created", similar_ids)
    if same.present_status not in UNRESOLVED:
        return Logged(same.pk, "suppressed", similar_ids)
    _refresh(
        who,
        queries.get_intention(who, who.required_person_id, same.pk),
        same.refreshed_in_rounds,
        new.not_before,
    )
    return Logged(same.pk, "refreshed", similar_ids)


def _may_merge(who: Principal, row: Any) -> bool:
    """An exposed session refreshes only its own. What is over suppresses any session, and is not changed."""
    return not who.exposed or row.session_id == who.session_id or row.present_status not in UNRESOLVED


def _comparable(who: Principal) -> QuerySet[Any]:
    """What the agent may see, and what the person has declined, which is dropped and so gives no words."""
    declined = IntentionRequest.objects.filter(pk=OuterRef("pk"), status=ConfirmationStatus.DECLINED)
    rows = Intention.objects.visible_to(who) | _theirs(who).filter(
        Exists(declined), project__in=["", who.project]
    )
    return queries.at_present(rows, who.now, who.session_id)


def _theirs(who: Principal) -> QuerySet[Intention]:
    return Intention.objects.filter(
        tenant_id=who.tenant_id, owner_id=who.required_person_id, agent_id=who.required_agent_id
    )


def get_logged(who: Principal, intention_id: UUID) -> queries.IntentionState:
    """The intention that `log` has made, refreshed or been suppressed by."""
    for intention in queries.fetch(_comparable(who).filter(pk=intention_id)):
        return intention
    raise NotFound("No such intention for this user. Check the id.")


def _neighbours(who: Principal, content: str, digest: str, vector: Any) -> list[Any]:
    """This person's live or lately resolved wants that are near, nearest first. The search is exact."""
    since = who.now - timedelta(seconds=queries.brakes_of(who.required_agent_id).suppress_seconds)
    by_vector = (
        []
        if vector is None
        else [When(embedding_model=get_embedder().model, then=1 - CosineDistance("embedding", vector))]
    )
    cosine = Case(When(content_digest=digest, then=Value(2.0)), *by_vector, output_field=FloatField())
    near = (
        _comparable(who)
        .alias(over_at=Coalesce("resolved_at", "lapses_at"))
        .annotate(cosine=cosine)
        .filter(Q(over_at__gt=since), cosine__isnull=False)
        .order_by("-cosine", "-over_at")
    )
    fields = (
        "pk",
        "content",
        "content_digest",
        "present_status",
        "refreshed_in_rounds",
        "session_id",
        "cosine",
    )
    nearest = near.values_list(*fields, named=True)[:NEIGHBOURS]
    return [row for row in nearest if sameness.similar_meaning(row.content, content, row.cosine)]


def _create(who: Principal, new: NewIntention, digest: str, vector: Any) -> Intention:
    in_round = Intention.objects.visible_to(who).filter(round_id=who.required_round_id).count()
    check_quota(
        in_round + 1, "SAYSO_MAX_INTENTIONS_PER_ROUND", "new intentions a round", "Log it in a later round."
    )
    exposure.check_cap(
        who,
        queries.unresolved(queries.at_present(_theirs(who), who.now)),
        "SAYSO_MAX_UNRESOLVED_INTENTIONS",
        "unresolved intentions",
        "Drop one first.",
        exposed=Q(unconfirmed_until__isnull=False),
    )
    request = requests.ask(who, new.not_before) if who.exposed else None
    intention = Intention.objects.create(
        id=request.pk if request else new_id(),
        unconfirmed_until=request.expires_at if request else None,
        tenant_id=who.tenant_id,
        owner_id=who.required_person_id,
        agent_id=who.required_agent_id,
        round_id=who.required_round_id,
        session_id=who.required_session_id,
        project=who.project,
        check_due_at=new.not_before or who.now,
        content_digest=digest,
        embedding=vector,
        embedding_model="" if vector is None else get_embedder().model,
        salience=str(decay.START),
        anchor_salience=decay.START,
        anchored_at=_decay_starts(who, new.not_before),
        last_decayed_at=who.now,
        created_at=who.now,
        date_updated=who.now,
        **vars(new),
    )
    audit.record(who, IntentionActivity.LOGGED, intention)
    return intention


def _refresh(
    who: Principal, intention: queries.IntentionState, rounds: list[UUID], not_before: datetime | None
) -> None:
    """Salience rises once a round at most. A new `not_before` always counts, and none leaves the old one."""
    salience, not_before = intention.present_salience, not_before or intention.not_before
    if who.required_round_id not in rounds:
        salience, rounds = min(1.0, salience + decay.REFRESH), [*rounds, who.required_round_id]
    elif not_before == intention.not_before:
        return
    put_off = {}
    if not_before != intention.not_before:
        put_off = {"check_due_at": not_before, **requests.put_off(who, intention, not_before)}
    compare_and_swap.swap(
        who,
        intention,
        salience=f"{salience:.4f}",
        anchor_salience=salience,
        anchored_at=_decay_starts(who, not_before),
        not_before=not_before,
        last_decayed_at=who.now,
        session_id=who.required_session_id,
        refreshed_in_rounds=rounds[-REMEMBERED_ROUNDS:],
        **put_off,
    )
    compare_and_swap.record(who, IntentionActivity.REFRESHED, intention)


def _decay_starts(who: Principal, not_before: datetime | None) -> datetime:
    return max(who.now, not_before or who.now)
