"""How many rounds a tenant opened each day. The sweep keeps a tally, so that each round is read once."""

from collections import Counter
from datetime import date, datetime, timedelta
from uuid import UUID

from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import TruncDate

from core.database.tenancy import in_own_transaction
from core.ids import first_id_at
from core.models import Round, Tenant
from core.principal import Principal

BATCH = 100_000
KEPT = timedelta(days=31)
# A round gets its id before it commits.
SETTLED_AFTER = timedelta(minutes=2)


def by_day(who: Principal) -> Counter[date]:
    tally, counted_to = _stored(who)
    return tally + _count(Round.objects.visible_to(who).filter(pk__gte=counted_to))


def newly_settled(now: datetime) -> QuerySet[Round]:
    """The uncounted rounds, in any tenant, that settled in the last minute."""
    end = now - SETTLED_AFTER
    uncounted = Q(tenant__rounds_counted_to=None) | Q(pk__gte=F("tenant__rounds_counted_to"))
    return Round.objects.filter(
        uncounted, pk__range=(first_id_at(end - timedelta(minutes=1)), first_id_at(end))
    )


@in_own_transaction
def add_new_rounds(who: Principal) -> None:
    tally, counted_to = _stored(who)
    end = first_id_at(who.now - SETTLED_AFTER)
    new = Round.objects.visible_to(who).filter(pk__gte=counted_to, pk__lt=end)
    end = new.order_by("pk").values_list("pk", flat=True)[BATCH:].first() or end
    if counts := _count(new.filter(pk__lt=end)):
        oldest = (who.now - KEPT).date()
        kept = {day.isoformat(): count for day, count in (tally + counts).items() if day >= oldest}
        # Both in one write, so that whichever of two sweeps comes last leaves a tally that fits its mark.
        Tenant.objects.filter(pk=who.tenant_id).update(rounds_by_day=kept, rounds_counted_to=end)


def _stored(who: Principal) -> tuple[Counter[date], UUID]:
    tally, counted_to = Tenant.objects.values_list("rounds_by_day", "rounds_counted_to").get(pk=who.tenant_id)
    earliest = first_id_at(who.now - KEPT)
    days = Counter({date.fromisoformat(day): count for day, count in tally.items()})
    return days, max(counted_to or earliest, earliest)


def _count(rounds: QuerySet[Round]) -> Counter[date]:
    return Counter(dict(rounds.values_list(TruncDate("created_at")).annotate(Count("pk")).order_by()))
