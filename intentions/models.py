from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pgvector.django import VectorField

from core.ids import new_id
from core.models import Confirmation, ConfirmationQuerySet, OwnedQuerySet, OwnedRow
from core.models.agents import AgentPart
from core.principal import Actor, Principal
from core.schemas import TEN_YEARS
from intentions.activity import IntentionActivity
from search.embeddings import MAX_DIMENSIONS

DAY = 86_400


class IntentionStatus(models.TextChoices):
    OPEN = "open", _("not raised yet")
    ASKED = "asked", _("asked")
    GRANTED = "granted", _("granted")
    DROPPED = "dropped", _("dropped")


UNRESOLVED = (IntentionStatus.OPEN, IntentionStatus.ASKED)


class StatusField(models.CharField):
    def db_type(self, connection: Any) -> str:
        return "intention_status"


class IntentionQuerySet(OwnedQuerySet["Intention"]):
    def visible_to(self, who: Principal) -> "IntentionQuerySet":
        intentions = super().visible_to(who)
        if who.kind is not Actor.AGENT:
            return intentions
        # What the person has yet to confirm stays in the session that logged it.
        may_cross = Q(unconfirmed_until=None) | Q(session_id=who.required_session_id)
        in_reach = Q(project="") | Q(project=who.project)
        return intentions.filter(may_cross, in_reach, agent_id=who.required_agent_id, withheld=False)


class Intention(OwnedRow):
    """Something that an agent wants to bring up later.

    The real table is hash-partitioned on `agent_id` with the key (agent_id, intention_id), which the
    admin cannot use. So Django is told that the id alone is the key, and writes filter on both.
    """

    id = models.UUIDField(primary_key=True, default=new_id, editable=False, db_column="intention_id")
    created_at = models.DateTimeField(db_column="date_created", editable=False)
    agent = models.ForeignKey("core.Agent", models.CASCADE, related_name="+", db_index=False)
    status = StatusField(max_length=8, choices=IntentionStatus, default=IntentionStatus.OPEN)
    content = models.TextField()
    # Only this project's sessions get it. Without one, all do.
    project = models.CharField(max_length=200, blank=True, default="", db_default="")
    content_digest = models.CharField(max_length=32)
    embedding = VectorField(dimensions=MAX_DIMENSIONS, null=True)
    embedding_model = models.CharField(max_length=200, blank=True)

    salience = models.DecimalField(max_digits=5, decimal_places=4)
    anchor_salience = models.FloatField()
    anchored_at = models.DateTimeField()
    last_decayed_at = models.DateTimeField()
    refreshed_in_rounds = ArrayField(models.UUIDField(), default=list, blank=True)

    not_before = models.DateTimeField(null=True, blank=True)
    last_surfaced_at = models.DateTimeField(null=True, blank=True)
    surfacings = models.PositiveSmallIntegerField(default=0)
    resolved_at = models.DateTimeField(null=True, blank=True)
    date_updated = models.DateTimeField()

    # See `intentions.actions.announcing`.
    check_due_at = models.DateTimeField(null=True, blank=True, default=timezone.now)
    announced_at = models.DateTimeField(null=True, blank=True)

    # Set while one from an exposed session waits for the person, and if they never confirm it.
    unconfirmed_until = models.DateTimeField(null=True, blank=True)
    # Its owner has deleted a material that the agent had read, so no agent is given it any more.
    withheld = models.BooleanField(default=False, db_default=False)

    round_id = models.UUIDField(null=True, blank=True)
    session_id = models.UUIDField(null=True, blank=True, help_text="The session that last logged it.")
    source_memory_id = models.CharField(max_length=255, null=True, blank=True)  # noqa: DJ001
    source_conversation_id = models.CharField(max_length=255, null=True, blank=True)  # noqa: DJ001

    objects = IntentionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(salience__range=(0, 1)), name="salience_is_a_fraction"),
            models.CheckConstraint(
                condition=Q(status__in=UNRESOLVED, resolved_at__isnull=True)
                | Q(~Q(status__in=UNRESOLVED), resolved_at__isnull=False),
                name="resolved_has_its_time",
            ),
        ]
        indexes = [
            models.Index(fields=["owner", "agent"], condition=Q(status__in=UNRESOLVED), name="open_wants"),
            models.Index(
                fields=["agent", "resolved_at"], condition=Q(resolved_at__isnull=False), name="resolved_wants"
            ),
            models.Index(
                fields=["tenant"],
                condition=Q(embedding_model="", resolved_at__isnull=True),
                name="wants_to_embed",
            ),
            models.Index(fields=["embedding_model", "tenant"], name="wants_by_model"),
            models.Index(
                fields=["tenant", "check_due_at"],
                condition=Q(check_due_at__isnull=False),
                name="wants_to_check",
            ),
            models.Index(
                fields=["tenant", "check_due_at"],
                condition=Q(check_due_at=None, resolved_at=None),
                name="announced_wants",
            ),
            models.Index(fields=["tenant", "id"], name="want_by_tenant"),
        ]


