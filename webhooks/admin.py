from collections.abc import Iterator
from urllib.parse import urlsplit

from django.contrib import admin
from django.http import HttpRequest

from core.admin.base import TenantSafeAdmin
from core.admin.operations import DeleteOperation, Done, RowOperation
from core.admin.panels import Notice, Table, url_of
from core.admin.site import site
from core.principal import Principal, Standing
from webhooks.actions import subscriptions
from webhooks.models import Delivery, Webhook

LATEST = 20


@admin.register(Webhook, site=site)
class WebhookAdmin(TenantSafeAdmin[Webhook]):
    about = "Where the host has events posted. It adds them through the API."
    list_display = ["who_and_when", "receiver", "types", "failing_since", "disabled_at"]
    details = ["created_at"]

    def receiver(self, webhook: Webhook) -> str:
        """Only the host, since the rest of an address often holds a secret."""
        return urlsplit(webhook.url).netloc

    def notices(self, who: Principal) -> Iterator[Notice]:
        failing = self.visible_to(who).exclude(failing_since=None, disabled_at=None)
        for webhook in failing.order_by("pk"):
            label = f"{'Disabled' if webhook.disabled_at else 'Failing'} webhook"
            yield Notice(label, self.receiver(webhook), True, url_of(Webhook, "change", webhook.pk))


@admin.register(Delivery, site=site)
class DeliveryAdmin(TenantSafeAdmin[Delivery]):
    in_menu = False
    about = "Each event that a webhook wants, with the outcome of the last attempt to send it."
    list_display = ["who_and_when", "status", "attempts", "last_attempt_at", "response_status", "error"]
    details = ["webhook", "event", "next_attempt_at"]
    list_filter = ["status"]
    linked_by = ["webhook"]


@site.panel(Webhook)
def latest_deliveries(request: HttpRequest, webhook: Webhook) -> Iterator[Table]:
    rows = [
        (
            one.event.type,
            one.status,
            one.attempts,
            one.last_attempt_at or "",
            one.response_status or one.error,
        )
        for one in webhook.deliveries.select_related("event").order_by("-pk")[:LATEST]
    ]
    columns = ["Event", "Status", "Attempts", "Last attempt", "Answer"]
    yield Table("Latest deliveries", columns, rows, links={"All": url_of(Delivery, webhook=webhook.pk)})


@site.operation(Webhook)
class ResumeWebhook(RowOperation[Webhook]):
    slug = "resume"
    title = button = "Resume"
    explanation = "Everything that the receiver has missed is sent now, as far as the feed still holds it."

    def perform(self) -> Done:
        subscriptions.resume(self.who, self.row)
        return Done("The webhook was resumed.")


@site.operation(Webhook)
class DeleteWebhook(DeleteOperation[Webhook]):
    explanation = "What it has yet to deliver is never sent."
    needs = Standing.ADMIN

    def perform(self) -> Done:
        subscriptions.delete(self.who, self.row)
        return Done("The webhook was deleted.")
