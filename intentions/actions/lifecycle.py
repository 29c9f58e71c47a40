from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any
from uuid import UUID

from core.database import statements
from core.errors import Conflict, Invalid, NotFound
from core.models import Agent, ConfirmationStatus, Person
from core.principal import Actor, Principal
from core.records import audit, events
from intentions import queries
from intentions.actions import announcing, compare_and_swap, fading, requests
from intentions.activity import IntentionActivity
from intentions.models import UNRESOLVED, Brakes, Intention, IntentionRequest, IntentionStatus, Pause
from intentions.queries import IntentionState

NEXT = {
    IntentionStatus.OPEN: {IntentionStatus.ASKED, IntentionStatus.DROPPED},
    IntentionStatus.ASKED: {IntentionStatus.GRANTED, IntentionStatus.DROPPED},
}


def mark(
    who: Principal,
    person_id: UUID | None,
    intention_id: UUID,
    to: IntentionStatus | None,
    seen: datetime | None = None,
    not_before: datetime | None = None,
) -> IntentionState:
    """Move an intention along its life, put it off, or both. `seen` is the caller's own compare-and-swap."""
    if to is None and not_before is None:
        raise Invalid("status", "Give a status, not_before, or both.")
    return compare_and_swap.retrying(
        lambda: _mark(who, queries.get_intention(who, person_id, intention_id), to, seen, not_before)
    )


def _mark(
    who: Principal,
    intention: IntentionState,
    to: IntentionStatus | None,
    seen: datetime | None,
    not_before: datetime | None,
) -> IntentionState:
    if who.exposed and intention.session_id != who.session_id and not queries.was_offered(who, intention.pk):
        raise NotFound("This session may mark only an intention that it logged or was offered.")
    if seen is not None and seen != intention.date_updated:
        raise compare_and_swap.LostRace
    status = IntentionStatus(intention.present_status)
    changes = {} if to in (None, status) else _moving(who, intention, IntentionStatus(to))
    if not_before not in (None, intention.not_before):
        if (to or status) in UNRESOLVED:
            changes |= _putting_off(who, intention, not_before)
        elif to is None:
            raise Conflict(f"An intention that is {status} cannot be put off.", code="illegal_transition")
    if not changes:
        return intention
    compare_and_swap.swap(who, intention, **changes)
    compare_and_swap.record(who, IntentionActivity.MARKED, intention, status=to or status)
    if to and to not in UNRESOLVED:
        events.publish(who, "intention.resolved", intention.owner_id, intention.pk, to)
        if intention.unconfirmed_until:
            by_owner = who.kind is Actor.PERSON
            outcome = ConfirmationStatus.DECLINED if by_owner else ConfirmationStatus.WITHDRAWN
            requests.end(who, [intention.pk], outcome)
    return queries.get_intention(who, intention.owner_id, intention.pk)


def _moving(who: Principal, intention: IntentionState, to: IntentionStatus) -> dict[str, Any]:
    status = IntentionStatus(intention.present_status)
    if to not in NEXT.get(status, ()):
        onward = " or ".join(sorted(NEXT.get(status, ()))) or "nothing else, because that is final"
        raise Conflict(f"An intention that is {status} can become {onward}.", code="illegal_transition")
    if to in UNRESOLVED:
        return {"status": to, "last_surfaced_at": who.now, "check_due_at": who.now}
    return {"status": to, "resolved_at": who.now, "salience": f"{intention.present_salience:.4f}"}


def _putting_off(who: Principal, intention: IntentionState, until: datetime | None) -> dict[str, Any]:
    """It keeps its present salience until then."""
    return {
        "not_before": until,
        "check_due_at": until,
        "anchor_salience": intention.present_salience,
        "anchored_at": max(who.now, until or who.now),
        **requests.put_off(who, intention, until),
    }


def revive(who: Principal, intention_id: UUID) -> None:
    """Undo the drop that the person's decline was."""
    Intention.objects.visible_to(who).filter(pk=intention_id, status=IntentionStatus.DROPPED).update(
        status=IntentionStatus.OPEN, resolved_at=None, date_updated=who.now
    )


def delete(who: Principal, intention_ids: Collection[UUID]) -> int:
    """Remove intentions whole, and say how many. Unlike a drop, this lets them be logged anew."""
    doomed = Intention.objects.visible_to(who).filter(pk__in=intention_ids)
    found = list(doomed.values_list("owner_id", "pk", "status"))
    ids = [pk for _, pk, _ in found]
    requests.end(
        who, ids, ConfirmationStatus.DECLINED if who.kind is Actor.PERSON else ConfirmationStatus.STALE
    )
    IntentionRequest.objects.filter(pk__in=ids).delete()
    doomed.delete()
    statements.insert_many(
        [
            compare_and_swap.audit_entry(who, IntentionActivity.DELETED, pk, owner_id)
            for owner_id, pk, _ in found
        ]
    )
    unresolved = [(owner_id, pk) for owner_id, pk, status in found if status in UNRESOLVED]
    events.publish_many(who, "intention.resolved", unresolved, IntentionStatus.DROPPED)
    return len(found)


def set_paused(who: Principal, paused: bool) -> None:
    compare_and_swap.lock_intentions(who.required_person_id)
    if paused:
        Pause.objects.get_or_create(tenant_id=who.tenant_id, owner_id=who.required_person_id)
    else:
        Pause.objects.visible_to(who).filter(owner_id=who.required_person_id).delete()
        announcing.check_again(who, Intention.objects.visible_to(who).filter(owner_id=who.required_person_id))
    action = IntentionActivity.PAUSED if paused else IntentionActivity.RESUMED
    audit.record(who, action, Person(pk=who.required_person_id), person_id=who.required_person_id)


def set_brakes(who: Principal, agent: Agent, changes: Mapping[str, int]) -> None:
    """An omitted brake keeps its value."""
    current = queries.brakes_of(agent.pk)
    if all(getattr(current, name) == value for name, value in changes.items()):
        return
    # What counts as dropped under the old brakes must not come back under gentler ones.
    intentions = Intention.objects.filter(tenant_id=who.tenant_id, agent=agent)
    fading.drop_lapsed(who, intentions)
    announcing.check_again(who, intentions)
    Brakes.objects.update_or_create(tenant_id=who.tenant_id, agent=agent, defaults=changes)
    audit.record(who, IntentionActivity.AGENT_BRAKES_SET, agent, brakes=changes)
