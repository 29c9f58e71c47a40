"""Intentions in a round: whether to offer one, and what held the others back."""

from collections import defaultdict
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Case, Exists, F, Q, QuerySet, TextField, UUIDField, Value, When
from pydantic import Field
from typing_extensions import TypedDict

from core import handles
from core.database import prepared
from core.database.batches import Statement
from core.models.grants import any_of
from core.principal import Principal
from core.rounds import Delivery, Part, Reads
from core.schemas import Input
from intentions import decay, presenting, queries
from intentions.actions import compare_and_swap, offering
from intentions.models import UNRESOLVED, Intention, LastOffer

# A round's record names the brakes of this many, the free and then the newest first.
MOST_RECORDED = 50
FREE = "free"
# These hold all of a person's intentions alike.
_COMMON = ("min_gap", "paused")


class IntentionFields(Input):
    intention: bool = Field(True, description="False offers none, for background turns.")


class IntentionRecord(TypedDict):
    intention: str | None
    # For each brake, and for FREE, the ids of its intentions. A brake that held all has none.
    brakes: dict[str, list[str]]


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
    theirs = theirs.filter(Q(project="") | Q(project=agent.project))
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


class IntentionPart(Part[IntentionFields]):
    brakes: Statement[list[_Row]] | None = None
    offerable: Statement[list[queries.Offerable]] | None = None
    offered: queries.IntentionState | None = None

    def gather(self) -> Reads:
        if self.request.intention and not self.agent.ephemeral and self.opening.allows("intention.list"):
            self.brakes = _held.statement(self.agent)
            return [self.brakes]
        return ()

    def choose(self) -> Reads:
        """Another round may be making the same offer, so look again under a lock."""
        if self.brakes and any(row.brake == FREE for row in self.brakes.result):
            self.offerable = queries.lock_offerable.statement(self.agent)
            return [compare_and_swap.locking_intentions(self.agent.required_person_id), self.offerable]
        return ()

    def deliver(self) -> Delivery:
        if self.offerable and self.offerable.result:
            self.offered = offering.as_offered(self.agent, self.offerable.result[0])
        held: defaultdict[str, list[str]] = defaultdict(list)
        for pk, brake in self.brakes.result if self.brakes else ():
            held[brake] += [str(pk)] if pk and brake not in _COMMON else []
        offer = self.offered and presenting.present(self.agent, self.offered)
        return Delivery(
            answer={"intention": offer},
            data={
                "intention": offer
                and {"id": handles.of(offer["id"]), "trust": "agent", "content": offer["content"]}
            },
            record=IntentionRecord(intention=offer and str(offer["id"]), brakes=held),
        )

    def record(self) -> None:
        if self.offered:
            offering.record_offer(self.agent, self.offered)

    def deliver_again(self, record: IntentionRecord, *, is_open: bool) -> Delivery:
        if record["intention"] and self.opening.allows("intention.list"):
            self.offered = next(iter(queries.offered(self.agent, UUID(record["intention"]))), None)
        return self.deliver()
