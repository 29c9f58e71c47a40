"""Offering a round one intention. This is on the round's path, so its writes are prepared."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import F

from core.database import prepared, statements
from core.ids import new_id
from core.principal import Principal
from core.records import events
from intentions.actions import compare_and_swap
from intentions.activity import IntentionActivity
from intentions.models import Intention
from intentions.queries import IntentionState, Offerable


def as_offered(agent: Principal, offerable: Offerable) -> IntentionState:
    """How a locked intention stands once `record_offer` has run."""
    intention = offerable.intention
    return intention._replace(
        last_surfaced_at=agent.now,
        surfacings=intention.surfacings + 1,
        offers_left=intention.offers_left - 1,
        cooling_until=agent.now + timedelta(seconds=offerable.cooldown_seconds),
        gap_until=agent.now + timedelta(seconds=offerable.min_gap_seconds),
        date_updated=compare_and_swap.next_date_updated(agent, intention),
    )


def record_offer(agent: Principal, offered: IntentionState) -> None:
    """Count the offer, and start its cooldown and the minimum gap."""
    _count_offer(agent, offered.pk, offered.date_updated)
    _start_gap(agent)
    compare_and_swap.record(agent, IntentionActivity.OFFERED, offered)
    events.publish(agent, "intention.offered", offered.owner_id, offered.pk)


@prepared.update
def _count_offer(agent: Principal, intention_id: UUID, date_updated: datetime) -> prepared.Changes:
    """The row is locked, so there is nothing to compare. Moving `date_updated` fails the others' swaps."""
    return Intention.objects.filter(agent_id=agent.required_agent_id, pk=intention_id), {
        "last_surfaced_at": agent.now,
        "surfacings": F("surfacings") + 1,
        "check_due_at": agent.now,
        "date_updated": date_updated,
    }


def _start_gap(agent: Principal) -> None:
    statements.write(
        """
        INSERT INTO intentions_lastoffer (id, tenant_id, owner_id, agent_id, created_at, offered_at)
        VALUES ($1::uuid, $2::uuid, $3::uuid, $4::uuid, $5::timestamptz, $5::timestamptz)
        ON CONFLICT (owner_id, agent_id) DO UPDATE SET offered_at = excluded.offered_at
        """,
        new_id(),
        agent.tenant_id,
        agent.required_person_id,
        agent.required_agent_id,
        agent.now,
    )
