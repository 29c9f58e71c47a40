from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.core.validators import RegexValidator
from django.db import models

from core.languages import translated
from core.models.base import Holders, M, TenantQuerySet, TenantRow
from core.models.grants import GroupGrant, UserGrant, permitted_ids
from core.principal import Actor, Principal

NAME_PATTERN = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}"
NAME_RULE = "Use up to 100 letters, digits, dots, hyphens and underscores, with no dot or hyphen first."
validate_name = RegexValidator(rf"\A{NAME_PATTERN}\Z", NAME_RULE)


class AgentQuerySet(TenantQuerySet["Agent"]):
    def visible_to(self, who: Principal) -> Self:
        if who.kind is Actor.OPERATOR and not who.sees_whole_tenant:
            return self.filter(tenant_id=who.tenant_id, pk__in=permitted_ids(who, "change_agent", Agent))
        agents = super().visible_to(who)
        return agents.filter(pk=who.required_agent_id) if who.agent_id else agents

    def named(self, full_name: str) -> "Agent":
        namespace, _, name = full_name.partition("/")
        return self.get_or_404(namespace=namespace, name=name)


class AgentPartQuerySet(TenantQuerySet[M]):
    def visible_to(self, who: Principal) -> Self:
        parts = self.filter(tenant_id=who.tenant_id)
        if who.kind is Actor.OPERATOR and not who.sees_whole_tenant:
            return parts.filter(agent__in=Agent.objects.visible_to(who))
        return parts


class Agent(TenantRow):
    object_permissions = {"change_agent": Holders(operators=models.Q(), grantees=True)}

    namespace = models.CharField(max_length=100, validators=[validate_name])
    name = models.CharField(max_length=100, validators=[validate_name])
    title = models.CharField(max_length=200, blank=True)
    # By language tag, such as {"de": {"title": "Helfer"}}.
    translations = models.JSONField(default=dict, blank=True)
    # What the agent has opted in to, such as "memories".
    features = ArrayField(models.CharField(max_length=32), default=list, blank=True)

    objects = AgentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tenant", "namespace", "name"], name="agent_once_per_tenant")
        ]

    def __str__(self) -> str:
        return self.full_name

    @property
    def full_name(self) -> str:
        return f"{self.namespace}/{self.name}"

    @property
    def label(self) -> str:
        """What people's pages call it."""
        return translated(self.translations, "title") or self.title or self.name

    @property
    def description(self) -> str:
        return translated(self.translations, "description")


class AgentLabels(dict[str, str]):
    """What people's pages call each agent, by its full name. One that has been deleted goes by its name."""

    def __init__(self, who: Principal) -> None:
        super().__init__({agent.full_name: agent.label for agent in Agent.objects.visible_to(who)})

    def __missing__(self, full_name: str) -> str:
        return full_name.partition("/")[2]


class AgentPart(TenantRow):
    """Something that an agent declares. Whoever may manage the agent may manage it."""

    agent = models.ForeignKey(Agent, models.CASCADE, db_index=False)

    objects = AgentPartQuerySet.as_manager()

    class Meta:
        abstract = True

    @property
    def managed_through(self) -> Agent:
        return self.agent


class AgentUserGrant(UserGrant):
    content_object = models.ForeignKey(Agent, models.CASCADE)


class AgentGroupGrant(GroupGrant):
    content_object = models.ForeignKey(Agent, models.CASCADE)
