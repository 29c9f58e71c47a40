"""The intentions' share of opening a round: whether to offer one, and what held the others back."""

from collections import defaultdict
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Case, Exists, F, QuerySet, TextField, UUIDField, Value, When

from core.database import prepared
from core.database.statements import Later
from core.models.grants import any_of
from core.principal import Principal
from intentions import decay, queries
from intentions.models import UNRESOLVED, Intention, LastOffer

# A round's record names the brakes of this many, the free and then the newest first.
MOST_RECORDED = 50
FREE = "free"
# These hold all of a person's intentions alike.
_COMMON = ("min_gap", "paused")

# For each brake, and for FREE, the ids of its intentions. A brake that held all has none.
Held = dict[str, list[UUID]]


class _Row(NamedTuple):
    pk: UUID | None
    brake: str


@prepared.rows(_Row)
def _held(agent: Principal) -> QuerySet[Any, Any]:
    """Most rounds have nothing to offer, and find that out here, without a lock."""
    # The minimum gap is what usually holds offers back. Checking it first spares reading each intention.
    last_offer = LastOffer.objects.filter(owner_id=agent.required_person_id, agent_id=agent.required_agent_id)
    gap = last_offer.alias(until=decay.after_seconds(F("offered_at"), queries.brake("min_gap_seconds")))
    gap = gap.filter(until__gt=agent.now)
    # Not `visible_to`: this gives only ids, and operators should see why the others were not offered.
    theirs = Intention.objects.filter(owner_id=agent.required_person_id, agent_id=agent.required_agent_id)
    waiting = queries.at_present(theirs, agent.now, agent.session_id).filter(
        ~Exists(gap), status__in=UNRESOLVED, lapses_at__gt=agent.now
    )
    first_brake = Case(
        When(paused=True, then=Value("paused")),
        When(withheld=True, then=Value("withheld")),
        When(queries.awaits_confirmation(agent), then=Value("unconfirmed")),
        When(offers_left__lte=0, then=Value("max_surfacings")),
        When(not_before__gt=agent.now, then=Value("not_before")),
        When(cooling_until__gt=agent.now, then=Value("cooldown")),
        When(in_own_session=True, then=Value("later_session")),
        default=Value(FREE),
        output_field=TextField(),
    )
    each = waiting.annotate(first_brake=first_brake).order_by(
        Case(When(first_brake=FREE, then=0), default=1), "-pk"
    )
    return any_of(
        each.values_list("pk", "first_brake")[:MOST_RECORDED],
        gap.values_list(Value(None, UUIDField()), Value("min_gap", TextField())),
    )


def ask_for_brakes(agent: Principal) -> Later[Held]:
    rows = _held.ask(agent)

    def brakes() -> Held:
        held: defaultdict[str, list[UUID]] = defaultdict(list)
        for pk, brake in rows():
            held[brake] += [pk] if pk and brake not in _COMMON else []
        return dict(held)

    return brakes
