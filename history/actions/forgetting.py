"""The one way in which a message goes. It leaves no text, vector, index or export."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime, timedelta
from itertools import starmap
from uuid import UUID

from django.db.models import QuerySet

from core.actions import confirmations, deletions
from core.database.tenancy import in_own_transaction
from core.errors import Forbidden
from core.models import ConfirmationStatus, Person, Tenant
from core.models.grants import any_of
from core.principal import Actor, Principal
from core.records import audit, events, journal
from core.records.receipts import Deleted
from history import wording
from history.actions.locks import lock_history
from history.activity import HistoryActivity
from history.models import Action, DeletedKey, Excerpt, HistoryRequest, Message, Pack

SWEEP_BATCH = 2000


def forget(who: Principal, messages: QuerySet[Message]) -> Deleted:
    """Delete messages on purpose, and refuse their keys from now on."""
    if who.kind is Actor.AGENT:
        raise Forbidden("An agent can only ask to forget.")
    messages = messages.filter(tenant_id=who.tenant_id)
    owner_ids = sorted(messages.order_by().values_list("owner_id", flat=True).distinct())
    if not owner_ids:
        return Deleted(Counter(messages=0))
    counts: Counter[str] = Counter()
    for owner_id in owner_ids:
        lock_history(owner_id)
        counts.update(_forget_own(who, owner_id, messages.filter(owner_id=owner_id)))
    copies = deletions.discard_copies(who, owner_ids)
    counts.update(copies.counts)
    return Deleted(counts, copies.removal)


def _forget_own(who: Principal, owner_id: UUID, messages: QuerySet[Message]) -> dict[str, int]:
    keys = dict(messages.order_by("pk").values_list("pk", "key"))
    if not keys:
        return {"messages": 0}
    ids = list(keys)
    from_rounds = messages.exclude(session_id=None).values_list("agent_name", "chat", "text")
    all_keys = {*keys.values(), *starmap(wording.key_of_words, from_rounds.iterator())} - {""}
    DeletedKey.objects.bulk_create(
        [DeletedKey(tenant_id=who.tenant_id, owner_id=owner_id, key=key) for key in all_keys],
        SWEEP_BATCH,
        update_conflicts=True,
        unique_fields=["owner", "key"],
        update_fields=["created_at"],
    )
    counts = remove(messages)
    _end_requests(who, owner_id, ids)
    journal.record(who, HistoryActivity.FORGOTTEN, ids)
    audit.record(who, HistoryActivity.FORGOTTEN, Person(pk=owner_id), person_id=owner_id, messages=len(ids))
    events.publish(who, "history.forgotten", owner_id, ids[-1])
    return counts


def _end_requests(who: Principal, owner_id: UUID, message_ids: Collection[UUID]) -> None:
    """A request to forget a message is likely to quote it, and has nothing left to ask once all are gone."""
    gone = set(message_ids)
    for request in HistoryRequest.objects.filter(owner_id=owner_id, action=Action.FORGET).order_by("pk"):
        if not gone.isdisjoint(request.message_ids):
            HistoryRequest.objects.filter(pk=request.pk).update(reason="")
            if not Message.objects.filter(pk__in=request.message_ids).exists():
                confirmations.settle(who, request, ConfirmationStatus.STALE)


def remove(messages: QuerySet[Message]) -> dict[str, int]:
    """Delete the rows, with every pack that holds a part of them. The caller has their owner's lock."""
    excerpts = Excerpt.objects.filter(message__in=messages)
    pack_ids = list(excerpts.exclude(pack=None).order_by().values_list("pack", flat=True).distinct())
    vectors = excerpts.exclude(embedding=None).count()
    excerpts.delete()
    Pack.objects.filter(pk__in=pack_ids).only("pk").delete()
    return {"messages": messages.only("pk").delete()[0], "vectors": vectors}


def forget_chosen(who: Principal, message_ids: Collection[UUID]) -> Deleted:
    return forget(who, Message.objects.visible_to(who).filter(pk__in=message_ids))


def past_retention(now: datetime) -> QuerySet[Message]:
    periods = Tenant.objects.order_by().values_list("message_retention_days", flat=True).distinct()
    outlived = [
        Message.objects.filter(tenant__message_retention_days=days, said_at__lt=now - timedelta(days)).values(
            "pk"
        )
        for days in periods
        if days
    ]
    return Message.objects.filter(pk__in=any_of(*outlived) if outlived else [])


@in_own_transaction
def apply_retention(who: Principal) -> None:
    """Free what the tenant's retention has already put out of everyone's sight."""
    due = past_retention(who.now).filter(tenant_id=who.tenant_id)
    batch = dict(due.values_list("pk", "owner_id")[:SWEEP_BATCH])
    for owner_id in sorted(set(batch.values())):
        lock_history(owner_id)
    remove(Message.objects.filter(pk__in=list(batch)))
