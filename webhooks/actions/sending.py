"""Sending deliveries. An outcome is stored only after its request, so a kill repeats one and loses none.

Each delivery backs off by itself, so an event that a receiver cannot handle holds no other back. A receiver
that fails at everything also rests as a whole, so that it is not asked once for each event that waits.
"""

import time
from datetime import datetime, timedelta
from http import HTTPStatus

import standardwebhooks
from django.conf import settings
from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from pydantic_core import to_json

from core.database.tenancy import in_tenant
from core.principal import Principal
from core.records import events
from core.services import jobs, outbound
from webhooks.actions import subscriptions
from webhooks.models import Delivery, DeliveryStatus, Webhook

TURN_SECONDS = 2
FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=5), timedelta(hours=1)
FAILURES_BEFORE_REST, LONGEST_REST = 5, timedelta(minutes=5)


def _due(now: datetime) -> QuerySet[Delivery]:
    return Delivery.objects.filter(status=DeliveryStatus.PENDING, next_attempt_at__lte=now)


def _waiting() -> QuerySet[Webhook]:
    now = timezone.now()
    has_work = Exists(_due(now).filter(webhook=OuterRef("pk")))
    return Webhook.objects.filter(has_work, disabled_at=None, rests_until__lte=now)


def _send_some(lease: jobs.Lease[Webhook]) -> None:
    until = time.monotonic() + TURN_SECONDS
    while time.monotonic() < until and _send_next(lease):
        pass


def _send_next(lease: jobs.Lease[Webhook]) -> bool:
    who, webhook = Principal.system(lease.tenant_id), lease.row
    with in_tenant(who.tenant_id):
        due = _due(who.now).filter(webhook__in=lease.held).order_by("next_attempt_at", "pk")
        if (delivery := due.first()) is None:
            return False
        body = to_json(events.get(who, delivery.event_id))
    connection.close()  # back to the pool, which is far smaller than the number of threads that wait here
    headers = {
        "Content-Type": "application/json",
        "webhook-id": str(delivery.event_id),
        "webhook-timestamp": str(int(who.now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(
            str(delivery.event_id), who.now, body
        ),
    }
    not_before = who.now
    try:
        reply = outbound.request("POST", webhook.url, headers, body, seconds=settings.SAYSO_WEBHOOK_SECONDS)
    except outbound.Failed as failure:
        delivery.response_status, delivery.error = None, failure.reason
    else:
        delivery.response_status, delivery.error = reply.status, "" if 200 <= reply.status < 300 else "status"
        not_before = _retry_after(reply, timezone.now())
    with in_tenant(who.tenant_id):
        mine = Webhook.objects.filter(pk=webhook.pk, lease_id=webhook.lease_id)
        for locked in mine.select_for_update(no_key=True):
            _store_outcome(who.later(), locked, delivery, not_before)
    return True


def _retry_after(reply: outbound.Reply, now: datetime) -> datetime:
    """When the receiver asks to be tried again, in seconds or as a date. It gets at most the retry window."""
    asked = reply.headers.get("Retry-After", "").strip()
    seconds = float(asked) if asked.isdecimal() else (parse_http_date_safe(asked) or 0) - now.timestamp()
    return now + timedelta(seconds=min(max(seconds, 0), settings.SAYSO_WEBHOOK_RETRY_SECONDS))


def _store_outcome(who: Principal, webhook: Webhook, delivery: Delivery, not_before: datetime) -> None:
    delivery.attempts, delivery.last_attempt_at = delivery.attempts + 1, who.now
    if delivery.error:
        _back_off(who, webhook, delivery)
        delivery.next_attempt_at = max(delivery.next_attempt_at, not_before)
        webhook.rests_until = max(webhook.rests_until, not_before)
    else:
        delivery.status, webhook.failures, webhook.failing_since = DeliveryStatus.DELIVERED, 0, None
    webhook.save(update_fields=["failures", "failing_since", "rests_until"])
    changed = ["status", "attempts", "failing_since", "next_attempt_at", "last_attempt_at"]
    Delivery.objects.bulk_update([delivery], [*changed, "response_status", "error"])  # retention may take it


def _back_off(who: Principal, webhook: Webhook, delivery: Delivery) -> None:
    webhook.failures += 1
    webhook.failing_since = webhook.failing_since or who.now
    delivery.failing_since = delivery.failing_since or who.now
    # Pausing for as long as it has been failing doubles the pause each time.
    delivery.next_attempt_at = who.now + _pause(who.now - delivery.failing_since, LONGEST_PAUSE)
    if webhook.failures >= FAILURES_BEFORE_REST:
        webhook.rests_until = who.now + _pause(who.now - webhook.failing_since, LONGEST_REST)
    too_long_ago = who.now - timedelta(seconds=settings.SAYSO_WEBHOOK_RETRY_SECONDS)
    if webhook.failing_since <= too_long_ago or delivery.response_status == HTTPStatus.GONE:
        subscriptions.disable(who, webhook)
    elif delivery.failing_since <= too_long_ago:
        delivery.status = DeliveryStatus.FAILED


def _pause(failing_for: timedelta, longest: timedelta) -> timedelta:
    return min(max(failing_for, FIRST_PAUSE), longest)


def _give_up(lease: jobs.Lease[Webhook]) -> None:
    with in_tenant(lease.tenant_id):
        subscriptions.disable(Principal.system(lease.tenant_id), lease.row)


SENDING = jobs.Kind(
    task="webhooks.send", queue="webhooks", waiting=_waiting, party="id", run=_send_some, give_up=_give_up
)
