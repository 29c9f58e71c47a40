"""Proposing one memory, or its change or end. Nothing here saves a memory."""

from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import Count, Max, Q, QuerySet

from core import days
from core.actions import confirmations, exposure
from core.database import prepared
from core.database.tenancy import advisory_lock
from core.errors import Invalid, check_quota
from core.models import Agent, ConfirmationStatus, Round
from core.principal import Actor, Principal
from memories import queries, wording
from memories.actions import forgetting
from memories.models import (
    Action,
    Audience,
    Memory,
    MemoryProposal,
    MemoryProposalQuerySet,
    Statement,
    reaches_project,
)

SIMILAR = 3


class Proposed(NamedTuple):
    """`id` is the proposal's, or for `known` the memory's."""

    outcome: Literal["proposed", "known"]
    id: UUID
    similar_ids: list[UUID]


def lock_memories(person_id: UUID) -> None:
    advisory_lock("memories", person_id)


def draft(
    who: Principal, person_id: UUID, agent_name: str, reason: str = "", **fields: Any
) -> MemoryProposal:
    """An unsaved proposal."""
    defaults = {
        "as_of": days.today(who),
        "project": who.project,
        "expires_at": confirmations.expiry(who, settings.SAYSO_MEMORY_PROPOSAL_SECONDS),
    }
    proposal = MemoryProposal(
        owner_id=person_id,
        agent_name=agent_name,
        **confirmations.provenance(who, reason),
        **defaults | fields,
    )
    if proposal.action != Action.FORGET:
        proposal.text = wording.tidy("text", proposal.text)
        proposal.digest = wording.digest(proposal.text)
    proposal.valid_until = days.moment_of(proposal.valid_until, who.time_zone, ending=True)
    if proposal.valid_until and proposal.valid_until <= who.now:
        raise Invalid("valid_until", "That is in the past. Give a later time, or leave it out.")
    return proposal


def _about(target: Memory) -> dict[str, Any]:
    return {"target_id": target.pk, "target_revision": target.revision}


def put_in_place_of(proposal: MemoryProposal, target: Memory) -> None:
    """Make it a replacement, which keeps the pin and the reach that the person gave the old one."""
    proposal.action, proposal.pinned = Action.REPLACE, proposal.pinned or target.pinned
    vars(proposal).update(_about(target), audience=target.audience, project=target.project)
    if proposal.digest == target.digest:
        proposal.marks_target, proposal.as_of = False, target.as_of


def aim(proposal: MemoryProposal, target: Memory | None, same: Memory | None) -> Memory | None:
    """Point a proposal at the memory that it would replace. Gives a memory if nothing would change.

    `same` has its words. A new pin or end for those words replaces that memory.
    """
    if target is None or target.digest == proposal.digest:
        target = target or same
        if target is None:
            return None
        ends_no_more = target is not same and target.valid_until and not proposal.valid_until
        if not (proposal.adds_to(target) or (ends_no_more and not proposal.pinned)):
            return target
        if proposal.pinned:
            proposal.valid_until = proposal.valid_until or target.valid_until
    put_in_place_of(proposal, target)
    return None


def propose(
    who: Principal,
    agent: Agent,
    text: str,
    *,
    replaces: UUID | None = None,
    valid_until: datetime | None = None,
    reason: str = "",
    audience: str = Audience.AGENT,
    pinned: bool = False,
) -> Proposed:
    """`replaces` names a memory, or a pending proposal of this session, whose place this one takes."""
    person_id = who.required_person_id
    terms = {"text": text, "valid_until": valid_until, "pinned": pinned, "audience": audience}
    proposal = draft(who, person_id, agent.full_name, reason, **terms)
    wording.embed([proposal])

    lock_memories(person_id)
    outdated = _own(who).pending(who.now).filter(pk=replaces).first() if replaces else None
    target_id = outdated.target_id if outdated else replaces
    target = queries.among(who, [target_id]).first() if target_id else None
    if replaces and not outdated:  # a proposal outlasts the memory that it was to replace
        target = target or queries.get_memory(who, replaces)
    known = aim(proposal, target, already_saved(who, proposal))
    if known is None:
        check_room(who, person_id, adding=0 if proposal.target_id else 1)
        proposal = _submit(who, proposal, outdated)
    elif outdated:
        forgetting.withdraw(who, outdated)
    similar_ids = _similar(who, proposal, but={(known or proposal).pk, proposal.target_id, target_id})
    return Proposed("known" if known else "proposed", (known or proposal).pk, similar_ids)


