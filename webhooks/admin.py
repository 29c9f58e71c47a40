"""How each webhook is doing: what last went wrong, what waits, and what was given up."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin
from django.db.models import BooleanField, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.html import format_html

from core.admin import rights, windows
from core.admin.base import TenantSafeAdmin
from core.admin.operations import DeleteOperation, Done, RowOperation
from core.admin.panels import Notice, Summary, Table, counted, link_to, show_moment, url_of
from core.admin.site import site
from core.models import Event
from core.principal import Principal, Standing
from core.services import outbound
from webhooks.actions import subscriptions
from webhooks.models import Delivery, DeliveryStatus, Webhook

LATEST = 20


class CountOf(Subquery):
    """How many rows a queryset has, up to a window's worth."""

    template = "(SELECT count(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()

    def __init__(self, rows: QuerySet[Any]) -> None:
        super().__init__(rows.values("pk")[: windows.SIZE])


def _events(count: int) -> str:
    return f"{'at least ' * (count >= windows.SIZE)}{counted(count, 'event')}"


def _answer(delivery: Delivery) -> str | None:
    if delivery.response_status:
        return f"The receiver answered {delivery.response_status}."
    return outbound.EXPLANATIONS.get(delivery.error)


@admin.register(Webhook, site=site)
class WebhookAdmin(TenantSafeAdmin[Webhook]):
    about = "Where the host has events posted."
    when_empty = "None yet. Your application adds one with POST /api/v1/webhooks."
    list_display = ["receiver", "state", "backlog", "last_error"]
    fields = ["event_types", "created_at", "id"]

    def visible_to(self, who: Principal) -> QuerySet[Webhook]:
        its = Delivery.objects.filter(webhook=OuterRef("pk"))
        waiting, failed = Q(status=DeliveryStatus.PENDING), Q(status=DeliveryStatus.FAILED)
        refused = its.filter(waiting | failed).exclude(error="").order_by("-last_attempt_at")
        webhooks: QuerySet[Webhook] = (
            super()
            .visible_to(who)
            .annotate(
                waiting=CountOf(its.filter(waiting)) + CountOf(_unread_events(who)),
                given_up=CountOf(its.filter(failed)),
                refused_id=Subquery(refused.values("pk")[:1]),
            )
        )
        return webhooks

    def prepare_rows(self, who: Principal, rows: Any) -> None:
        ids = [who.tenant_id, *(webhook.refused_id for webhook in rows)]
        refused = {one.pk: one for one in Delivery.objects.filter(pk__in=ids).select_related("event")}
        for webhook in rows:
            webhook.refused = refused.get(webhook.refused_id)

    def name_of(self, row: Webhook) -> str:
        """Only the host, since the rest of an address often holds a secret."""
        return urlsplit(row.url).netloc

    def receiver(self, webhook: Webhook) -> str:
        return self.name_of(webhook)

    def event_types(self, webhook: Webhook) -> str:
        return "all" if webhook.types is None else ", ".join(webhook.types)

    def state(self, webhook: Webhook) -> str:
        if since := webhook.disabled_at or webhook.failing_since:
            return format_html(
                "{} since {}", "Disabled" if webhook.disabled_at else "Failing", show_moment(since)
            )
        return "Working"

    def backlog(self, webhook: Any) -> str:
        counts = {"waiting": webhook.waiting, "failed for good": webhook.given_up}
        return ", ".join(f"{_events(count)} {fate}" for fate, count in counts.items() if count) or "None"

    def last_error(self, webhook: Any) -> str | None:
        if (refused := webhook.refused) is None:
            return None
        when = show_moment(refused.last_attempt_at)
        return format_html(
            '{} <span class="detail">{}, {}</span>', _answer(refused), refused.event.type, when
        )

    def notices(self, who: Principal) -> Iterator[Notice]:
        for webhook in self.visible_to(who).order_by("pk"):
            url, given_up = url_of(Webhook, "change", webhook.pk), vars(webhook)["given_up"]
            if webhook.disabled_at or webhook.failing_since:
                label = f"{'Disabled' if webhook.disabled_at else 'Failing'} webhook"
                yield Notice(label, self.receiver(webhook), True, url)
            if given_up:
                yield Notice(f"Events that never reached {self.receiver(webhook)}", given_up, True, url)


def _unread_events(who: Principal) -> QuerySet[Event]:
    """Those that the outer webhook wants, and that have no delivery yet. A disabled one's pile up here."""
    later = Q(position__gt=OuterRef("read_position")) | Q(pk__gt=OuterRef("read_event_id"))
    is_wanted = Func(
        F("type"),
        OuterRef("types"),
        template="coalesce(%(expressions)s), true)",
        arg_joiner=" = ANY(",
        output_field=BooleanField(),
    )
    return Event.objects.visible_to(who).filter(later, is_wanted, position__gte=OuterRef("read_position"))


@admin.register(Delivery, site=site)
class DeliveryAdmin(TenantSafeAdmin[Delivery]):
    in_menu = False
    about = "Each event that a webhook wants, with the outcome of the last attempt to send it."
    list_display = ["created_at", "event_type", "status", "attempts", "last_attempt_at", "answer"]
    list_select_related = ["event"]
    details = ["webhook", "event", "next_attempt_at"]
    list_filter = ["status"]
    indexed_filters = {"status__exact": [DeliveryStatus.FAILED]}
    linked_by = ["webhook"]

    def event_type(self, delivery: Delivery) -> str:
        return delivery.event.type

    def answer(self, delivery: Delivery) -> str | None:
        return _answer(delivery)


@site.panel(Webhook)
def how_it_is_doing(request: HttpRequest, webhook: Webhook) -> Iterator[Summary | Table]:
    shown: Any = site.get_model_admin(Webhook)
    yield Summary(
        [
            ("State", shown.state(webhook)),
            (
                "Last error",
                shown.last_error(webhook) or "None, of the events that are still to be delivered.",
            ),
            ("Backlog", shown.backlog(webhook)),
        ]
    )
    deliveries = Delivery.objects.visible_to(rights.operator(request)).filter(webhook=webhook)
    rows = [
        (
            link_to(Delivery, one.pk, one.event.type),
            one.status,
            one.attempts,
            one.last_attempt_at,
            _answer(one),
        )
        for one in deliveries.select_related("event").order_by("-pk")[:LATEST]
    ]
    links = {
        "All": url_of(Delivery, webhook=webhook.pk),
        "Failed for good": url_of(Delivery, webhook=webhook.pk, status__exact=DeliveryStatus.FAILED),
    }
    columns = ["Event", "Status", "Attempts", "Last attempt", "Answer"]
    yield Table("Latest deliveries", columns, rows, "No event has come yet.", links if rows else {})


@site.operation(Webhook)
class ResumeWebhook(RowOperation[Webhook]):
    slug = "resume"
    title = button = "Resume"
    leads = True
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
