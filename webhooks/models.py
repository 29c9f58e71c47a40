from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from core.models import TenantQuerySet, TenantRow
from core.models.base import Leased


class Webhook(TenantRow, Leased):
    """A host's receiver, and its place in the feed. It is also the job, so it gets one request at a time."""

    url = models.CharField("URL", max_length=2000)
    types = ArrayField(models.CharField(max_length=64), null=True, help_text="Empty: every type.")
    # Signing needs the secret itself, so this cannot be a digest.
    secret = models.CharField(max_length=100, editable=False)

    read_position = models.BigIntegerField()
    read_event_id = models.UUIDField()

    failures = models.PositiveIntegerField(default=0, help_text="Since the last success.")
    failing_since = models.DateTimeField(null=True, blank=True)
    rests_until = models.DateTimeField(default=timezone.now)
    disabled_at = models.DateTimeField(null=True, blank=True)

    objects = TenantQuerySet.as_manager()


class DeliveryStatus(models.TextChoices):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Delivery(TenantRow):
    """One event on its way to one receiver. It goes with its event, at the tenant's retention."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    event = models.ForeignKey("core.Event", models.CASCADE, related_name="+")
    status = models.CharField(max_length=16, choices=DeliveryStatus, default=DeliveryStatus.PENDING)
    attempts = models.PositiveIntegerField(default=0)
    failing_since = models.DateTimeField(null=True, blank=True)
    next_attempt_at = models.DateTimeField()
    last_attempt_at = models.DateTimeField(null=True, blank=True)
    response_status = models.PositiveSmallIntegerField(null=True, blank=True)
    error = models.CharField(max_length=32, blank=True)

    objects = TenantQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["webhook", "id"], name="delivery_by_webhook"),
            models.Index(fields=["tenant", "id"], name="delivery_by_tenant"),
            models.Index(
                fields=["webhook", "next_attempt_at", "id"],
                condition=Q(status="pending"),
                name="pending_deliveries",
            ),
            models.Index(fields=["webhook", "id"], condition=Q(status="failed"), name="failed_deliveries"),
        ]