def _own(who: Principal) -> MemoryProposalQuerySet:
    return MemoryProposal.objects.visible_to(who).filter(origin=who.kind)


def _similar(who: Principal, proposal: MemoryProposal, but: set[UUID | None]) -> list[UUID]:
    """The nearest memories, and the nearest proposals that wait in any session."""
    saved = Memory.objects.visible_to(who).for_agent(proposal.agent_name)
    waiting = MemoryProposal.objects.pending(who.now).filter(
        reaches_project(who.project), owner_id=proposal.owner_id, agent_name=proposal.agent_name
    )
    return [
        pk
        for rows in (saved, waiting)
        for pk in [row.pk for row in queries.nearest(rows, proposal) if row.pk not in but][:SIMILAR]
    ]


def keep(who: Principal, memory_id: UUID) -> None:
    """The person stands by a memory: decline what waits about it, and clear the mark of what has lapsed."""
    lock_memories(who.required_person_id)
    asked = MemoryProposal.objects.visible_to(who).filter(target_id=queries.get_memory(who, memory_id).pk)
    for proposal in asked.marking().pending(who.now):
        confirmations.decline(who, proposal)
    asked.marking().update(marks_target=False)


def propose_forgetting(who: Principal, agent: Agent, memory_id: UUID, reason: str) -> MemoryProposal:
    """Given one of the agent's own pending proposals, this withdraws it."""
    lock_memories(who.required_person_id)
    own = _own(who).exclude(status=ConfirmationStatus.CONFIRMED).filter(pk=memory_id)
    if proposal := own.first():
        return forgetting.withdraw(who, proposal)
    target = queries.get_memory(who, memory_id)
    fields = {"action": Action.FORGET, "project": target.project, **_about(target)}
    return _submit(who, draft(who, target.owner_id, agent.full_name, reason, **fields))


def propose_change(who: Principal, memory_id: UUID, **changes: Any) -> MemoryProposal | None:
    """The person's own edit, which they then confirm like any other. None if it would change nothing."""
    lock_memories(who.required_person_id)
    memory = queries.get_memory(who, memory_id)
    terms = {name: getattr(memory, name) for name in Statement.TERMS}
    proposal = draft(
        who, memory.owner_id, memory.agent_name, "", action=Action.CHANGE, **_about(memory), **terms | changes
    )
    if proposal.digest != memory.digest and "as_of" not in changes:
        proposal.as_of = days.today(who)
    if all(getattr(proposal, name) == value for name, value in terms.items()):
        return None
    proposal.embedding, proposal.embedding_model = memory.embedding, memory.embedding_model
    if proposal.says_more_than(memory) and already_saved(who, proposal):
        raise Invalid("text", "Another memory already says this.")
    if proposal.text != memory.text:
        proposal.embedding, proposal.embedding_model = None, ""
        wording.embed([proposal])
    return _submit(who, proposal)


def already_saved(who: Principal, proposal: MemoryProposal) -> Memory | None:
    """A memory of the same words, other than its target, that reaches everyone whom the proposal would."""
    agent_name = None if proposal.audience == Audience.TENANT else proposal.agent_name
    same = _with_words(who, proposal.owner_id, proposal.digest, agent_name, proposal.project)
    others = [pk for pk in same if pk != proposal.target_id]
    return queries.among(who, others[:1]).without_search_data().first() if others else None


@prepared.rows(lambda pk: pk)
def _with_words(
    who: Principal, person_id: UUID, digest: str, agent_name: str | None, project: str
) -> QuerySet[Any, Any]:
    """Those that reach this agent, or without one those that reach all."""
    same = Memory.objects.visible_to(who).filter(owner_id=person_id, digest=digest).in_project(project)
    reaching = same.filter(audience=Audience.TENANT) if agent_name is None else same.for_agent(agent_name)
    return reaching.order_by("pk").values_list("pk")


