"""Proposing many changes for one person, who decides them on one form."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.conf import settings

from core.actions import confirmations
from core.database.tenancy import advisory_lock
from core.errors import Invalid, check_quota
from core.ids import new_tagged_id
from core.models import Agent, ConfirmationStatus
from core.principal import Principal
from preferences import queries
from preferences.actions import proposals
from preferences.actions.proposals import Change
from preferences.models import Action, Preference, Proposal

Outcome = Literal["proposed", "known", "recently_declined", "locked"]
Keys = Mapping[str, tuple[queries.Declared, queries.PreferenceValue]]


class Batch(NamedTuple):
    """Without anything to decide, it has no id."""

    id: UUID | None
    expires_at: datetime | None
    # For each change, in order: its key, what became of it, and the id of its proposal if it has one.
    results: list[tuple[str, Outcome, UUID | None]]


def propose(who: Principal, person_id: UUID, agent: Agent, changes: Sequence[Change], reason: str) -> Batch:
    """What is saved, locked or was declined is not asked, and a repeat gets the same batch."""
    advisory_lock("preferences", person_id)
    keys = queries.read_keys(who, person_id, agent.pk)
    _check(changes, keys)
    earlier = Proposal.objects.visible_to(who).filter(owner_id=person_id, agent_name=agent.full_name)
    declined = list(earlier.lately_declined(who.now))
    outcomes = {change.key: _outcome(change, keys[change.key][1], declined) for change in changes}
    wanted = {change.key: change for change in changes if outcomes[change.key] == "proposed"}

    waiting = list(earlier.filter(origin=who.kind, status=ConfirmationStatus.PENDING, key__in=wanted))
    if wanted and not _is_repeat(who, agent, waiting, wanted):
        _check_room(person_id, agent, list(wanted.values()))
        for outdated in waiting:
            proposals.make_way(who, outdated)
        shared: dict[str, Any] = {
            "owner_id": person_id,
            "batch_id": new_tagged_id(who.tenant_id),
            "expires_at": who.now + timedelta(seconds=settings.SAYSO_BATCH_SECONDS),
        }
        waiting = Proposal.objects.bulk_create(
            proposals.draft(agent, change, keys[key], **shared, **confirmations.provenance(who, reason))
            for key, change in wanted.items()
        )
        confirmations.announce_many(who, waiting)
    ids = {one.key: one.pk for one in waiting}
    results = [(key, outcome, ids.get(key)) for key, outcome in outcomes.items()]
    return (
        Batch(waiting[0].batch_id, waiting[0].expires_at, results) if waiting else Batch(None, None, results)
    )


def _check(changes: Sequence[Change], keys: Keys) -> None:
    seen = set()
    for number, change in enumerate(changes):
        if change.key in seen:
            raise Invalid(f"changes.{number}.key", "An earlier change has this key. Give each key once.")
        seen.add(change.key)
        try:
            proposals.check(change, keys.get(change.key))
        except Invalid as refusal:
            raise refusal.within(f"changes.{number}") from None


def _outcome(change: Change, current: queries.PreferenceValue, declined: Sequence[Proposal]) -> Outcome:
    if current["source"] == "locked":
        return "locked"
    if change.is_already(current):
        return "known"
    return "recently_declined" if any(map(change.is_in, declined)) else "proposed"


def _is_repeat(
    who: Principal, agent: Agent, waiting: Sequence[Proposal], wanted: Mapping[str, Change]
) -> bool:
    return len(waiting) == len(wanted) and all(
        one.batch_id is not None
        and (one.batch_id, one.agent_id) == (waiting[0].batch_id, agent.pk)
        and one.expires_at > who.now
        and wanted[one.key].is_in(one)
        for one in waiting
    )


def _check_room(person_id: UUID, agent: Agent, changes: Sequence[Change]) -> None:
    saving = [change.key for change in changes if change.action is not Action.RESET]
    others = Preference.objects.filter(owner_id=person_id).exclude(
        namespace=agent.namespace, name=agent.name, key__in=saving
    )
    if saving:
        wanted = others.count() + len(saving)
        check_quota(wanted, "SAYSO_MAX_SAVED_PREFERENCES", "saved preferences", "Reset some to make room.")
