"""Asking the person about an intention from an exposed session. Only `intentions.commit` releases one."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings

from core.actions import confirmations
from core.models import Agent, ConfirmationStatus
from core.principal import Principal
from intentions.models import IntentionRequest
from intentions.queries import IntentionState


def waits_until(who: Principal, not_before: datetime | None) -> datetime:
    return max(who.now, not_before or who.now) + timedelta(seconds=settings.SAYSO_INTENTION_REQUEST_SECONDS)


def ask(agent: Principal, not_before: datetime | None) -> IntentionRequest:
    request = IntentionRequest.objects.create(
        owner_id=agent.required_person_id,
        agent_id=agent.required_agent_id,
        agent_name=Agent.objects.visible_to(agent).get_or_404().full_name,
        expires_at=waits_until(agent, not_before),
        **confirmations.provenance(agent, ""),
    )
    confirmations.announce(agent, request)
    return request


def put_off(who: Principal, intention: IntentionState, not_before: datetime | None) -> dict[str, Any]:
    """Let an unconfirmed intention's request wait as much longer. Gives the change to the intention."""
    if intention.unconfirmed_until is None:
        return {}
    until = waits_until(who, not_before)
    IntentionRequest.objects.filter(pk=intention.pk).pending(who.now).update(expires_at=until)
    return {"unconfirmed_until": until}


def end(who: Principal, intention_ids: Collection[UUID], status: ConfirmationStatus) -> None:
    """Stop asking about intentions that are over."""
    waiting = IntentionRequest.objects.filter(pk__in=intention_ids, status=ConfirmationStatus.PENDING)
    for request in waiting.order_by("pk"):
        confirmations.settle(who, request, status)
