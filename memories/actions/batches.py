"""Proposing many memories for one person, who decides them on one form."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple
from uuid import UUID

from django.conf import settings

from core.actions import confirmations
from core.database.tenancy import in_tenant
from core.errors import Invalid, check_quota
from core.ids import new_tagged_id
from core.models import Agent, ConfirmationStatus
from core.principal import Principal
from memories import wording
from memories.actions import proposing
from memories.models import Memory, MemoryProposal, MemoryProposalQuerySet
from memories.schemas import NewMemory
from search import embedding_jobs

Outcome = Literal["proposed", "known", "recently_declined"]
# A request embeds for this long, so that most batches can be searched at once. A worker does the rest.
EMBEDDING_SECONDS = 5
INSERTED_AT_ONCE = 200


class Batch(NamedTuple):
    """Without anything to decide, it has no id."""

    id: UUID | None
    expires_at: datetime | None
    # For each memory asked for, in order: the id of its proposal, or of the memory that says it already.
    results: list[tuple[Outcome, UUID]]


def draft(who: Principal, agent: Agent, new: NewMemory) -> MemoryProposal:
    """Its owner is filled in when the batch is proposed."""
    if new.as_of and new.as_of > who.now.date() + timedelta(days=1):
        raise Invalid("as_of", "That is in the future. Give the day on which it was said, or leave it out.")
    expires_at = who.now + timedelta(seconds=settings.SAYSO_BATCH_SECONDS)
    return proposing.draft(
        who,
        UUID(int=0),
        agent.full_name,
        expires_at=expires_at,
        **new.model_dump(include=set(NewMemory.model_fields), exclude_none=True),
    )


def embed_some(who: Principal, user: str, agent: Agent, drafts: Sequence[MemoryProposal]) -> None:
    """Call it outside any transaction. It skips what was asked before, so a repeat is quick."""
    with in_tenant(who.tenant_id):
        earlier = MemoryProposal.objects.visible_to(who).filter(
            owner__external_id=user, agent_name=agent.full_name, digest__in={one.digest for one in drafts}
        )
        asked_before = set(earlier.values_list("digest", flat=True))
    drafts = [one for one in drafts if one.digest not in asked_before]
    deadline = time.monotonic() + EMBEDDING_SECONDS
    for start in range(0, len(drafts), embedding_jobs.BATCH):
        if time.monotonic() > deadline or not wording.embed(drafts[start : start + embedding_jobs.BATCH]):
            return


def propose(who: Principal, person_id: UUID, agent: Agent, drafts: Sequence[MemoryProposal]) -> Batch:
    """What is saved or was declined is not asked again, and a repeat gets the same batch."""
    proposing.lock_memories(person_id)
    of_person = MemoryProposal.objects.visible_to(who).filter(owner_id=person_id)
    digests = {one.digest for one in drafts}
    earlier = of_person.filter(agent_name=agent.full_name, digest__in=digests)
    saved = Memory.objects.visible_to(who).filter(owner_id=person_id).for_agent(agent.full_name)

    answers: dict[str, tuple[Outcome, UUID]] = {}
    settled: list[tuple[Outcome, Sequence[tuple[str, UUID]]]] = [
        ("recently_declined", _refused(earlier.lately_declined(who.now), drafts)),
        # These keep the digest of the words as proposed, which the person may have corrected since.
        ("known", list(earlier.filter(pk__in=saved.values("pk")).values_list("digest", "pk"))),
        ("known", list(saved.filter(digest__in=digests).values_list("digest", "pk"))),
    ]
    for outcome, rows in settled:
        answers |= {digest: (outcome, pk) for digest, pk in rows}
    wanted = list({one.digest: one for one in reversed(drafts) if one.digest not in answers}.values())[::-1]

    in_batches = of_person.pending(who.now).filter(batch_id__isnull=False)
    waiting = list(
        in_batches.filter(agent_name=agent.full_name, digest__in=[one.digest for one in wanted]).defer(
            "embedding"
        )
    )
    is_repeat = len({one.batch_id for one in waiting}) == 1 and _terms(waiting) == _terms(wanted)
    if wanted and not is_repeat:
        proposing.check_room(who, person_id, adding=len(wanted))
        pending = in_batches.count() - len(waiting) + len(wanted)
        check_quota(
            pending, "SAYSO_MAX_MEMORIES", "memories waiting in batches", "Wait for the person to decide."
        )
        for outdated in waiting:
            confirmations.settle(who, outdated, ConfirmationStatus.SUPERSEDED)
        waiting = _store(who, person_id, wanted)
    answers |= {one.digest: ("proposed", one.pk) for one in waiting}
    results = [answers[one.digest] for one in drafts]
    return (
        Batch(waiting[0].batch_id, waiting[0].expires_at, results) if waiting else Batch(None, None, results)
    )


def _refused(declined: MemoryProposalQuerySet, drafts: Sequence[MemoryProposal]) -> list[tuple[str, UUID]]:
    """The digests that a refusal covers, each with the id of the declined request."""
    by_terms: dict[object, list[MemoryProposal]] = {}
    for one in drafts:
        by_terms.setdefault((one.pinned, one.valid_until is None), []).append(one)
    return [
        refusal
        for alike in by_terms.values()
        for refusal in declined.asking_no_more_than(alike[0])
        .filter(digest__in=[one.digest for one in alike])
        .values_list("digest", "pk")
    ]


def _terms(proposals: Sequence[MemoryProposal]) -> set[tuple[object, ...]]:
    # Not `as_of`, which is today's date where none was given.
    return {(one.digest, one.pinned, one.valid_until) for one in proposals}


def _store(who: Principal, person_id: UUID, proposals: list[MemoryProposal]) -> list[MemoryProposal]:
    batch_id = new_tagged_id(who.tenant_id)
    for proposal in proposals:
        proposal.owner_id, proposal.batch_id = person_id, batch_id
    MemoryProposal.objects.bulk_create(proposals, INSERTED_AT_ONCE)
    confirmations.announce_many(who, proposals)
    if not all(proposal.embedding_model for proposal in proposals):
        embedding_jobs.embed_later(who.tenant_id, person_id)
    return proposals
