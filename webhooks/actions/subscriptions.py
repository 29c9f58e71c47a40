"""Adding, deleting, disabling and resuming webhooks."""

import secrets
from base64 import b64encode
from collections.abc import Collection
from uuid import UUID

from core.database.tenancy import advisory_lock
from core.errors import Invalid, check_quota
from core.principal import Principal
from core.records import audit, events, journal
from core.services import jobs, outbound
from webhooks.activity import WebhookActivity
from webhooks.models import DeliveryStatus, Webhook


def create(who: Principal, url: str, types: Collection[events.EventType] | None) -> Webhook:
    """It gets the events from now on."""
    try:
        outbound.check_url(url)
    except outbound.Failed as refusal:
        raise Invalid("url", str(refusal), code=refusal.reason) from None
    advisory_lock("webhooks", who.tenant_id)
    count = Webhook.objects.visible_to(who).count()
    check_quota(count + 1, "SAYSO_MAX_WEBHOOKS", "webhooks", "Delete one first.")
    start = events.end_of_feed(who)
    webhook = Webhook.objects.create(
        tenant_id=who.tenant_id,
        url=url,
        types=None if types is None else sorted(set(types)),
        secret=f"whsec_{b64encode(secrets.token_bytes(32)).decode()}",
        read_position=start.position,
        read_event_id=start.event_id,
    )
    audit.record(who, WebhookActivity.CREATED, webhook)
    jobs.wake("webhooks.collect", who.tenant_id)
    return webhook


def delete(who: Principal, webhook: Webhook) -> None:
    # The lock keeps a worker from adding deliveries while those that exist are deleted.
    for locked in Webhook.objects.filter(pk=webhook.pk).select_for_update():
        audit.record(who, WebhookActivity.DELETED, locked)
        journal.record(who, WebhookActivity.DELETED, [locked.pk])
        locked.delete()


def delete_again(who: Principal, webhook_ids: Collection[UUID]) -> None:
    """After a restore, which must not send events to an address that the host gave up."""
    for webhook in Webhook.objects.visible_to(who).filter(pk__in=webhook_ids):
        delete(who, webhook)


def disable(who: Principal, webhook: Webhook) -> None:
    if Webhook.objects.filter(pk=webhook.pk, disabled_at=None).update(disabled_at=who.now):
        audit.record(who, WebhookActivity.DISABLED, webhook)


def resume(who: Principal, webhook: Webhook) -> None:
    """Try again at once whatever has not been delivered, and go on from the webhook's place in the feed."""
    Webhook.objects.filter(pk=webhook.pk).update(
        disabled_at=None, failures=0, failing_since=None, rests_until=who.now
    )
    webhook.deliveries.exclude(status=DeliveryStatus.DELIVERED).update(
        status=DeliveryStatus.PENDING, failing_since=None, next_attempt_at=who.now
    )
    audit.record(who, WebhookActivity.RESUMED, webhook)
    jobs.wake("webhooks.collect", who.tenant_id)
