"""A round's row: storing it, finding the open one, and closing it."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, cast
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet

from core.actions import exposure
from core.auth import credentials
from core.database import prepared, statements
from core.models import Round
from core.principal import Principal
from core.records import audit
from core.records.activity import CoreActivity
from core.rounds import Delivery, Opening
from gateway.rounds.shapes import Record, RoundRequest, what_is_asked
from roles.queries import Role


@prepared.update
def _close_earlier_rounds(agent: Principal) -> prepared.Changes:
    return Round.objects.visible_to(agent).filter(closed_at=None), {"closed_at": agent.now}


def store(
    who: Principal, opening: Opening[RoundRequest], role: Role, deliveries: Sequence[Delivery]
) -> credentials.Issued:
    """Write the round's row, which is also its entry in the audit trail, and give its token."""
    agent, request, round_id = opening.agent, opening.request, opening.agent.required_round_id
    if not request.concurrent:
        _close_earlier_rounds(agent)
    if request.exposed:
        exposure.expose_own_session(agent)
    notes = [note for one in deliveries for note in one.answer.get("notes", ())]
    record: dict[str, Any] = {"asked": what_is_asked(request), "role": role, "notes": notes}
    record["idle_tools"] = idle_tools(deliveries)
    for delivery in deliveries:
        record |= delivery.record
    secret, digest = credentials.new_round_token(agent.tenant_id, round_id)
    row = Round(
        id=round_id,
        tenant_id=agent.tenant_id,
        created_at=agent.now,
        owner_id=agent.required_person_id,
        session_id=agent.required_session_id,
        role=agent.role,
        expires_at=agent.now + timedelta(seconds=settings.SAYSO_ROUND_SECONDS),
        read_budget=request.read_budget,
        token_digest=digest,
        **audit.attribution(who),
    )
    row.set_record(record)
    statements.insert(row)
    return credentials.Issued(secret, row.expires_at)


def idle_tools(deliveries: Sequence[Delivery]) -> list[str]:
    return [kind for one in deliveries for kind in one.idle_tools]


def record_of(row: Round) -> Record:
    return cast("Record", row.record)


def close_round(who: Principal, round_id: UUID) -> None:
    round_ = Round.objects.visible_to(who).get_or_404(pk=round_id)
    if Round.objects.filter(pk=round_.pk, closed_at=None).update(closed_at=who.now):
        audit.record(who, CoreActivity.ROUND_CLOSED, round_)


@prepared.rows(lambda round_id: round_id)
def _open_rounds(agent: Principal) -> QuerySet[Any, Any]:
    rounds = Round.objects.visible_to(agent).open(agent.now)
    if agent.round_id is not None:
        rounds = rounds.filter(pk=agent.round_id)
    return rounds.order_by("-created_at").values_list("id")[:1]


def current_round_id(agent: Principal) -> UUID | None:
    """A round token's own round, or the newest open round of a session token's role."""
    return next(iter(_open_rounds(agent)), None)
