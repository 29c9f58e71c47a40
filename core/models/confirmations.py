from datetime import datetime, timedelta
from typing import ClassVar, Self, TypeVar
from uuid import UUID

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from core.models.base import OwnedQuerySet, OwnedRow
from core.models.records import Activity
from core.principal import Actor, Principal, SignInMethod

C = TypeVar("C", bound="Confirmation")
# A person's own request is only a step on their way to its form. If they left there, they abandoned it.
ASKED_BY_OTHERS = ~Q(origin=Actor.PERSON)
DISMISSED = "dismissed"


class ConfirmationStatus(models.TextChoices):
    PENDING = "pending", _("waiting")
    CONFIRMED = "confirmed", _("confirmed")
    DECLINED = "declined", _("declined")
    EXPIRED = "expired", _("expired")
    STALE = "stale", _("out of date")
    SUPERSEDED = "superseded", _("replaced by a newer request")
    WITHDRAWN = "withdrawn", _("withdrawn")


class ConfirmationQuerySet(OwnedQuerySet[C]):
    def with_status(self, status: str, now: datetime) -> Self:
        """Filter by the status at this moment, whether or not the sweep has stored an expiry yet."""
        if status == ConfirmationStatus.PENDING:
            return self.filter(status=status, expires_at__gt=now)
        if status == ConfirmationStatus.EXPIRED:
            return self.filter(Q(status=status) | Q(status=ConfirmationStatus.PENDING, expires_at__lte=now))
        return self.filter(status=status)

    def lately_declined(self, now: datetime) -> Self:
        """What the person turned down too recently to be asked again. Their own requests do not count."""
        since = now - self.model.refusal_lasts()
        return self.filter(status=ConfirmationStatus.DECLINED, decided_at__gt=since).exclude(
            origin=Actor.PERSON
        )

    def pending(self, now: datetime) -> Self:
        return self.with_status(ConfirmationStatus.PENDING, now)

    def awaiting_answer(self, now: datetime) -> Self:
        """What lists show and count as waiting for the person."""
        return self.pending(now).filter(ASKED_BY_OTHERS)

    def pending_in_session(self, agent: Principal) -> Self:
        """What this agent has asked in its own session, newest first."""
        asked = self.visible_to(agent).filter(session_id=agent.required_session_id, origin=Actor.AGENT)
        return asked.pending(agent.now).filter(withheld=False).order_by("-pk")


class Confirmation(OwnedRow):
    """Something that only its owner can decide, on the confirm form."""

    kind: ClassVar[str]
    # It has `KIND.created`, and `KIND.STATUS` for each status that this kind can reach.
    activity: ClassVar[type[Activity]]

    status = models.CharField(max_length=16, choices=ConfirmationStatus, default=ConfirmationStatus.PENDING)
    origin = models.CharField(max_length=16, choices=Actor)
    agent_name = models.CharField("agent", max_length=201, blank=True)
    reason = models.TextField(blank=True)
    # Soft references, because a decision outlives the session and round that it came through.
    session_id = models.UUIDField(null=True, blank=True)
    round_id = models.UUIDField(null=True, blank=True, db_index=True)
    # Whether that session was exposed when the agent asked, and which materials it had read by then.
    exposed = models.BooleanField(default=False, db_default=False)
    read_material_ids = ArrayField(models.UUIDField(), default=list, blank=True)
    # Its owner has deleted one of those materials, so no agent is given its words any more.
    withheld = models.BooleanField(default=False, db_default=False)
    # Shared by what was asked for in one go, and is decided on one page.
    batch_id = models.UUIDField(null=True, blank=True)
    expires_at = models.DateTimeField()
    # When its owner last sent a list on which they had left it undecided.
    postponed_at = models.DateTimeField(null=True, blank=True)
    # Why it came to nothing, where its status does not say: DISMISSED, or a word of its own kind.
    cause = models.CharField(max_length=16, blank=True, default="", db_default="")
    decided_at = models.DateTimeField(null=True, blank=True)
    signed_in_by = models.CharField(max_length=16, choices=SignInMethod, blank=True)

    class Meta:
        abstract = True
        indexes = [
            models.Index(fields=["tenant", "id"], name="%(class)s_by_tenant"),
            models.Index(
                fields=["tenant", "expires_at"], condition=Q(status="pending"), name="%(class)s_pending"
            ),
            models.Index(
                fields=["session_id"],
                condition=Q(status="pending", session_id__isnull=False),
                name="%(class)s_in_session",
            ),
            models.Index(
                fields=["tenant", "decided_at"],
                condition=~Q(status="confirmed"),
                name="%(class)s_unconfirmed",
            ),
        ]

    @classmethod
    def refusal_lasts(cls) -> timedelta:
        return timedelta(seconds=settings.SAYSO_REFUSAL_SECONDS)

    @classmethod
    def outlasts_retention(cls) -> Q:
        """Of the requests that came to nothing, those that still have an effect."""
        return Q()

    def status_at(self, now: datetime) -> ConfirmationStatus:
        if self.status == ConfirmationStatus.PENDING and self.expires_at <= now:
            return ConfirmationStatus.EXPIRED
        return ConfirmationStatus(self.status)

    def can_be_reopened(self, now: datetime) -> bool:
        return self.status == ConfirmationStatus.DECLINED and self.expires_at > now

    @property
    def confirm_path(self) -> str:
        return f"/confirm/{self.pk}"

    @property
    def confirm_url(self) -> str:
        return confirm_url(self.pk)


def confirm_url(confirmation_or_batch_id: UUID) -> str:
    return f"{settings.SAYSO_PUBLIC_URL}/confirm/{confirmation_or_batch_id}"
