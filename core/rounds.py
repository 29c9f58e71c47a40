"""The life of a round. `gateway.rounds` fills it."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from core import audit
from core.database import prepared
from core.models import Round
from core.principal import Principal


@prepared.update
def close_earlier_rounds(agent: Principal) -> prepared.Changes:
    return Round.objects.visible_to(agent).filter(closed_at=None), {"closed_at": agent.now}


def close_round(who: Principal, round_id: UUID) -> None:
    round_ = Round.objects.visible_to(who).get_or_404(pk=round_id)
    if Round.objects.filter(pk=round_.pk, closed_at=None).update(closed_at=who.now):
        audit.record(who, "round.closed", round_)


@prepared.rows(lambda round_id: round_id)
def _open_rounds(agent: Principal) -> QuerySet[Any, Any]:
    rounds = Round.objects.visible_to(agent).open(agent.now)
    if agent.round_id is not None:
        rounds = rounds.filter(pk=agent.round_id)
    return rounds.order_by("-created_at").values_list("id")[:1]


def current_round_id(agent: Principal) -> UUID | None:
    """A round token's own round, or the newest open round of a session token's role."""
    return next(iter(_open_rounds(agent)), None)
