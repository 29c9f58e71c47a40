import secrets
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Exists, F, Func, Q, Subquery, Value
from django.db.models.functions import Coalesce, Concat
from pgvector.django import VectorField

from core.models import Agent, Confirmation, ConfirmationQuerySet, OwnedQuerySet, OwnedRow, Session, Tenant
from core.models.base import Leased, M
from core.principal import Actor, Principal
from history.activity import HistoryActivity

# An agent has history while the first is among its features. With the second too, each person is asked first.
FEATURE, ASKS_FIRST = "history", "history.ask"
# In place of an agent's name, for a choice about all of them.
EVERY_AGENT = ""


def name_of(agent: Principal) -> Subquery:
    """The agent's full name, or null if it has no history."""
    declared = Agent.objects.filter(pk=agent.required_agent_id, features__contains=[FEATURE])
    return Subquery(declared.values(full_name=Concat("namespace", Value("/"), "name"))[:1])


def is_on(agent: Principal) -> Coalesce:
    """Whether history is on between an agent and its person. Null while they have yet to be asked."""
    choices = Choice.objects.visible_to(agent).filter(agent_name__in=[name_of(agent), EVERY_AGENT])
    unasked = Agent.objects.filter(pk=agent.required_agent_id).exclude(features__contains=[ASKS_FIRST])
    return Coalesce(
        Subquery(choices.order_by("-agent_name").values("is_on")[:1]),
        Subquery(unasked.values(on=Value(True))[:1]),
    )


def kept_since(who: Principal) -> Coalesce:
    """The time of the oldest message that the tenant's retention keeps."""
    span = Func(
        F("message_retention_days"),
        template="make_interval(days => %(expressions)s)",
        output_field=models.DurationField(),
    )
    now = who.now if isinstance(who.now, models.Expression) else Value(who.now)
    since = models.ExpressionWrapper(now - span, models.DateTimeField())
    tenant = Tenant.objects.filter(pk=who.tenant_id).order_by()
    return Coalesce(
        Subquery(tenant.values(since=since)), Func(template="'-infinity'", output_field=since.field)
    )


class ScopedQuerySet(OwnedQuerySet[M]):
    def visible_to(self, who: Principal) -> Self:
        """An agent sees what was said to it, outside projects or in its own, while history is on."""
        rows = super().visible_to(who)
        if who.only_deciding:  # such a link lies in a chat for days, and may be forwarded
            return rows.none()
        if who.kind is not Actor.AGENT:
            return rows
        if who.mixes_chats:
            ticked = Session.objects.filter(
                pk=who.required_session_id, personal_key__features__contains=[FEATURE]
            )
            rows = rows.filter(Exists(ticked))
        return rows.filter(is_on(who), agent_name=name_of(who), project__in=["", who.project])


class Scoped(OwnedRow):
    """A row of one person's history with one agent. It names the agent, so it outlives the declaration."""

    owner = models.ForeignKey("core.Person", models.CASCADE, related_name="+", db_index=False)
    agent_name = models.CharField("agent", max_length=201)
    project = models.CharField(max_length=200, blank=True)

    class Meta:
        abstract = True


class SaidQuerySet(ScopedQuerySet[M]):
    def visible_to(self, who: Principal) -> Self:
        """Retention is checked here, on every read. The sweep only frees the space."""
        return super().visible_to(who).filter(said_at__gte=kept_since(who))


class Message(Scoped):
    """What a person typed or said in one turn, as the host passed it on."""

    # The session's external id, or its id.
    chat = models.CharField(max_length=300)
    # Soft references, because a message outlives them. An imported one has neither.
    session_id = models.UUIDField(null=True, blank=True)
    round_id = models.UUIDField(null=True, blank=True)
    external_id = models.CharField(max_length=255, blank=True)
    # What makes a retry or an import the same message; see `history.wording.key_of`. Empty if nothing does.
    key = models.CharField(max_length=32, blank=True, db_collation="C")
    said_at = models.DateTimeField()
    text = models.TextField()
    # Characters that are missing from the middle of a very long one.
    left_out = models.PositiveIntegerField(default=0)
    # A session that was not exposed has asked to forget it, and the person has not answered.
    requested = models.BooleanField(default=False)

    objects = SaidQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="message_by_tenant"),
            models.Index(fields=["tenant", "said_at"], name="message_by_age"),
            models.Index(fields=["owner", "said_at"], include=["tenant"], name="message_by_time"),
            models.Index(fields=["owner", "key"], condition=~Q(key=""), name="message_by_key"),
            models.Index(fields=["session_id", "said_at"], name="message_by_session"),
        ]


