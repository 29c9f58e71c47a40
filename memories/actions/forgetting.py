"""The one way in which a memory goes. It leaves no text, vector, proposal or export."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.db.models import OuterRef, Q, QuerySet, Subquery

from core.actions import confirmations, deletions, notes
from core.database import statements
from core.database.tenancy import advisory_lock, in_own_transaction
from core.domains import Origin
from core.errors import Forbidden
from core.models import ConfirmationStatus
from core.principal import Actor, Principal
from core.records import audit, events, journal
from core.records.receipts import Deleted
from memories import queries, wording
from memories.activity import MemoryActivity
from memories.models import Action, Cause, Memory, MemoryProposal

SWEEP_BATCH = 500
_WIPED = {"text": "", "reason": "", "digest": "", "embedding": None, "embedding_model": "", "spent": True}


def forget(
    who: Principal,
    memories: QuerySet[Memory],
    why: MemoryActivity = MemoryActivity.FORGOTTEN,
    *,
    with_notes: bool = True,
) -> Deleted:
    """Delete memories, and `with_notes` all that names them. One that is replaced or has ended goes alone."""
    if who.kind is Actor.AGENT:
        raise Forbidden("An agent can only propose to forget.")
    memories = memories.filter(tenant_id=who.tenant_id)
    for person_id in sorted(set(memories.values_list("owner_id", flat=True))):
        advisory_lock("memories", person_id)
    doomed = list(memories.only("owner_id", "digest", "embedding_model"))
    counts = Counter(memories=len(doomed), vectors=sum(bool(memory.embedding_model) for memory in doomed))
    if not doomed:
        return Deleted(counts)

    owner_ids = {memory.owner_id for memory in doomed}
    for owner_id in owner_ids:
        own = [one for one in doomed if one.owner_id == owner_id]
        counts["memory_records"] += _forget_proposals(who, owner_id, own)
        if with_notes:
            counts.update(notes.delete(who, Origin(owner_id, memory_ids=[one.pk for one in own])))
    Memory.objects.filter(pk__in=[memory.pk for memory in doomed]).delete()
    statements.insert_many(
        [audit.entry(who, why, "memory", one.pk, person_id=one.owner_id) for one in doomed]
    )
    if why is MemoryActivity.FORGOTTEN:
        journal.record(who, why, [memory.pk for memory in doomed])
    events.publish_many(who, "memory.forgotten", [(memory.owner_id, memory.pk) for memory in doomed])
    copies = deletions.discard_copies(who, owner_ids)
    counts.update(copies.counts)
    return Deleted(counts, copies.removal)


def _forget_proposals(who: Principal, owner_id: UUID, memories: list[Memory]) -> int:
    ids, proposals = [memory.pk for memory in memories], MemoryProposal.objects.filter(owner_id=owner_id)
    history = Q(pk__in=ids) | Q(target_id__in=ids, action=Action.CHANGE)
    # With the words that it had before the person corrected them.
    earlier = proposals.filter(history, status=ConfirmationStatus.CONFIRMED).values_list("digest", flat=True)
    digests = {*earlier, *(memory.digest for memory in memories)} - {""}
    # Another agent may have saved the same words, and that memory keeps its record.
    copies = history | Q(digest__in=digests) & ~Q(status=ConfirmationStatus.CONFIRMED)
    staying = Q(pk__in=outliving(ids), expires_at__gt=who.now)
    ending = copies | Q(target_id__in=ids) & ~staying
    for outdated in proposals.filter(ending, status=ConfirmationStatus.PENDING):
        confirmations.settle(who, outdated, ConfirmationStatus.STALE, cause=Cause.GONE)
    # A request to replace or forget a memory is likely to quote it. A refusal needs its words.
    about = proposals.filter(target_id__in=ids)
    about.update(reason="", marks_target=False)
    answered = Q(status__in=[ConfirmationStatus.CONFIRMED, ConfirmationStatus.DECLINED])
    about.exclude(answered | staying).update(**_WIPED)
    return proposals.filter(copies).delete()[0]


def outliving(memory_ids: Collection[UUID]) -> list[UUID]:
    """The replacements that go on waiting when these memories go, since they do not quote them."""
    waiting = MemoryProposal.objects.filter(
        target_id__in=memory_ids, action=Action.REPLACE, status=ConfirmationStatus.PENDING
    )
    old = Subquery(Memory.objects.filter(pk=OuterRef("target_id")).values("text"))
    found = waiting.values_list("pk", "text", old)
    return [pk for pk, text, old_text in found if not wording.quotes(text, old_text or "")]


def forget_chosen(who: Principal, memory_ids: Collection[UUID]) -> Deleted:
    return forget(who, queries.among(who, memory_ids))


def forget_again(who: Principal, memory_ids: Collection[UUID]) -> None:
    """After a restore: forget these memories. One that was only proposed then has its proposal's id."""
    forget(who, Memory.objects.filter(pk__in=memory_ids))
    proposed = MemoryProposal.objects.visible_to(who).filter(pk__in=memory_ids)
    if owner_ids := set(proposed.values_list("owner_id", flat=True)):
        journal.record(who, MemoryActivity.FORGOTTEN, memory_ids)
        proposed.delete()
        deletions.discard_copies(who, owner_ids)


def wipe(proposals: QuerySet[MemoryProposal]) -> None:
    """Remove the words of decided requests. Their ids and outcomes stay, for the host."""
    proposals.update(**_WIPED)


def withdraw(agent: Principal, proposal: MemoryProposal) -> MemoryProposal:
    """Afterwards `proposal` holds the outcome, whoever reached it."""
    is_pending = proposal.status_at(agent.now) is ConfirmationStatus.PENDING
    if is_pending and not confirmations.settle(agent, proposal, ConfirmationStatus.WITHDRAWN, **_WIPED):
        proposal.refresh_from_db()
    return proposal


def ended(now: datetime) -> QuerySet[Memory]:
    return Memory.objects.filter(valid_until__lte=now)


@in_own_transaction
def forget_ended(who: Principal) -> None:
    """Free what its end date has already put out of everyone's sight."""
    due = ended(who.now).filter(tenant_id=who.tenant_id)
    forget(
        who,
        due.filter(pk__in=list(due.values_list("pk", flat=True)[:SWEEP_BATCH])),
        MemoryActivity.LAPSED,
        with_notes=False,
    )


def old_proposals(now: datetime) -> QuerySet[MemoryProposal]:
    decided = MemoryProposal.objects.filter(spent=False).exclude(status=ConfirmationStatus.PENDING)
    return decided.filter(queries.is_past_keeping(now))


@in_own_transaction
def wipe_old_proposals(who: Principal) -> None:
    old = old_proposals(who.now).filter(tenant_id=who.tenant_id)
    old.filter(pk__in=old.values("pk")[: 10 * SWEEP_BATCH]).update(**_WIPED)