class IntentionRequestQuerySet(ConfirmationQuerySet["IntentionRequest"]):
    def visible_to(self, who: Principal) -> "IntentionRequestQuerySet":
        requests = super().visible_to(who)
        return requests.filter(session_id=who.required_session_id) if who.kind is Actor.AGENT else requests


class IntentionRequest(Confirmation):
    """Asks whether an intention from an exposed session may reach other sessions.

    It has that intention's id, and no words of its own. A trigger lets only a confirmed one release it.
    """

    kind = "intention"
    activity = IntentionActivity

    agent = models.ForeignKey("core.Agent", models.CASCADE, related_name="+")

    objects = IntentionRequestQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="intentionrequest_by_tenant"),
            models.Index(
                fields=["tenant", "expires_at"],
                condition=Q(status="pending"),
                name="intentionrequest_pending",
            ),
            models.Index(
                fields=["session_id"], condition=Q(status="pending"), name="intentionrequest_in_session"
            ),
            models.Index(
                fields=["tenant", "decided_at"],
                condition=~Q(status="confirmed"),
                name="intentionrequest_ended",
            ),
        ]


def _seconds(default: int, help_text: str, least: int = 0) -> "models.PositiveIntegerField[int, int]":
    bounds = [MinValueValidator(least), MaxValueValidator(TEN_YEARS)]
    return models.PositiveIntegerField(default=default, validators=bounds, help_text=help_text)


class Brakes(AgentPart):
    """How rarely an agent may raise its wants. An agent with no row has the defaults."""

    NAMES = (
        "cooldown_seconds",
        "min_gap_seconds",
        "max_surfacings",
        "half_life_seconds",
        "suppress_seconds",
        "later_session",
    )

    agent = models.OneToOneField("core.Agent", models.CASCADE, related_name="brakes")
    cooldown_seconds = _seconds(7 * DAY, "Between two offers of one intention.")
    min_gap_seconds = _seconds(DAY, "Between any two offers to one person.")
    max_surfacings = models.PositiveSmallIntegerField(
        default=3, validators=[MaxValueValidator(1000)], help_text="How often one intention may be offered."
    )
    half_life_seconds = _seconds(60 * DAY, "The time in which salience halves.", least=1)
    suppress_seconds = _seconds(30 * DAY, "How long a granted or dropped want cannot be logged again.")
    later_session = models.BooleanField(
        default=False, db_default=False, help_text="Hold a want back in the session that logged it."
    )

    class Meta:
        verbose_name_plural = "brakes"


class LastOffer(OwnedRow):
    """When an agent last offered a person anything. It outlives the intention that was offered."""

    agent = models.ForeignKey("core.Agent", models.CASCADE, related_name="+")
    offered_at = models.DateTimeField()

    objects = OwnedQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "agent"], name="one_last_offer")]
        indexes = [models.Index(fields=["tenant", "id"], name="last_offer_by_tenant")]


class Pause(OwnedRow):
    """While this row exists, no agent is offered anything about its owner."""

    owner = models.OneToOneField("core.Person", models.CASCADE, related_name="+")

    objects = OwnedQuerySet.as_manager()
