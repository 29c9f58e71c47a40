"""Intentions as they stand at this moment, whether or not the decay task has stored that yet.

All users of an agent share its partition, so every read for an agent takes the person.
"""

from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.db.models import (
    Case,
    DateTimeField,
    Exists,
    Expression,
    F,
    FloatField,
    Max,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Cast, Coalesce, Greatest, Least

from core.database import prepared
from core.errors import NotFound
from core.models import Round, Session
from core.principal import Principal
from intentions import decay
from intentions.models import UNRESOLVED, Brakes, Intention, IntentionStatus, LastOffer, Pause

Brake = Literal[
    "cooldown",
    "min_gap",
    "max_surfacings",
    "not_before",
    "paused",
    "later_session",
    "unconfirmed",
    "withheld",
]
_UNRESOLVED = Q(status__in=UNRESOLVED)
# The host has been told that the want is due, and it has been neither offered nor put off since.
ANNOUNCED = Q(check_due_at=None, announced_at__isnull=False) & ~Q(announced_at__lt=F("last_surfaced_at"))
# After this much quiet a conversation counts as over, though its session may live for weeks.
QUIET = timedelta(hours=1)


class IntentionState(NamedTuple):
    """An intention with its present status, salience and brakes."""

    pk: UUID
    agent_id: UUID
    owner_id: UUID
    content: str
    project: str
    present_status: str
    present_salience: float
    not_before: datetime | None
    last_surfaced_at: datetime | None
    surfacings: int
    offers_left: int
    cooling_until: datetime | None
    gap_until: datetime | None
    paused: bool
    in_own_session: bool
    session_id: UUID | None
    logged_here: bool
    unconfirmed_until: datetime | None
    withheld: bool
    source_memory_id: str | None
    source_conversation_id: str | None
    created_at: datetime
    date_updated: datetime


def brakes_of(agent_id: UUID) -> Brakes:
    return Brakes.objects.filter(agent_id=agent_id).first() or Brakes(agent_id=agent_id)


def brake(name: str) -> Expression:
    """One brake of each row's own agent."""
    return Coalesce(F(f"agent__brakes__{name}"), Value(getattr(Brakes(), name)))


def lapses_at() -> Expression:
    """When an unresolved want counts as dropped: at the floor, after its last offer, or never confirmed."""
    out_of_offers = Case(When(surfacings__gte=brake("max_surfacings"), then=_cooling_until()))
    return Least(decay.reaches_floor_at(brake("half_life_seconds")), out_of_offers, "unconfirmed_until")


def _cooling_until() -> Expression:
    return decay.after_seconds(F("last_surfaced_at"), brake("cooldown_seconds"))


def _gap_until(last_offered_at: Any) -> Expression:
    return decay.after_seconds(last_offered_at, brake("min_gap_seconds"))


def _waits_for_later_session() -> Q:
    return Q(agent__brakes__later_session=True)


def _whether(condition: Q) -> Expression:
    return Case(When(condition, then=Value(True)), default=Value(False))


def at_present(
    intentions: QuerySet[Intention], now: datetime, session_id: UUID | None = None
) -> QuerySet[Any]:
    """Annotate rows with the fields of `IntentionState`, and `next_offer_at`."""
    moment = now if isinstance(now, Expression) else Value(now, DateTimeField())
    last_offer = LastOffer.objects.filter(owner=OuterRef("owner"), agent=OuterRef("agent")).values(
        "offered_at"
    )
    return (
        intentions.defer("embedding")
        .alias(lapses_at=lapses_at())
        .annotate(
            present_status=Case(
                When(
                    _UNRESOLVED,
                    then=Case(
                        When(lapses_at__lte=now, then=Value("dropped")),
                        default=Cast("status", TextField()),
                        output_field=TextField(),
                    ),
                ),
                default=Cast("status", TextField()),
            ),
            present_salience=Case(
                When(
                    _UNRESOLVED,
                    then=decay.salience_at(Least(moment, "lapses_at"), brake("half_life_seconds")),
                ),
                default=Cast("salience", FloatField()),
            ),
            offers_left=brake("max_surfacings") - F("surfacings"),
            cooling_until=_cooling_until(),
            gap_until=_gap_until(Subquery(last_offer)),
            paused=Exists(Pause.objects.filter(owner=OuterRef("owner"))),
            in_own_session=Value(False)
            if session_id is None
            else _whether(_waits_for_later_session() & Q(session_id=session_id)),
            logged_here=Value(False)
            if session_id is None
            else Exists(Round.objects.filter(pk=OuterRef("round_id"), session_id=session_id)),
        )
        .annotate(next_offer_at=Greatest("not_before", "cooling_until", "gap_until", moment))
    )


def intentions_of(who: Principal, person_id: UUID | None) -> QuerySet[Any]:
    """One person's intentions, most salient first. Nobody's, for a person who is not known."""
    intentions = Intention.objects.visible_to(who).filter(owner_id=person_id)
    return at_present(intentions, who.now, who.session_id).order_by("-present_salience", "pk")


def with_status(intentions: QuerySet[Any], status: IntentionStatus) -> QuerySet[Any]:
    # The first condition is implied by the second, and lets the partial index serve.
    return (intentions.filter(_UNRESOLVED) if status in UNRESOLVED else intentions).filter(
        present_status=status
    )


def unresolved(intentions: QuerySet[Any]) -> QuerySet[Any]:
    return intentions.filter(_UNRESOLVED, present_status__in=UNRESOLVED)


def fetch(intentions: QuerySet[Any]) -> list[IntentionState]:
    return [IntentionState(*row) for row in intentions.values_list(*IntentionState._fields)]


def get_intention(who: Principal, person_id: UUID | None, intention_id: UUID) -> IntentionState:
    for intention in fetch(intentions_of(who, person_id).filter(pk=intention_id)):
        return intention
    raise NotFound("No such intention for this user. Check the id.")


def _unbraked(now: datetime) -> Q:
    return Q(_UNRESOLVED, paused=False, offers_left__gt=0, next_offer_at__lte=now, lapses_at__gt=now)


def _allowed(agent: Principal) -> QuerySet[Any]:
    """What is confirmed comes first, so that an exposed session cannot crowd it out."""
    allowed = intentions_of(agent, agent.required_person_id).filter(
        _unbraked(agent.now), in_own_session=False
    )
    return allowed.exclude(awaits_confirmation(agent)).order_by(
        _whether(Q(unconfirmed_until__isnull=False)), "-present_salience", "pk"
    )


def awaits_confirmation(agent: Principal) -> Q:
    """What the brake `unconfirmed` holds back from this agent."""
    waits = Q(unconfirmed_until__isnull=False)
    return waits if agent.mixes_chats else waits & ~Q(session_id=agent.required_session_id)


def was_offered(agent: Principal, intention_id: UUID) -> bool:
    return Round.objects.filter(
        session_id=agent.required_session_id, summary__intention=str(intention_id)
    ).exists()


def with_talking(intentions: QuerySet[Any], now: datetime) -> QuerySet[Any]:
    """Annotate `talking`: the want waits for a later session, names no time, and its own is still going."""
    going = Session.objects.live(now).filter(pk=OuterRef("session_id"), last_active_at__gt=now - QUIET)
    talking = _whether(_waits_for_later_session() & Q(Exists(going), not_before=None))
    annotated: QuerySet[Any] = intentions.annotate(talking=talking)
    return annotated


def _may_be_due(who: Principal) -> Q:
    """What indexes can tell. The host hears of a want that is due within a minimum gap, if it has not yet."""
    longest = Brakes.objects.filter(tenant_id=who.tenant_id).aggregate(gap=Max("min_gap_seconds"))["gap"]
    gap = timedelta(seconds=max(longest or 0, Brakes().min_gap_seconds))
    return Q(check_due_at=None, resolved_at=None) | Q(check_due_at__lte=who.now + gap)


def due(who: Principal) -> QuerySet[Any]:
    """Across the tenant, the wants that a new session could be offered now."""
    candidates = Intention.objects.visible_to(who).filter(
        _may_be_due(who), unconfirmed_until=None, withheld=False
    )
    intentions = with_talking(at_present(candidates, who.now), who.now)
    return intentions.filter(_unbraked(who.now), talking=False, owner__erasing=False)


class Offerable(NamedTuple):
    intention: IntentionState
    cooldown_seconds: int
    min_gap_seconds: int


@prepared.rows(lambda cooldown, min_gap, *state: Offerable(IntentionState(*state), cooldown, min_gap))
def lock_offerable(agent: Principal) -> QuerySet[Any, Any]:
    """The most salient want that every brake allows.

    One that changes while its lock is awaited is judged afresh.
    """
    locked = _allowed(agent).select_for_update(no_key=True, of=["self"])
    seconds = brake("cooldown_seconds"), brake("min_gap_seconds")
    return locked.values_list(*seconds, *IntentionState._fields)[:1]


@prepared.rows(IntentionState)
def offered(agent: Principal, intention_id: UUID) -> QuerySet[Any, Any]:
    """The want that a round was offered, unless it has since been deleted."""
    return (
        intentions_of(agent, agent.required_person_id)
        .filter(pk=intention_id)
        .values_list(*IntentionState._fields)
    )


def is_unconfirmed_for(who: Principal, intention: IntentionState) -> bool:
    in_its_chat = intention.session_id == who.session_id and not who.mixes_chats
    return intention.unconfirmed_until is not None and not in_its_chat


def held_back_by(who: Principal, intention: IntentionState) -> list[Brake]:
    if intention.present_status not in UNRESOLVED:
        return []
    waits: dict[Brake, datetime | None] = {
        "not_before": intention.not_before,
        "cooldown": intention.cooling_until,
        "min_gap": intention.gap_until,
    }
    brakes = [name for name, until in waits.items() if until and until > who.now]
    if intention.offers_left <= 0:
        brakes.append("max_surfacings")
    if intention.paused:
        brakes.append("paused")
    if intention.in_own_session:
        brakes.append("later_session")
    if is_unconfirmed_for(who, intention):
        brakes.append("unconfirmed")
    if intention.withheld:
        brakes.append("withheld")
    return brakes


def is_paused(who: Principal) -> bool:
    return Pause.objects.visible_to(who).filter(owner_id=who.required_person_id).exists()