class Pack(Scoped):
    """The search index of some thousand excerpts, so that a long history is searched in a few rows.

    It is written once. It is deleted along with any of its excerpts, and the others are then packed anew.
    """

    embedded_with = models.CharField(max_length=200)
    entries = models.BinaryField()
    keywords = models.BinaryField()
    sketches = models.BinaryField()

    objects = ScopedQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="pack_by_tenant"),
            models.Index(fields=["owner"], name="pack_by_owner"),
        ]


def _chance() -> int:
    return secrets.randbits(31)


class Excerpt(Scoped):
    """A run of a message's sentences, which is what is ranked and recalled; see `history.splitting`."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="excerpts")
    said_at = models.DateTimeField()
    start = models.PositiveIntegerField()
    text = models.TextField()
    # What a search reads of every excerpt, ready packed; see `history.catalogue`.
    entry = models.BinaryField()
    keywords = models.BinaryField()
    embedding = VectorField(null=True)
    embedding_model = models.CharField(max_length=200, blank=True)
    # The first in this order are a fair sample.
    shuffled = models.PositiveIntegerField(default=_chance)
    pack = models.ForeignKey(Pack, models.SET_NULL, null=True, related_name="excerpts", db_index=False)

    objects = SaidQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="excerpt_by_tenant"),
            models.Index(fields=["owner", "shuffled"], name="excerpt_sample"),
            models.Index(fields=["owner"], condition=Q(pack=None), name="loose_excerpts"),
            models.Index(fields=["pack"], condition=Q(pack__isnull=False), name="packed_excerpts"),
            models.Index(fields=["embedding_model", "tenant"], name="excerpt_by_model"),
        ]


class PackingJob(OwnedRow, Leased):
    """While this row exists, a worker has excerpts of its owner's to pack."""

    owner = models.OneToOneField("core.Person", models.CASCADE, related_name="+")

    objects = OwnedQuerySet.as_manager()


class DeletedKey(OwnedRow):
    """The key of a deleted message, so that no retry or import brings it back."""

    owner = models.ForeignKey("core.Person", models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=32, db_collation="C")

    objects = OwnedQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "key"], name="key_deleted_once")]
        indexes = [models.Index(fields=["tenant", "id"], name="deleted_key_by_tenant")]


class Choice(OwnedRow):
    """The person's own yes or no to history with one agent, or their no to all that have no such row.

    It names the agent, so that declaring that anew changes nothing.
    """

    owner = models.ForeignKey("core.Person", models.CASCADE, related_name="+", db_index=False)
    agent_name = models.CharField("agent", max_length=201, blank=True)
    is_on = models.BooleanField()

    objects = OwnedQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "agent_name"], name="one_history_choice")]
        indexes = [models.Index(fields=["tenant", "id"], name="choice_by_tenant")]


class Action(models.TextChoices):
    # The one question that an agent declared with "ask" has for each person.
    KEEP = "keep"
    FORGET = "forget"


class HistoryRequestQuerySet(ConfirmationQuerySet["HistoryRequest"]):
    def visible_to(self, who: Principal) -> Self:
        requests = super().visible_to(who)
        if who.kind is not Actor.AGENT:
            return requests
        return requests.filter(Q(session_id=who.required_session_id) | Q(action=Action.KEEP))


class HistoryRequest(Confirmation):
    """A request to keep history, or to forget some messages."""

    kind = "history"
    activity = HistoryActivity

    action = models.CharField(max_length=8, choices=Action)
    message_ids = ArrayField(models.UUIDField(), default=list, blank=True)

    objects = HistoryRequestQuerySet.as_manager()

    class Meta(Confirmation.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "agent_name"],
                condition=Q(status="pending", action="keep"),
                name="history_asked_once",
            )
        ]
