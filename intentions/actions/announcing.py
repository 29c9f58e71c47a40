"""Telling the host, by `intention.due`, that a want can be offered.

A want's `check_due_at` is the soonest that this could be so, and null once the host has been told. So the
sweep reads only the wants whose time has come, however many there are.
"""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Max, QuerySet

from core.database.tenancy import in_own_transaction
from core.principal import Principal
from core.records import events
from intentions import queries
from intentions.models import UNRESOLVED, Intention

BATCH = 1000
# For what ends at no known time: a conversation, and a pause.
WHILE_TALKING, WHILE_PAUSED = timedelta(minutes=1), timedelta(days=1)


@in_own_transaction
def announce_due(who: Principal) -> None:
    """Of one person's wants with one agent, the most salient goes first, and the next a minimum gap later."""
    mine = Intention.objects.visible_to(who)
    ripe = mine.filter(check_due_at__lte=who.now).order_by("check_due_at")
    ids = list(ripe.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True)[:BATCH])
    if not ids:
        return
    fields = ("pk", "owner_id", "agent_id", "present_status", "offers_left", "paused", "talking")
    wants = list(
        queries.with_talking(queries.at_present(ripe.filter(pk__in=ids), who.now), who.now)
        .annotate(min_gap=queries.brake("min_gap_seconds"))
        .order_by("-present_salience", "pk")
        .values_list(*fields, "unconfirmed_until", "withheld", "next_offer_at", "min_gap", named=True)
    )
    announced = _last_announced(mine.filter(owner_id__in={want.owner_id for want in wants}))
    due, next_checks = [], defaultdict(list)
    for want in wants:
        ready_at = _ready_at(want, announced.get((want.owner_id, want.agent_id)), who.now)
        if ready_at and ready_at <= who.now:
            due.append(want)
            announced[want.owner_id, want.agent_id] = who.now
        else:
            next_checks[ready_at].append(want)
    for ready_at, waiting in next_checks.items():
        _rows(waiting).update(check_due_at=ready_at)
    _rows(due).update(check_due_at=None, announced_at=who.now)
    events.publish_many(who, "intention.due", [(want.owner_id, want.pk) for want in due])


def _last_announced(intentions: QuerySet[Intention]) -> dict[tuple[UUID, UUID], datetime | None]:
    latest = intentions.values_list("owner_id", "agent_id").annotate(at=Max("announced_at"))
    return {(owner_id, agent_id): at for owner_id, agent_id, at in latest}


def _ready_at(want: Any, announced_at: datetime | None, now: datetime) -> datetime | None:
    if (
        want.present_status not in UNRESOLVED
        or want.offers_left <= 0
        or want.unconfirmed_until
        or want.withheld
    ):
        return None
    waits: list[datetime] = [want.next_offer_at]
    if announced_at:
        waits.append(announced_at + timedelta(seconds=want.min_gap))
    if want.talking:
        waits.append(now + WHILE_TALKING)
    if want.paused:
        waits.append(now + WHILE_PAUSED)
    return max(waits)


def _rows(wants: list[Any]) -> QuerySet[Intention]:
    return Intention.objects.filter(
        agent_id__in={want.agent_id for want in wants}, pk__in=[want.pk for want in wants]
    )


def check_again(who: Principal, intentions: QuerySet[Intention]) -> None:
    """After a brake was eased: look afresh at the wants of which the host has not been told."""
    intentions.filter(status__in=UNRESOLVED).exclude(queries.ANNOUNCED).update(check_due_at=who.now)
