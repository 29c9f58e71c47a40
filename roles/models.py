from typing import Self

from django.db import models
from django.utils import timezone

from core.models import TenantQuerySet, TenantRow
from core.models.agents import AgentPart, validate_name
from core.models.base import Holders
from core.models.grants import GroupGrant, UserGrant, permitted_ids
from core.principal import Actor, Principal


class RoleFields(models.Model):
    """`skills` and `tools` hold the stored form of `roles.name_lists`."""

    role = models.CharField(max_length=100, validators=[validate_name])
    skills = models.TextField(blank=True)
    tools = models.TextField(blank=True)
    prompt = models.CharField(
        max_length=100,
        blank=True,
        validators=[validate_name],
        help_text="A template's name. Empty: the role's name.",
    )

    class Meta:
        abstract = True


class DeclaredRole(AgentPart, RoleFields):
    """What a role means for an agent, unless a session says otherwise."""

    # An operator added it, and no declaration has named it since. One that leaves it out does not remove it.
    made_in_admin = models.BooleanField(db_default=False, default=False, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "role"], name="role_once_per_agent")]

    def __str__(self) -> str:
        return self.role


class RoleConfigurationQuerySet(TenantQuerySet["RoleConfiguration"]):
    def visible_to(self, who: Principal) -> Self:
        if who.kind is Actor.OPERATOR and not who.sees_whole_tenant:
            granted = permitted_ids(who, "change_roleconfiguration", RoleConfiguration)
            return self.filter(tenant_id=who.tenant_id, pk__in=granted)
        configurations = super().visible_to(who)
        return (
            configurations
            if who.sees_whole_tenant
            else configurations.filter(session__owner_id=who.required_person_id)
        )


class RoleConfiguration(TenantRow, RoleFields):
    """What a role means in one session. It hangs on the session's id, so it follows a change of project."""

    object_permissions = {"change_roleconfiguration": Holders(operators=models.Q(), grantees=True)}

    session = models.ForeignKey(
        "core.Session", models.CASCADE, related_name="role_configurations", db_index=False
    )
    updated_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = RoleConfigurationQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["session", "role"], name="role_once_per_session")]
        indexes = [models.Index(fields=["tenant", "id"], name="configuration_by_tenant")]

    def __str__(self) -> str:
        return self.role


class RoleUserGrant(UserGrant):
    content_object = models.ForeignKey(RoleConfiguration, models.CASCADE)


class RoleGroupGrant(GroupGrant):
    content_object = models.ForeignKey(RoleConfiguration, models.CASCADE)


class PromptTemplate(TenantRow):
    name = models.CharField(max_length=100, validators=[validate_name])
    text = models.TextField(blank=True)

    objects = TenantQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "name"], name="prompt_once_per_tenant")]

    def __str__(self) -> str:
        return self.name
