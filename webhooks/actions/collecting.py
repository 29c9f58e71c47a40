"""Turning the feed into deliveries. A webhook's place moves in the transaction that makes them."""

from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from django.db import DatabaseError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from redis import RedisError

from core.database.tenancy import in_own_transaction, in_tenant
from core.domains import Chore
from core.models import Event
from core.principal import Principal
from core.records import events
from core.services import jobs, valkey
from webhooks.actions.sending import SENDING
from webhooks.models import Delivery, Webhook

BATCH = 1000
# The feed stops at the oldest running transaction, so those that began before the event get time to end.
SETTLE_SECONDS = 0.25
TOGETHER = timedelta(seconds=SETTLE_SECONDS / 2)
# An event behind a longer transaction is looked for again and again, until the sweep takes over.
RETRIED_FOR = timedelta(seconds=10)


def _behind(now: datetime, **which: datetime) -> QuerySet[Webhook]:
    """The webhooks, in any tenant, whose feed has unread events."""
    later = Q(position__gt=OuterRef("read_position")) | Q(pk__gt=OuterRef("read_event_id"))
    unread = Event.objects.filter(later, tenant=OuterRef("tenant"), position__gte=OuterRef("read_position"))
    return Webhook.objects.filter(Exists(unread.filter(**which)), disabled_at=None)


def _ready_to_send(now: datetime) -> QuerySet[Webhook]:
    return SENDING.waiting().filter(lease_id=None)


def collect_soon(who: Principal) -> None:
    """Wake a worker after an event. This only saves waiting for the sweep, which also collects."""
    transaction.on_commit(partial(_wake_once, who))


def _wake_once(who: Principal) -> None:
    """The events of one transaction, and those that commit just after it, share a waking."""
    with suppress(RedisError, DatabaseError), valkey.unless_silent() as broker:
        if broker.set(_waking(who), 1, nx=True, px=TOGETHER):
            with in_tenant(who.tenant_id):
                if Webhook.objects.filter(tenant_id=who.tenant_id).exists():
                    _wake(who)


def _waking(who: Principal) -> str:
    return f"sayso:webhooks:waking:{who.tenant_id}"


def _wake(who: Principal) -> None:
    jobs.wake("webhooks.collect", who.tenant_id, countdown=SETTLE_SECONDS, expires=60)


@in_own_transaction
def collect(who: Principal) -> None:
    """Make the deliveries for a tenant's new events, and have them sent."""
    enabled = Webhook.objects.visible_to(who).filter(disabled_at=None).order_by("pk")
    # Threads that queued for the lock would use up the pool. What is skipped is looked for again below.
    counts = [_read_feed(who, one) for one in enabled.select_for_update(no_key=True, skip_locked=True)]
    if BATCH in counts:
        _wake(who)
    elif _behind(who.now, created_at__gt=who.now - RETRIED_FOR).filter(tenant_id=who.tenant_id).exists():
        collect_soon(who)
    else:
        with suppress(RedisError), valkey.unless_silent() as broker:
            broker.delete(_waking(who))
    ready = _ready_to_send(who.now).filter(tenant_id=who.tenant_id)
    for webhook_id in ready.values_list("pk", flat=True) if counts else ():
        SENDING.enqueue(who.tenant_id, webhook_id, webhook_id)


def _read_feed(who: Principal, webhook: Webhook) -> int:
    place = events.Cursor(webhook.read_position, webhook.read_event_id)
    found = [event for event, _ in events.read(who, place, BATCH)]
    if found:
        Delivery.objects.bulk_create(
            Delivery(tenant_id=who.tenant_id, webhook=webhook, event=event, next_attempt_at=who.now)
            for event in found
            if webhook.types is None or event.type in webhook.types
        )
        webhook.read_position, webhook.read_event_id = found[-1].position, found[-1].pk
        webhook.save(update_fields=["read_position", "read_event_id"])
    return len(found)


CHORES = [Chore(due=_behind, run=collect), Chore(due=_ready_to_send, run=collect)]
