"""Proposing. Nothing here changes a preference; only `preferences.commit` does."""

import json
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.conf import settings

from core.actions import confirmations, exposure
from core.database.tenancy import advisory_lock
from core.errors import Conflict, Invalid, NotFound, check_quota
from core.models import Agent, ConfirmationStatus
from core.principal import Actor, Principal
from preferences import key_schemas, queries
from preferences.models import Action, Preference, Proposal


@dataclass(frozen=True)
class Change:
    key: str
    action: Action = Action.SET
    value: Any = None

    def is_in(self, proposal: Proposal) -> bool:
        same_type = isinstance(self.value, bool) == isinstance(proposal.value, bool)  # to Python, True == 1
        return (
            (self.key, self.action, self.value)
            == (
                proposal.key,
                proposal.action,
                proposal.value,
            )
            and same_type
            and not proposal.forgets
        )

    def is_already(self, current: queries.PreferenceValue) -> bool:
        """Whether the person has made this very choice."""
        if self.action is Action.RESET:
            return "id" not in current and "note" not in current and current["source"] != "locked"
        return "id" in current and json.dumps(current["value"]) == json.dumps(self.value)


def propose(who: Principal, person_id: UUID, agent: Agent, change: Change, reason: str = "") -> Proposal:
    provenance = confirmations.provenance(who, reason)
    advisory_lock("preferences", person_id)
    declared, current = check(change, queries.read_key(who, person_id, agent.pk, change.key))
    if current["source"] == "locked":
        raise Conflict("The organisation has locked this key, so it cannot be changed.", code="locked")
    for_agent = Proposal.objects.filter(
        tenant_id=who.tenant_id, owner_id=person_id, agent_name=agent.full_name
    )
    same_origin = for_agent.filter(origin=who.kind)

    own = same_origin.filter(session_id=who.session_id)
    for earlier in own.filter(key=change.key, status=ConfirmationStatus.PENDING):
        if change.is_in(earlier) and earlier.agent_id == agent.pk and earlier.expires_at > who.now:
            return earlier
        make_way(who, earlier)

    if who.kind is not Actor.PERSON:
        if any(map(change.is_in, for_agent.filter(key=change.key).lately_declined(who.now))):
            raise confirmations.declined_lately()
        waiting = same_origin.filter(batch_id=None).pending(who.now)
        exposure.check_cap(
            who, waiting, "SAYSO_MAX_PENDING_PROPOSALS", "pending proposals", "Wait for the person to decide."
        )

    expires_at = confirmations.expiry(who, settings.SAYSO_PROPOSAL_SECONDS)
    proposal = draft(
        agent, change, (declared, current), owner_id=person_id, expires_at=expires_at, **provenance
    )
    check_room(proposal)
    proposal.save(force_insert=True)
    confirmations.announce(who, proposal)
    return proposal


def draft(
    agent: Agent, change: Change, found: tuple[queries.Declared, queries.PreferenceValue], **fields: Any
) -> Proposal:
    declared, current = found
    return Proposal(
        agent_id=agent.pk,
        agent_name=agent.full_name,
        title=declared.title,
        schema_digest=declared.digest,
        old_value=current["value"],
        old_source=current["source"],
        **vars(change),
        **fields,
    )


def make_way(who: Principal, earlier: Proposal) -> None:
    """Each session, and each other origin, has one pending proposal for a key."""
    expired = earlier.status_at(who.now) is ConfirmationStatus.EXPIRED
    confirmations.settle(
        who, earlier, ConfirmationStatus.EXPIRED if expired else ConfirmationStatus.SUPERSEDED
    )


def check(
    change: Change, found: tuple[queries.Declared, queries.PreferenceValue] | None
) -> tuple[queries.Declared, queries.PreferenceValue]:
    if found is None:
        raise Invalid(
            "key", "The agent declares no such key. Read the preferences to see its keys.", code="unknown_key"
        )
    declared, _ = found
    if change.action is Action.SET:
        key_schemas.check_value("value", declared.schema, change.value)
    elif change.value is not None:
        raise Invalid("value", f"The action `{change.action}` takes no value. Leave it out.")
    return found


def check_room(proposal: Proposal) -> None:
    """Refuse a preference too many. None is ever evicted to make room."""
    if proposal.action != Action.RESET:
        others = Preference.objects.filter(owner_id=proposal.owner_id).exclude(**proposal.address).count()
        check_quota(others + 1, "SAYSO_MAX_SAVED_PREFERENCES", "saved preferences", "Reset one to make room.")


def propose_undo(who: Principal, proposal_id: UUID) -> Proposal:
    """Propose going back to what a confirmed proposal replaced."""
    done = Proposal.objects.visible_to(who).get_or_404(
        pk=proposal_id, status=ConfirmationStatus.CONFIRMED, forgets=False
    )
    match done.old_source:
        case "user":
            change = Change(done.key, Action.SET, done.old_value)
        case "cleared":
            change = Change(done.key, Action.CLEAR)
        case _:
            change = Change(done.key, Action.RESET)
    return propose(who, done.owner_id, Agent.objects.visible_to(who).named(done.agent_name), change)


def propose_forgetting(who: Principal, namespace: str, name: str, key: str) -> Proposal:
    """The person's own request. It needs no declaration, since a value outlives its key and its agent."""
    person_id, agent_name = who.required_person_id, f"{namespace}/{name}"
    advisory_lock("preferences", person_id)
    about = queries.proposals_about(who, agent_name, key)
    # A saved value always has the proposal that wrote it.
    if (latest := about.order_by("pk").last()) is None:
        raise NotFound("Nothing is kept for this key.")
    for earlier in about.filter(origin=who.kind, status=ConfirmationStatus.PENDING):
        make_way(who, earlier)
    agent = Agent.objects.visible_to(who).filter(namespace=namespace, name=name).first()
    proposal = Proposal.objects.create(
        owner_id=person_id,
        agent_id=agent.pk if agent else latest.agent_id,
        agent_name=agent_name,
        key=key,
        title=latest.title,
        action=Action.RESET,
        forgets=True,
        old_source="unset",
        expires_at=confirmations.expiry(who, settings.SAYSO_PROPOSAL_SECONDS),
        **confirmations.provenance(who, ""),
    )
    confirmations.announce(who, proposal)
    return proposal
