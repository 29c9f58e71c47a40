"""What happened, in ids. The references are soft, so these rows outlive what they name."""

from datetime import timedelta
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import ExpressionWrapper, F, Q, Subquery, Value

from core.models.base import TenantQuerySet, TenantRow
from core.models.tenants import Tenant
from core.principal import Actor, Principal


class Activity(models.TextChoices):
    """The base of each app's audited actions. A value is stored for good; a label is what people read."""


class Entry(TenantRow):
    action = models.CharField(max_length=64)
    actor = models.CharField(max_length=16, choices=Actor)
    actor_id = models.UUIDField(null=True, blank=True, help_text="The acting person, agent or key.")
    person_id = models.UUIDField(null=True, blank=True, help_text="Whose data it was.")
    round_id = models.UUIDField(null=True, blank=True)
    request_id = models.CharField(max_length=64, blank=True, default="", db_default="", db_collation="C")
    target_kind = models.CharField(max_length=64)
    target_id = models.CharField(max_length=64)
    details = models.JSONField(default=dict)

    class Meta:
        abstract = True


class AuditQuerySet(TenantQuerySet["AuditEntry"]):
    def visible_to(self, who: Principal) -> Self:
        # A round's row may be kept for longer than its entry is.
        period = F("audit_retention_days") * timedelta(days=1)
        kept_since = ExpressionWrapper(Value(who.now) - period, models.DateTimeField())
        tenant = Tenant.objects.filter(pk=who.tenant_id).order_by()
        entries = super().visible_to(who).filter(created_at__gte=Subquery(tenant.values(since=kept_since)))
        return entries if who.sees_whole_tenant else entries.filter(person_id=who.required_person_id)


class AuditEntry(Entry):
    """The trail as it is read: a view of the stored entries and of the rounds.

    A round's row is its own entry `round.opened`. When the row is deleted, for whatever reason, a trigger
    stores that entry under the same id.
    """

    tenant = models.ForeignKey(Tenant, models.DO_NOTHING, related_name="+", editable=False)

    objects = AuditQuerySet.as_manager()

    class Meta:
        managed = False
        db_table = "core_audittrail"
        verbose_name_plural = "audit trail"


class StoredEntry(Entry):
    """An entry of the trail as it is written. Read them through `AuditEntry`."""

    class Meta:
        db_table = "core_auditentry"
        indexes = [
            models.Index(fields=["tenant", "id"], name="audit_by_tenant"),
            models.Index(fields=["tenant", "person_id", "id"], name="audit_by_person"),
            models.Index(fields=["round_id"], condition=Q(round_id__isnull=False), name="audit_by_round"),
            models.Index(fields=["request_id"], condition=~Q(request_id=""), name="audit_by_request"),
            models.Index(
                fields=["target_id"],
                opclasses=["varchar_pattern_ops"],
                condition=~Q(target_kind__in=["round", "tool"]),
                name="audit_by_target",
            ),
            # A round's other entries are found by `round_id`.
            models.Index(
                fields=["target_id"],
                opclasses=["varchar_pattern_ops"],
                condition=Q(target_kind="round", round_id=None),
                name="audit_about_rounds",
            ),
            models.Index(fields=["actor_id"], name="audit_by_actor"),
            # The few entries that the admin picks out of the many.
            models.Index(
                fields=["tenant", "id"], condition=Q(action="material.parsed"), name="audit_of_parses"
            ),
            models.Index(
                fields=["tenant", "id"], condition=Q(action="round.refused"), name="audit_of_refusals"
            ),
            models.Index(
                fields=["tenant", "id"], condition=Q(target_kind="candidate"), name="audit_of_candidates"
            ),
        ]


class Event(TenantRow):
    """One entry of the host's feed. `position` comes from its transaction; see `core.records.events`."""

    position = models.BigIntegerField()
    type = models.CharField(max_length=64)
    person_id = models.UUIDField()
    subject_id = models.UUIDField()
    status = models.CharField(max_length=16, blank=True)

    objects = TenantQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "position", "id"], name="event_feed"),
            models.Index(fields=["tenant", "type", "position", "id"], name="event_feed_by_type"),
            models.Index(fields=["tenant", "id"], name="event_by_tenant"),
        ]


class JournalEntry(TenantRow):
    """An entry of the journal, until file storage has taken it; see `core.records.journal`."""

    action = models.CharField(max_length=64)
    ids = ArrayField(models.UUIDField())

    objects = TenantQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "journal entries"
        indexes = [models.Index(fields=["tenant", "id"], name="journal_by_tenant")]


class IdempotencyRecord(TenantRow):
    key_digest = models.CharField(max_length=64)
    request_digest = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField()
    reference = models.JSONField()

    objects = TenantQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "key_digest"], name="idempotency_key_once")]
        indexes = [models.Index(fields=["tenant", "id"], name="idempotency_by_tenant")]