@prepared.rows(int)
def _count_saved(system: Principal, person_id: UUID) -> QuerySet[Any, Any]:
    saved = Memory.objects.visible_to(system).filter(owner_id=person_id)
    return saved.values("owner_id").annotate(count=Count("*")).values_list("count")


def check_room(who: Principal, person_id: UUID, adding: int) -> None:
    """Refuse a memory too many. None is ever evicted to make room."""
    if adding:
        saved = sum(_count_saved(Principal.system(who.tenant_id), person_id))
        check_quota(saved + adding, "SAYSO_MAX_MEMORIES", "memories a person", "Forget some to make room.")


def _submit(
    who: Principal, proposal: MemoryProposal, outdated: MemoryProposal | None = None
) -> MemoryProposal:
    for_agent = MemoryProposal.objects.filter(
        tenant_id=who.tenant_id, owner_id=proposal.owner_id, agent_name=proposal.agent_name
    )
    waiting = for_agent.filter(origin=who.kind).pending(who.now)
    # A session has one request about each thing. Another session's is not its to replace.
    own = waiting.filter(session_id=who.session_id)
    alike = Q(pk=outdated and outdated.pk)
    if proposal.target_id:
        alike |= Q(target_id=proposal.target_id)
    if proposal.digest:
        # The same words may stand in for several memories, each by a request of its own.
        alike |= Q(digest=proposal.digest) & (Q(target_id=None) if proposal.target_id else Q())
    kept = None
    for earlier in own.filter(alike):
        if kept is None and _asks_the_same(earlier, proposal):
            kept = earlier
            continue
        confirmations.settle(who, earlier, ConfirmationStatus.SUPERSEDED)
    if kept:
        return kept
    if who.kind is Actor.AGENT:
        if _was_refused(who, proposal, for_agent.lately_declined(who.now)):
            raise confirmations.declined_lately()
        _check_pace(who)
        exposure.check_cap(
            who,
            waiting,
            "SAYSO_MAX_PENDING_MEMORIES",
            "pending memories",
            "Wait for the person to decide.",
        )
    proposal.save(force_insert=True)
    confirmations.announce(who, proposal)
    return proposal


def _asks_the_same(earlier: MemoryProposal, later: MemoryProposal) -> bool:
    if earlier.action == Action.REPLACE and later.action == Action.ADD:
        # Saying the new words again must not drop the request that the old ones go.
        return earlier.digest == later.digest and not later.adds_to(earlier)
    compared = [
        "action",
        "target_id",
        "target_revision",
        "digest",
        "valid_until",
        "pinned",
        "audience",
        "project",
    ]
    if later.origin == Actor.PERSON:
        compared += ["text", "as_of"]
    return all(getattr(earlier, name) == getattr(later, name) for name in compared)


def _was_refused(who: Principal, proposal: MemoryProposal, declined: MemoryProposalQuerySet) -> bool:
    to_forget = declined.filter(action=Action.FORGET, target_id=proposal.target_id)
    if proposal.action == Action.FORGET:
        return to_forget.exists()
    replaced = queries.get_memory(who, proposal.target_id) if proposal.target_id else None
    if proposal.cuts_short(replaced) and to_forget.exists():
        return True
    near = queries.nearest(declined.asking_no_more_than(proposal).exclude(text=""), proposal)
    return any(wording.say_the_same(row.text, proposal.text, row.cosine) for row in near)


def _check_pace(agent: Principal) -> None:
    asked = _own(agent).filter(owner_id=agent.required_person_id, round_id=agent.round_id)
    if agent.round_id is None:
        # The time between two rounds counts as one, for no longer than a round would last.
        since = agent.now - timedelta(seconds=settings.SAYSO_ROUND_SECONDS)
        latest = Round.objects.visible_to(agent).aggregate(at=Max("created_at", default=since))["at"]
        asked = asked.filter(created_at__gte=max(since, latest))
    check_quota(
        asked.count() + 1,
        "SAYSO_MAX_MEMORIES_PER_ROUND",
        "proposed memories a round",
        "Propose it in a later round.",
    )
