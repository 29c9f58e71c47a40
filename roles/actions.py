from collections.abc import Mapping
from typing import Any

from core.database.tenancy import advisory_lock
from core.errors import Invalid, check_limit
from core.models import Agent, Session
from core.principal import Principal
from core.records import audit
from core.schemas import check_name
from roles import name_lists, queries
from roles.activity import RoleActivity
from roles.builtin import Stored, builtin_role
from roles.models import DeclaredRole, PromptTemplate, RoleConfiguration

# Any of `skills`, `tools` and `prompt`. Leaving one out differs from giving None, which means no filter.
Changes = Mapping[str, Any]


def _apply(base: Stored, changes: Changes, path: str = "") -> Stored:
    values = {
        field: name_lists.encode(path + field, changes[field])
        for field in ("skills", "tools")
        if field in changes
    }
    if "prompt" in changes:
        prompt = changes["prompt"].strip()
        values["prompt"] = prompt and check_name(path + "prompt", prompt)
    return base._replace(**values)


def configure_role(who: Principal, session: Session, name: str, changes: Changes) -> RoleConfiguration:
    """Insert or update. An omitted field keeps what is in effect: for a new row, the role's fallback."""
    check_name("role", name)
    advisory_lock("role", session.pk, name)
    _, in_effect = queries.look_up(who, session.pk, session.agent_id, name)
    values = {**_apply(in_effect, changes)._asdict(), "updated_at": who.now}
    configuration, _ = RoleConfiguration.objects.update_or_create(
        tenant_id=who.tenant_id,
        session=session,
        role=name,
        defaults=values,
        create_defaults={**values, "created_at": who.now},
    )
    audit.record(
        who, RoleActivity.CONFIGURED, configuration, person_id=session.owner_id, session=session.pk, role=name
    )
    return configuration


def remove_configuration(who: Principal, session: Session, name: str) -> None:
    """Return a role to its fallback."""
    for configuration in RoleConfiguration.objects.visible_to(who).filter(session=session, role=name):
        audit.record(
            who,
            RoleActivity.REMOVED,
            configuration,
            person_id=session.owner_id,
            session=session.pk,
            role=name,
        )
        configuration.delete()


def declare_roles(who: Principal, agent: Agent, roles: Mapping[str, Changes]) -> None:
    """Replace the roles that the host has declared. An omitted field takes the built-in role's value."""
    others = DeclaredRole.objects.filter(agent=agent).exclude(role__in=roles)
    dropped, staying = others.filter(made_in_admin=False), others.filter(made_in_admin=True)
    check_limit("roles", len(roles) + staying.count(), "SAYSO_MAX_ROLES_PER_AGENT", "roles")
    declared = [
        DeclaredRole(
            tenant_id=who.tenant_id,
            agent=agent,
            role=check_name("roles", name),
            **_apply(builtin_role(name), changes, f"roles.{name}.")._asdict(),
        )
        for name, changes in roles.items()
    ]
    removed = sorted(dropped.values_list("role", flat=True))
    dropped.delete()
    DeclaredRole.objects.bulk_create(
        declared,
        update_conflicts=True,
        unique_fields=["agent", "role"],
        update_fields=[*Stored._fields, "made_in_admin"],
    )
    audit.record(who, RoleActivity.AGENT_ROLES_DECLARED, agent, roles=list(roles), removed=removed)


def declare_role(who: Principal, agent: Agent, name: str, changes: Changes, *, new: bool) -> DeclaredRole:
    """Add or change one of an agent's roles, and leave the others alone."""
    advisory_lock("agent", who.tenant_id, agent.namespace, agent.name)
    names = set(DeclaredRole.objects.filter(agent=agent).values_list("role", flat=True))
    if new and name in names:
        raise Invalid("role", "The agent declares this role already.")
    check_limit("role", len(names | {name}), "SAYSO_MAX_ROLES_PER_AGENT", "roles")
    declared, _ = DeclaredRole.objects.update_or_create(
        tenant_id=who.tenant_id,
        agent=agent,
        role=check_name("role", name),
        defaults=_apply(builtin_role(name), changes)._asdict()
        | ({} if name in names else {"made_in_admin": True}),
    )
    audit.record(who, RoleActivity.DECLARED, declared, agent=agent.pk, role=name)
    return declared


def remove_declared_role(who: Principal, declared: DeclaredRole) -> None:
    audit.record(who, RoleActivity.UNDECLARED, declared, agent=declared.agent_id, role=declared.role)
    declared.delete()


def set_prompt(who: Principal, name: str, text: str) -> tuple[PromptTemplate, bool]:
    template, created = PromptTemplate.objects.update_or_create(
        tenant_id=who.tenant_id, name=check_name("name", name), defaults={"text": text}
    )
    audit.record(who, RoleActivity.PROMPT_SET, template)
    return template, created


def remove_prompt(who: Principal, name: str) -> None:
    template = PromptTemplate.objects.visible_to(who).get_or_404(name=name)
    audit.record(who, RoleActivity.PROMPT_REMOVED, template, name=template.name)
    template.delete()
