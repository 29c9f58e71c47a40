from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.urls import path
from pydantic import Field
from typing_extensions import TypedDict

from core.api import paging
from core.api.views import Answer, Endpoint, operation
from core.principal import Principal
from core.records.events import EventType
from core.schemas import Input
from core.services import outbound
from webhooks import models
from webhooks.actions import subscriptions


class WebhookBody(Input):
    url: str = Field(max_length=2000, description="An https address on the public internet.")
    types: Annotated[list[EventType], Field(min_length=1, fail_fast=True)] | None = Field(
        None, description="By default every type, those of later releases included."
    )


class Webhook(TypedDict):
    """A disabled one keeps its place in the feed until it is resumed."""

    id: UUID
    url: str
    types: list[EventType] | None
    status: Literal["active", "failing", "disabled"]
    failing_since: datetime | None
    created_at: datetime


class CreatedWebhook(Webhook):
    secret: str


class Delivery(TypedDict):
    """`error` is `status` if the receiver answered with anything but 2xx."""

    id: UUID
    event: UUID
    type: EventType
    status: Literal["pending", "delivered", "failed"]
    attempts: int
    last_attempt_at: datetime | None
    next_attempt_at: datetime | None
    response_status: int | None
    error: Literal["status"] | outbound.Reason | None


def _present(webhook: Any) -> Webhook:
    return {
        "id": webhook.pk,
        "url": webhook.url,
        "types": webhook.types,
        "status": "disabled" if webhook.disabled_at else "failing" if webhook.failing_since else "active",
        "failing_since": webhook.failing_since,
        "created_at": webhook.created_at,
    }


def _present_delivery(delivery: Any) -> Delivery:
    is_pending = delivery.status == models.DeliveryStatus.PENDING
    return {
        "id": delivery.pk,
        "event": delivery.event_id,
        "type": delivery.event.type,
        "status": delivery.status,
        "attempts": delivery.attempts,
        "last_attempt_at": delivery.last_attempt_at,
        "next_attempt_at": delivery.next_attempt_at if is_pending else None,
        "response_status": delivery.response_status,
        "error": delivery.error or None,
    }


def _get(who: Principal, webhook_id: UUID) -> models.Webhook:
    webhook: models.Webhook = models.Webhook.objects.visible_to(who).get_or_404(pk=webhook_id)
    return webhook


class WebhooksEndpoint(Endpoint):
    @operation("list_webhooks", query=paging.PageQuery, answers={200: paging.Page[Webhook]})
    def get(self, query: paging.PageQuery) -> Answer:
        """The tenant's webhooks, without their secrets."""
        return paging.page(self, query, _present, models.Webhook.objects.visible_to(self.who))

    @operation("create_webhook", body=WebhookBody, answers={201: CreatedWebhook})
    def post(self, body: WebhookBody) -> Answer:
        """Have events posted to an address from now on, signed with `secret` as Standard Webhooks says."""
        reference = {"id": subscriptions.create(self.who, body.url, body.types).pk}
        return Answer(self.replay(reference), 201, reference)

    def replay(self, reference: dict[str, Any]) -> object:
        webhook = _get(self.who, reference["id"])
        return {**_present(webhook), "secret": webhook.secret}


class WebhookEndpoint(Endpoint):
    @operation("delete_webhook", answers={204: None})
    def delete(self, webhook_id: UUID) -> Answer:
        """Delete a webhook, with whatever it has yet to deliver."""
        subscriptions.delete(self.who, _get(self.who, webhook_id))
        return Answer(status=204)


class ResumeEndpoint(Endpoint):
    @operation("resume_webhook", answers={200: Webhook})
    def post(self, webhook_id: UUID) -> Answer:
        """Enable a webhook, and send at once all that it has missed."""
        subscriptions.resume(self.who, _get(self.who, webhook_id))
        return Answer(_present(_get(self.who, webhook_id)), reference={"id": webhook_id})

    def replay(self, reference: dict[str, Any]) -> object:
        return _present(_get(self.who, reference["id"]))


class DeliveriesEndpoint(Endpoint):
    @operation("list_deliveries", query=paging.PageQuery, answers={200: paging.Page[Delivery]})
    def get(self, webhook_id: UUID, query: paging.PageQuery) -> Answer:
        """A webhook's deliveries, newest first, each with the outcome of its last attempt."""
        deliveries = _get(self.who, webhook_id).deliveries.select_related("event")
        return paging.page(self, query, _present_delivery, deliveries)


urlpatterns = [
    path("webhooks", WebhooksEndpoint.as_view()),
    path("webhooks/<uuid:webhook_id>", WebhookEndpoint.as_view()),
    path("webhooks/<uuid:webhook_id>/resume", ResumeEndpoint.as_view()),
    path("webhooks/<uuid:webhook_id>/deliveries", DeliveriesEndpoint.as_view()),
]
