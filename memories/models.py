from datetime import datetime, timedelta
from typing import Any, Self

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Func, Q, Subquery, Value
from django.db.models.functions import Concat, Length, Lower
from django.utils.translation import gettext_lazy as _
from pgvector.django import VectorField

from core.models import Agent, Confirmation, ConfirmationQuerySet, ConfirmationStatus, OwnedQuerySet, OwnedRow
from core.principal import Actor, Principal
from memories.activity import MemoryActivity

# An agent has memories while this is among its features.
FEATURE = "memories"


class Audience(models.TextChoices):
    AGENT = "agent", _("Only this agent")
    TENANT = "tenant", _("All your agents")


def reaches_project(project: str) -> Q:
    return Q(project="") | Q(project=project)


class Statement(models.Model):
    """What the person confirms, and what is derived from its words."""

    TERMS = ("text", "as_of", "valid_until", "pinned", "audience", "project")

    text = models.TextField(blank=True)
    as_of = models.DateField()
    valid_until = models.DateTimeField(null=True, blank=True)
    pinned = models.BooleanField(default=False)
    audience = models.CharField(max_length=8, choices=Audience, default=Audience.AGENT)
    # Only this project's sessions get it. Without one, all do.
    project = models.CharField(max_length=200, blank=True, default="", db_default="")

    # Equal for texts that differ only in case, spacing, invisible characters or closing punctuation.
    digest = models.CharField(max_length=32, blank=True, db_collation="C")
    embedding = VectorField(null=True)
    embedding_model = models.CharField(max_length=200, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        """Never its words, which would reach the admin."""
        return f"{self._meta.verbose_name} {self.pk}"


class MemoryQuerySet(OwnedQuerySet["Memory"]):
    def visible_to(self, who: Principal) -> Self:
        memories = super().visible_to(who).filter(Q(valid_until=None) | Q(valid_until__gt=who.now))
        if who.kind is not Actor.AGENT:
            return memories
        agent = Agent.objects.filter(pk=who.required_agent_id, features__contains=[FEATURE])
        its_name = Subquery(agent.values(full_name=Concat("namespace", Value("/"), "name"))[:1])
        return memories.filter(models.Exists(agent)).for_agent(its_name).in_project(who.project)

    def in_project(self, project: str) -> Self:
        return self.filter(reaches_project(project))

    def for_agent(self, agent_name: Any) -> Self:
        return self.filter(Q(audience=Audience.TENANT) | Q(agent_name=agent_name))

    def without_search_data(self) -> Self:
        return self.defer("embedding", "keywords", "entry")


class Memory(OwnedRow, Statement):
    """A confirmed statement about its owner. It has the id of the proposal that made it.

    It names its agent instead of referring to it, so it outlives the declaration.
    """

    owner = models.ForeignKey("core.Person", models.CASCADE, related_name="+", db_index=False)
    agent_name = models.CharField("agent", max_length=201)
    keywords = models.BinaryField()
    # What a round reads of every memory, ready packed. `memories.catalogue` unpacks it.
    entry = models.GeneratedField(
        expression=Func(
            Func("id", function="uuid_send"),
            Func("as_of", function="date_send"),
            Func(Length("text"), function="int4send"),
            Func(Func("keywords", function="octet_length"), function="int4send"),
            # Equal for the memories of a series, which differ only in their numbers.
            Func(
                Func(
                    Func(
                        Lower("text"),
                        Value("[0-9][0-9.,:/]*"),
                        Value(""),
                        Value("g"),
                        function="regexp_replace",
                    ),
                    function="hashtext",
                ),
                function="int4send",
            ),
            Func("pinned", function="boolsend"),
            template="%(expressions)s",
            arg_joiner=" || ",
            output_field=models.BinaryField(),
        ),
        output_field=models.BinaryField(),
        db_persist=True,
    )
    # Each change raises it, which makes the proposals about the earlier state stale.
    revision = models.PositiveIntegerField(default=1)
    updated_at = models.DateTimeField()

    # Where it came from. The references are soft, because it outlives them.
    origin = models.CharField(max_length=16, choices=Actor)
    session_id = models.UUIDField(null=True, blank=True)
    read_material_ids = ArrayField(models.UUIDField(), default=list, blank=True)

    objects = MemoryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "memories"
        indexes = [
            models.Index(fields=["tenant", "id"], name="memory_by_tenant"),
            models.Index(fields=["owner", "id"], name="memory_by_owner"),
            models.Index(fields=["owner", "digest"], name="memory_by_words"),
            models.Index(
                fields=["tenant", "valid_until"],
                condition=Q(valid_until__isnull=False),
                name="memories_that_end",
            ),
            models.Index(fields=["tenant", "id"], condition=Q(embedding_model=""), name="memories_to_embed"),
            models.Index(fields=["embedding_model", "tenant"], name="memories_by_model"),
        ]


class Action(models.TextChoices):
    ADD = "add"
    # The new memory takes the place of the target, which is forgotten.
    REPLACE = "replace"
    # The person's own edit of the target.
    CHANGE = "change"
    FORGET = "forget"


class Cause(models.TextChoices):
    """Why a request cannot be confirmed as it was made."""

    GONE = "gone", _("The memory that this was about is gone.")
    CHANGED = "changed", _("The memory that this was about has changed since.")
    ENDED = "ended", _("Its end date has passed.")
    REMEMBERED = "remembered", _("This is already remembered.")


_MARKING = Q(marks_target=True, action__in=[Action.REPLACE, Action.FORGET])


class MemoryProposalQuerySet(ConfirmationQuerySet["MemoryProposal"]):
    def visible_to(self, who: Principal) -> Self:
        proposals = super().visible_to(who)
        # What is not confirmed stays in the conversation that proposed it.
        return proposals.filter(session_id=who.required_session_id) if who.kind is Actor.AGENT else proposals

    def asking_no_more_than(self, proposal: "MemoryProposal") -> Self:
        """Those whose refusal also refuses `proposal`, if the words are the same.

        Someone who declines a fact in place of another, or pinned, or with an end, may well want it plain.
        """
        rows = self.filter(Q(target_id=None) | Q(target_id=proposal.target_id))
        rows = rows.filter(reaches_project(proposal.project))
        if proposal.valid_until is None:
            rows = rows.filter(valid_until=None)
        return rows if proposal.pinned else rows.filter(pinned=False)

    def marking(self) -> Self:
        """The undecided and lapsed requests by which a memory is `requested`."""
        return self.filter(_MARKING, status__in=[ConfirmationStatus.PENDING, ConfirmationStatus.EXPIRED])


class MemoryProposal(Confirmation, Statement):
    """A request to save, change or forget a memory. A trigger lets it cover one write, taking its words."""

    kind = "memory"
    activity = MemoryActivity

    action = models.CharField(max_length=8, choices=Action, default=Action.ADD)
    target_id = models.UUIDField(null=True, blank=True)
    target_revision = models.PositiveIntegerField(null=True, blank=True)
    # False if it leaves its target's words alone, or once the person has kept or corrected that memory.
    marks_target = models.BooleanField(default=True, db_default=True)
    # Its words have moved into a memory, or have been wiped.
    spent = models.BooleanField(default=False)

    objects = MemoryProposalQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["tenant", "id"], name="memoryproposal_by_tenant"),
            models.Index(
                fields=["tenant", "expires_at"], condition=Q(status="pending"), name="memoryproposal_pending"
            ),
            models.Index(
                fields=["session_id"],
                condition=Q(status="pending", session_id__isnull=False),
                name="memoryproposal_in_session",
            ),
            models.Index(
                fields=["tenant", "decided_at"],
                condition=~Q(status="confirmed"),
                name="memoryproposal_unconfirmed",
            ),
            models.Index(fields=["owner", "digest"], name="memoryproposal_by_words"),
            models.Index(fields=["owner"], condition=Q(status="pending"), name="memoryproposal_waiting"),
            models.Index(
                fields=["target_id"], condition=Q(target_id__isnull=False), name="memoryproposal_by_target"
            ),
            models.Index(
                fields=["tenant", "decided_at"],
                condition=Q(spent=False) & ~Q(status="pending"),
                name="memoryproposals_to_wipe",
            ),
            models.Index(
                fields=["tenant", "id"],
                condition=Q(embedding_model="", spent=False) & ~Q(text=""),
                name="memoryproposals_to_embed",
            ),
            models.Index(fields=["embedding_model", "tenant"], name="memoryproposals_by_model"),
        ]

    def says_more_than(self, target: Memory) -> bool:
        """Whether it has other words or reaches more agents, and so could repeat another memory."""
        widens = self.audience == Audience.TENANT and target.audience != Audience.TENANT
        return widens or self.project != target.project or self.digest != target.digest

    def adds_to(self, same: Statement) -> bool:
        """Whether it asks for a pin or an end that a memory of the same words lacks."""
        return (self.pinned and not same.pinned) or self.valid_until not in (None, same.valid_until)

    def can_be_reopened(self, now: datetime) -> bool:
        has_words = not self.spent and (self.decided_at or now) > now - self.refusal_lasts()
        return super().can_be_reopened(now) and has_words

    def cuts_short(self, target: Memory | None) -> bool:
        """Whether this replacement would end before the memory that it replaces, and so forget it early."""
        if self.action != Action.REPLACE or target is None or self.valid_until is None:
            return False
        return target.valid_until is None or self.valid_until < target.valid_until

    @classmethod
    def outlasts_retention(cls) -> Q:
        return _MARKING & Q(status=ConfirmationStatus.EXPIRED)

    @classmethod
    def refusal_lasts(cls) -> timedelta:
        return timedelta(seconds=settings.SAYSO_MEMORY_REFUSAL_SECONDS)
