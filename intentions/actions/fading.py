"""The decay pass: stores what reads already compute, in set-based batches."""

from datetime import timedelta
from itertools import islice
from uuid import UUID

from django.db.models import DateTimeField, F, OuterRef, QuerySet, Subquery, Value

from core.database import statements
from core.database.tenancy import in_tenant
from core.models import Agent, ConfirmationStatus, Tenant
from core.principal import Principal
from core.records import events
from intentions import decay, queries
from intentions.actions import compare_and_swap, requests
from intentions.activity import IntentionActivity
from intentions.models import UNRESOLVED, Intention, IntentionStatus

# Small enough that a round which wants one of these rows hardly waits.
BATCH = 2000


def run(who: Principal) -> int:
    """Bring a tenant's intentions up to date, and say how many rows were stored."""
    with in_tenant(who.tenant_id):
        agent_ids = list(Agent.objects.visible_to(who).values_list("pk", flat=True))
    return sum(_fade_agent(who, agent_id) for agent_id in agent_ids)


def _fade_agent(who: Principal, agent_id: UUID) -> int:
    of_agent = Intention.objects.filter(agent_id=agent_id)
    stored, remaining = 0, of_agent
    while True:
        with in_tenant(who.tenant_id):
            last = remaining.order_by("pk").values_list("pk", flat=True)[BATCH - 1 : BATCH].first()
            stored += _fade(who, agent_id, remaining.filter(pk__lte=last) if last else remaining)
        if last is None:
            return stored
        remaining = of_agent.filter(pk__gt=last)


def _fade(who: Principal, agent_id: UUID, batch: QuerySet[Intention]) -> int:
    brakes = queries.brakes_of(agent_id)
    salience = decay.salience_at(Value(who.now, DateTimeField()), Value(brakes.half_life_seconds))
    stored = batch.filter(status__in=UNRESOLVED).update(salience=salience, last_decayed_at=who.now)
    drop_lapsed(who, batch)

    suppressed_since = who.now - timedelta(seconds=brakes.suppress_seconds)
    retention = timedelta(days=Tenant.objects.get(pk=who.tenant_id).intention_retention_days)
    batch.filter(resolved_at__lt=min(who.now - retention, suppressed_since)).delete()
    batch.filter(resolved_at__lt=suppressed_since).exclude(embedding_model="").update(
        embedding=None, embedding_model=""
    )
    return stored


def drop_lapsed(who: Principal, intentions: QuerySet[Intention]) -> None:
    """Store `dropped` for the wants that already count as dropped, dated from when they lapsed."""
    lapsed = (
        intentions.filter(status__in=UNRESOLVED)
        .alias(lapses_at=queries.lapses_at())
        .filter(lapses_at__lte=who.now)
    )
    locked = iter(lapsed.select_for_update(of=["self"], no_key=True).values_list("owner_id", "pk"))
    same_row = Intention.objects.filter(agent_id=OuterRef("agent_id"), pk=OuterRef("pk"))
    lapse = same_row.annotate(at=queries.lapses_at()).annotate(
        left=decay.salience_at(F("at"), queries.brake("half_life_seconds"))
    )
    while batch := list(islice(locked, BATCH)):
        intentions.filter(pk__in=[intention_id for _, intention_id in batch]).update(
            status=IntentionStatus.DROPPED,
            resolved_at=Subquery(lapse.values("at")),
            salience=Subquery(lapse.values("left")),
        )
        events.publish_many(who, "intention.resolved", batch, IntentionStatus.DROPPED)
        requests.end(who, [intention_id for _, intention_id in batch], ConfirmationStatus.EXPIRED)
        statements.insert_many(
            [
                compare_and_swap.audit_entry(who, IntentionActivity.LAPSED, pk, owner_id)
                for owner_id, pk in batch
            ]
        )
