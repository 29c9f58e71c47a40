import hashlib
from typing import Any, Literal, Self

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from typing_extensions import TypeAliasType

from core.models import (
    Agent,
    Confirmation,
    ConfirmationQuerySet,
    OwnedQuerySet,
    OwnedRow,
    TenantQuerySet,
    TenantRow,
)
from core.models.agents import AgentPart, validate_name
from core.principal import Actor, Principal
from preferences import key_schemas
from preferences.activity import PreferenceActivity
from preferences.fields import JSONValueField

# Not an enum: a round serialises two for every key, and an enum member takes forty times as long as a text.
Source = TypeAliasType("Source", Literal["locked", "user", "cleared", "tenant", "default", "unset"])
SOURCE_LABELS = {
    "locked": _("locked by your organisation"),
    "user": _("your choice"),
    "cleared": _("cleared by you"),
    "tenant": _("set by your organisation"),
    "default": _("the default"),
    "unset": _("not set"),
}


class Action(models.TextChoices):
    SET = "set"
    CLEAR = "clear"
    RESET = "reset"


def preference_id(namespace: str, name: str, key: str) -> str:
    return "upref-" + hashlib.sha256("\x1f".join((namespace, name, key)).encode()).hexdigest()[:32]


class PreferenceKey(AgentPart):
    """A preference that an agent declares."""

    key = models.CharField(max_length=100, validators=[validate_name])
    schema = models.JSONField(
        help_text='For example {"type": "string", "enum": ["en", "de"], "default": "en"}.'
    )
    # A value stored under the same digest is known to be admitted, so reading need not validate it again.
    schema_digest = models.CharField(max_length=32, editable=False)
    position = models.PositiveSmallIntegerField(default=0, editable=False)
    # An operator added it, and no declaration has named it since. One that leaves it out does not remove it.
    made_in_admin = models.BooleanField(db_default=False, default=False, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "key"], name="key_once_per_agent")]

    def __str__(self) -> str:
        return self.key


class PolicyQuerySet(TenantQuerySet["Policy"]):
    def visible_to(self, who: Principal) -> Self:
        return self.filter(key__in=PreferenceKey.objects.visible_to(who))


class Policy(TenantRow):
    """The tenant's value for a key."""

    key = models.OneToOneField(PreferenceKey, models.CASCADE, related_name="policy")
    value = JSONValueField()
    locked = models.BooleanField(default=False, help_text="A locked value overrides what people chose.")
    schema_digest = models.CharField(max_length=32, editable=False)

    objects = PolicyQuerySet.as_manager()

    class Meta:
        verbose_name = "tenant value"

    @property
    def is_in_force(self) -> bool:
        return key_schemas.objection(self.key.schema, self.value) is None

    @property
    def managed_through(self) -> Agent:
        return self.key.agent


class ProposalQuerySet(ConfirmationQuerySet["Proposal"]):
    def visible_to(self, who: Principal) -> Self:
        proposals = super().visible_to(who)
        if who.kind is Actor.AGENT:
            return proposals.filter(origin=Actor.AGENT, agent_id=who.required_agent_id)
        return proposals


class Proposal(Confirmation):
    """A wish to change one preference. A trigger keeps it immutable, and lets it cover one write."""

    kind = "proposal"
    activity = PreferenceActivity

    agent_id = models.UUIDField()
    key = models.CharField(max_length=100)
    title = models.TextField()
    action = models.CharField(max_length=8, choices=Action)
    value = JSONValueField()
    schema_digest = models.CharField(max_length=32)
    # As proposed, until a confirmation records what was really replaced.
    old_value = JSONValueField()
    old_source = models.CharField(max_length=8, choices=SOURCE_LABELS)
    stale_because = models.CharField(max_length=16, blank=True)
    spent = models.BooleanField(default=False)
    # A reset that takes the key's history with it. Only the person asks for one, and it records no value.
    forgets = models.BooleanField(db_default=False, default=False)

    objects = ProposalQuerySet.as_manager()

    class Meta(Confirmation.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "agent_name", "key", "origin"],
                condition=Q(status="pending", session_id=None),
                name="one_pending_proposal_per_origin",
            ),
            models.UniqueConstraint(
                fields=["session_id", "key"],
                condition=Q(status="pending", session_id__isnull=False),
                name="one_pending_proposal_per_session",
            ),
        ]

    @property
    def address(self) -> dict[str, Any]:
        """The look-up of the preference that this is about."""
        namespace, _, name = self.agent_name.partition("/")
        return {"owner_id": self.owner_id, "namespace": namespace, "name": name, "key": self.key}


class Preference(OwnedRow):
    """A confirmed value. It names its agent instead of referring to it, so it outlives the declaration."""

    audit_kind = "user_preference"

    namespace = models.CharField(max_length=100)
    name = models.CharField(max_length=100)
    key = models.CharField(max_length=100)
    public_id = models.CharField("id", max_length=38)
    value = JSONValueField()
    schema_digest = models.CharField(max_length=32)
    set_via_session = models.UUIDField(null=True, blank=True)
    # A host can take a key's `sensitive` flag away and put it back, so the value remembers both of these.
    saved_as_sensitive = models.BooleanField(db_default=False)
    confirmed_freshly = models.BooleanField(db_default=False)
    updated_at = models.DateTimeField()

    objects = OwnedQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tenant", "owner", "namespace", "name", "key"], name="one_preference_per_key"
            )
        ]
        indexes = [models.Index(fields=["tenant", "id"], name="preference_by_tenant")]

    def __str__(self) -> str:
        return self.public_id

    @property
    def audit_id(self) -> str:
        return self.public_id
