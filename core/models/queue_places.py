from uuid import UUID

from django.db import models
from django.utils import timezone

from core.models.base import TenantQuerySet, TenantRow

WHOLE_TENANT = UUID(int=0)


class QueuePlace(TenantRow):
    """A place in the line for one queue's workers; see `core.services.fair_queue`.

    A party has one for as long as it may have work waiting. A tenant keeps its own, under `WHOLE_TENANT`.
    """

    read_before_tenant_is_known = True  # a worker chooses between tenants

    queue = models.CharField(max_length=32)
    task = models.CharField(max_length=100, blank=True)
    party_id = models.UUIDField(help_text="The person, or whatever else the work is for.")
    waiting_since = models.DateTimeField(default=timezone.now)
    calls = models.BigIntegerField(default=0, help_text="How often work was added.")

    objects = TenantQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["queue", "tenant", "party_id", "task"], name="one_place_in_line")
        ]
