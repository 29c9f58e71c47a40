"""Proposing many memories for one person, who decides them on one form."""

import time
from collections.abc import Sequence
from copy import copy
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.conf import settings
from django.db.models import Q

from core import domains
from core.actions import confirmations
from core.actions.sessions import LiveSession
from core.database.tenancy import in_tenant
from core.errors import Invalid, NotFound, check_quota
from core.ids import new_tagged_id
from core.models import Agent, ConfirmationStatus, Session
from core.principal import Principal
from memories import wording
from memories.actions import proposing
from memories.models import Memory, MemoryProposal, MemoryProposalQuerySet, MemoryQuerySet
from memories.schemas import NewMemory
from search import embedding_jobs

Outcome = Literal["proposed", "known", "recently_declined", "secret"]
# What makes two items one request: the digest of their words, their project, and what they replace.
_Key = tuple[str, str, UUID | None]
# A request embeds for this long, so that most batches can be searched at once. A worker does the rest.
EMBEDDING_SECONDS = 5
INSERTED_AT_ONCE = 200


class Batch(NamedTuple):
    """Without anything to decide, it has no id."""

    id: UUID | None
    expires_at: datetime | None
    # For each memory asked for, in order: the id of its proposal, or of the memory that says it already.
    results: list[tuple[Outcome, UUID]]


def source(
    who: Principal, user: str, agent: Agent, session_id: UUID | None, project: str | None
) -> dict[str, Any]:
    """The fields that say in which conversation and project a batch was said."""
    if session_id is None:
        return {"project": project or ""}
    sessions = Session.objects.visible_to(who).filter(owner__external_id=user, agent=agent)
    session = sessions.get_or_404(pk=session_id)
    if session.ephemeral:
        raise confirmations.ephemeral_session()
    if project not in (None, session.project):
        raise Invalid("project", "That session is not in this project. Leave one of the two out.")
    its_agent = LiveSession.of(session).agent_in(who, session.role)
    return {
        "session_id": session.pk,
        "project": session.project,
        "exposed": session.exposed,
        "read_material_ids": domains.readings().read_in_session(its_agent),
    }


def draft(who: Principal, agent: Agent, new: NewMemory, **fields: Any) -> MemoryProposal:
    """Its owner is filled in when the batch is proposed."""
    if new.as_of and new.as_of > who.now.date() + timedelta(days=1):
        raise Invalid("as_of", "That is in the future. Give the day on which it was said, or leave it out.")
    expires_at = who.now + timedelta(seconds=settings.SAYSO_BATCH_SECONDS)
    given = {name: value for name, value in new if name in NewMemory.model_fields and value is not None}
    proposal = proposing.draft(who, UUID(int=0), agent.full_name, expires_at=expires_at, **given)
    vars(proposal).update(fields)
    return proposal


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
    """What is saved or was declined is not asked again, and a repeat gets the same batch.

    A draft that is to replace a memory has its id as `target_id`.
    """
    proposing.lock_memories(person_id)
    of_person = MemoryProposal.objects.visible_to(who).filter(owner_id=person_id)
    earlier = of_person.filter(agent_name=agent.full_name, digest__in={one.digest for one in drafts})
    saved = Memory.objects.visible_to(who).filter(owner_id=person_id).for_agent(agent.full_name)

    # Copies, since aiming changes them and the transaction may be tried again.
    drafts = list(map(copy, drafts))
    known = _aim(drafts, saved.without_search_data(), earlier)
    answers: dict[_Key, tuple[Outcome, UUID]] = {
        key: ("recently_declined", pk) for key, pk in _refused(earlier.lately_declined(who.now), drafts)
    }
    answers |= {key: ("known", pk) for key, pk in known.items()}
    wanted = list({_key(one): one for one in reversed(drafts) if _key(one) not in answers}.values())[::-1]

    in_batches = of_person.pending(who.now).filter(batch_id__isnull=False)
    asked = {(_key(one), one.session_id) for one in wanted}
    waiting = [
        one
        for one in earlier.pending(who.now).filter(batch_id__isnull=False).defer("embedding")
        if (_key(one), one.session_id) in asked
    ]
    is_repeat = len({one.batch_id for one in waiting}) == 1 and _terms(waiting) == _terms(wanted)
    if wanted and not is_repeat:
        proposing.check_room(who, person_id, adding=sum(not one.target_id for one in wanted))
        pending = in_batches.count() - len(waiting) + len(wanted)
        check_quota(
            pending, "SAYSO_MAX_MEMORIES", "memories waiting in batches", "Wait for the person to decide."
        )
        for outdated in waiting:
            confirmations.settle(who, outdated, ConfirmationStatus.SUPERSEDED)
        waiting = _store(who, person_id, wanted)
    answers |= {_key(one): ("proposed", one.pk) for one in waiting}
    results = [answers[_key(one)] for one in drafts]
    return (
        Batch(waiting[0].batch_id, waiting[0].expires_at, results) if waiting else Batch(None, None, results)
    )


