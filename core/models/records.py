"""What happened, in ids. The references are soft, so these rows outlive what they name."""

from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from core.models.base import TenantQuerySet, TenantRow
from core.principal import Actor, Principal


class Activity(models.TextChoices):
    """The base of each app's audited actions. A value is stored for good; a label is what operators read."""


class AuditQuerySet(TenantQuerySet["AuditEntry"]):
    def visible_to(self, who: Principal) -> Self:
        entries = super().visible_to(who)
        return entries if who.sees_whole_tenant else entries.filter(person_id=who.required_person_id)


class AuditEntry(TenantRow):
    action = models.CharField(max_length=64)
    actor = models.CharField(max_length=16, choices=Actor)
    actor_id = models.UUIDField(null=True, blank=True, help_text="The acting person, agent or key.")
    person_id = models.UUIDField(null=True, blank=True, help_text="Whose data it was.")
    round_id = models.UUIDField(null=True, blank=True)
    request_id = models.CharField(max_length=64, blank=True, default="", db_default="", db_collation="C")
    target_kind = models.CharField(max_length=64)
    target_id = models.CharField(max_length=64)
    details = models.JSONField(default=dict)

    objects = AuditQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "audit trail"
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
