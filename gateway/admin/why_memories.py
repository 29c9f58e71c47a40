"""Why a memory was in or out of a round. It is worked out when someone asks, and never shows its words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils.html import format_html

from core.admin.ids import typed_id
from core.admin.panels import AskingTable, as_of_today, counted, link_with_id, show_moment
from core.models import AuditEntry, ConfirmationStatus, Round
from core.principal import Principal
from core.records.activity import CoreActivity
from gateway.rounds.records import record_of
from memories.activity import MemoryActivity
from memories.models import Action, Audience, Memory, MemoryProposal
from memories.round_part import RecordedMemory
from roles.queries import allows

LATEST = 25

_UNASKED = {
    "safety": "It matters whatever is asked.",
    "identity": "It matters whatever is asked.",
    "recent": "It was among the newest.",
    "context": "It bore on the earlier turns.",
}
_UNSAVED = {
    ConfirmationStatus.PENDING: "It was waiting for the person to confirm it.",
    ConfirmationStatus.DECLINED: "The person had declined it.",
    ConfirmationStatus.EXPIRED: "The person had not answered, and the request had expired.",
    ConfirmationStatus.STALE: "The request had gone out of date.",
    ConfirmationStatus.SUPERSEDED: "The request had given way to another.",
    ConfirmationStatus.WITHDRAWN: "The agent had withdrawn the request.",
}
_PASSED_OVER = "It was passed over: others filled the budget, or it did not bear on the query."
_GONE = {
    MemoryActivity.FORGOTTEN.value: "It had been forgotten or replaced",
    MemoryActivity.LAPSED.value: "It had passed its last day",
}


@dataclass(frozen=True)
class Life:
    """What is left of one memory. It has the id of its proposal, and the trail outlasts both rows."""

    memory: Memory | None
    proposal: MemoryProposal | None
    # Oldest first.
    entries: Sequence[AuditEntry]

    def why_out(self, round_: Round) -> str:
        at = round_.created_at
        before = [entry for entry in self.entries if entry.created_at <= at]
        if gone := next((entry for entry in before if entry.action in _GONE), None):
            return format_html("{}, on {}.", _GONE[gone.action], show_moment(gone.created_at))
        was_saved = any(entry.action == MemoryActivity.SAVED for entry in before)
        if not (was_saved or (self.memory and self.memory.created_at <= at)):
            return self._why_unsaved(round_, before)
        if unread := _why_none(round_):
            return unread
        if self.memory is None:
            return "It was saved then. It is gone now, and with it which agents and projects it was for."
        reason = _out_of_reach(self.memory, round_) or _PASSED_OVER
        if self.memory.updated_at > at:
            return as_of_today("The person has changed it since.", _today(self.memory, round_))
        return reason

    def _why_unsaved(self, round_: Round, before: Sequence[AuditEntry]) -> str:
        at, proposal = round_.created_at, self.proposal
        if not (before or (proposal and proposal.created_at <= at)):
            return "It was proposed later."
        status = ConfirmationStatus.PENDING
        for entry in before:
            if entry.action == CoreActivity.DECLINE_UNDONE:
                status = ConfirmationStatus.PENDING
            elif (outcome := entry.action.partition(".")[2]) in _UNSAVED:
                status = ConfirmationStatus(outcome)
        if proposal and proposal.decided_at and proposal.decided_at <= at:
            status = ConfirmationStatus(proposal.status)
        elif proposal and status is ConfirmationStatus.PENDING and proposal.expires_at <= at:
            status = ConfirmationStatus.EXPIRED
        return _UNSAVED.get(status, "It had been saved, and has been forgotten.")


def _out_of_reach(memory: Memory, round_: Round) -> str | None:
    session = round_.session
    if memory.valid_until and memory.valid_until <= round_.created_at:
        return format_html("It had passed its last day, on {}.", show_moment(memory.valid_until))
    if memory.audience == Audience.AGENT and memory.agent_name != session.agent.full_name:
        return f"It was only for another agent, {memory.agent_name}."
    if memory.project not in ("", session.project):
        return "It was only for another project."
    return None


def _today(memory: Memory, round_: Round) -> str:
    reaches = _out_of_reach(memory, round_) is None
    return f"it {'reaches' if reaches else 'does not reach'} this agent in this project."


def _why_none(round_: Round) -> str | None:
    record = record_of(round_)
    if "memory_budget" not in record:
        return "Memories were off for this agent."
    return None if allows(record["role"], "memory.search") else "The role did not include memory.search."


def _why_in(memory: RecordedMemory, omitted: int) -> str:
    if memory["pinned"]:
        return "It was pinned."
    if not omitted:
        return "All fitted."
    if unasked := _UNASKED.get(memory.get("why", "")):
        return unasked
    return _UNASKED["recent"] if memory["score"] is None else "It was among the best for the query."


def of_round(who: Principal, round_: Round, wanted: str) -> AskingTable:
    record = record_of(round_)
    omitted, given = record["memories_omitted"], {UUID(one["id"]): one for one in record["memories"]}
    ids = _candidates(who, round_, wanted)
    lives = _lives(who, round_, [pk for pk in ids if pk not in given])
    rows: list[tuple[object, ...]] = [
        (link_with_id(pk), one["score"], "In", _why_in(one, omitted))
        for pk, one in given.items()
        if pk in ids or not wanted
    ]
    rows += [(link_with_id(pk), None, "Out", life.why_out(round_)) for pk, life in lives.items()]
    gist = f"{counted(len(given), 'memor', 'y,ies')} given" + f", and {omitted:,} passed over" * bool(omitted)
    return AskingTable(
        "Memories",
        ["Proposed", "Score", "In or out", "Why"],
        rows,
        "This person has no memory with this id." if wanted else "The person had none.",
        note="" if wanted else f"Those that were given, and the person's latest {LATEST} besides.",
        gist=_why_none(round_) or f"{gist}.",
        parameter="memory",
        question="Ask about another memory",
        hint="Its id",
        typed=wanted,
    )


def _candidates(who: Principal, round_: Round, wanted: str) -> list[UUID]:
    """Those with the wanted id. Or else the latest before the round, gone ones too, and the next three."""
    theirs = {"tenant_id": who.tenant_id, "owner": round_.owner_id}
    tables = (
        Memory.objects.filter(**theirs),
        MemoryProposal.objects.filter(**theirs, action__in=[Action.ADD, Action.REPLACE]),
    )
    trail = AuditEntry.objects.visible_to(who).filter(person_id=round_.owner_id, action__in=_GONE)
    gone = trail.order_by("-pk").values_list("target_id", flat=True)
    if wanted:
        if (ids := typed_id(wanted)) is None:
            return []
        found = {pk for rows in tables for pk in rows.filter(pk__range=ids).values_list("pk", flat=True)}
        return sorted(found | set(map(UUID, gone.filter(target_id__startswith=ids.beginning)[:LATEST])))
    earlier, later = {pk for pk in map(UUID, gone[:LATEST]) if pk < round_.pk}, set()
    for rows in tables:
        pks = rows.values_list("pk", flat=True)
        earlier |= set(pks.filter(pk__lt=round_.pk).order_by("-pk")[:LATEST])
        later |= set(pks.filter(pk__gt=round_.pk).order_by("pk")[:3])
    return [*sorted(earlier, reverse=True)[:LATEST], *sorted(later)[:3]]


def _lives(who: Principal, round_: Round, ids: Sequence[UUID]) -> dict[UUID, Life]:
    theirs = {"tenant_id": who.tenant_id, "owner": round_.owner_id}
    memories = Memory.objects.filter(**theirs).without_search_data().defer("text").in_bulk(ids)
    proposals = MemoryProposal.objects.filter(**theirs).defer("text", "reason", "embedding").in_bulk(ids)
    trail = AuditEntry.objects.visible_to(who).filter(target_kind__in=["memory", "memoryproposal"])
    entries = defaultdict(list)
    for entry in trail.filter(target_id__in=list(map(str, ids))).order_by("pk"):
        entries[entry.target_id].append(entry)
    return {pk: Life(memories.get(pk), proposals.get(pk), entries[str(pk)]) for pk in ids}