def _key(proposal: MemoryProposal) -> _Key:
    return proposal.digest, proposal.project, proposal.target_id


def _aim(
    drafts: list[MemoryProposal], saved: MemoryQuerySet, earlier: MemoryProposalQuerySet
) -> dict[_Key, UUID]:
    """Point each draft at the memory that it replaces. Gives the memories of those that change nothing."""
    # A confirmed proposal keeps the digest of the words as proposed, which the person may have corrected.
    as_proposed = dict(earlier.filter(pk__in=saved.values("pk")).values_list("pk", "digest"))
    named = Q(pk__in=[*as_proposed, *(one.target_id for one in drafts if one.target_id)])
    memories = saved.filter(named | Q(digest__in={one.digest for one in drafts})).in_bulk()
    corrected = {(digest, memories[pk].project): memories[pk] for pk, digest in as_proposed.items()}
    by_words = {(one.digest, one.project): one for one in memories.values()}
    known = {}
    for one in drafts:
        places = [(one.digest, one.project), (one.digest, "")]
        same = next(filter(None, map(by_words.get, places)), None)
        once_same = same or next(filter(None, map(corrected.get, places)), None)
        target = memories.get(one.target_id)
        if target and target.project not in ("", one.project):
            target = None
        if target is None and once_same and (one.target_id or not same):
            known[_key(one)] = once_same.pk  # a repeat of what the person has confirmed since
        elif one.target_id and target is None:
            raise NotFound(f"No memory of this user, agent and project has the id {one.target_id}.")
        elif unchanged := proposing.aim(one, target, same):
            known[_key(one)] = unchanged.pk
    return known


def _refused(declined: MemoryProposalQuerySet, drafts: Sequence[MemoryProposal]) -> list[tuple[_Key, UUID]]:
    """The drafts that a refusal covers, each with the id of the declined request."""
    by_terms: dict[object, list[MemoryProposal]] = {}
    for one in drafts:
        by_terms.setdefault((one.pinned, one.valid_until is None, one.project, one.target_id), []).append(one)
    return [
        ((digest, alike[0].project, alike[0].target_id), pk)
        for alike in by_terms.values()
        for digest, pk in declined.asking_no_more_than(alike[0])
        .filter(digest__in=[one.digest for one in alike])
        .values_list("digest", "pk")
    ]


def _terms(proposals: Sequence[MemoryProposal]) -> set[tuple[object, ...]]:
    # Not `as_of`, which is today's date where none was given.
    return {(_key(one), one.pinned, one.valid_until, one.target_revision) for one in proposals}


def _store(who: Principal, person_id: UUID, proposals: list[MemoryProposal]) -> list[MemoryProposal]:
    batch_id = new_tagged_id(who.tenant_id)
    for proposal in proposals:
        proposal.owner_id, proposal.batch_id = person_id, batch_id
    MemoryProposal.objects.bulk_create(proposals, INSERTED_AT_ONCE)
    confirmations.announce_many(who, proposals)
    if not all(proposal.embedding_model for proposal in proposals):
        embedding_jobs.embed_later(who.tenant_id, person_id)
    return proposals
