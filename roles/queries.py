"""The role in effect: the session's row, else the agent's declared role, else the built-in one."""

from typing import Any, Literal
from uuid import UUID

from django.db.models import QuerySet, Value
from typing_extensions import TypedDict

from core.database import prepared
from core.principal import Principal
from roles import name_lists
from roles.builtin import BUILTIN_PROMPTS, Stored, builtin_role
from roles.models import DeclaredRole, PromptTemplate, RoleConfiguration

RoleSource = Literal["session", "agent", "builtin"]
ALL_OF_OURS = "sayso.*"


class Role(TypedDict):
    """For `skills` and `tools`, null means no filter and [] means nothing."""

    name: str
    skills: list[str] | None
    tools: list[str] | None
    prompt: str
    source: RoleSource


@prepared.rows(lambda source, *stored: (source, Stored(*stored)))
def _stored(who: Principal, session_id: UUID, agent_id: UUID, name: str) -> QuerySet[Any, Any]:
    of_session = RoleConfiguration.objects.filter(tenant_id=who.tenant_id, session_id=session_id, role=name)
    of_agent = DeclaredRole.objects.filter(tenant_id=who.tenant_id, agent_id=agent_id, role=name)
    return of_session.values_list(Value("session"), *Stored._fields).union(
        of_agent.values_list(Value("agent"), *Stored._fields), all=True
    )


def look_up(who: Principal, session_id: UUID, agent_id: UUID, name: str) -> tuple[RoleSource, Stored]:
    """The caller has checked that `who` may see the session."""
    found: dict[RoleSource, Stored] = {
        "builtin": builtin_role(name),
        **dict(_stored(who, session_id, agent_id, name)),
    }
    source: RoleSource = "session" if "session" in found else "agent" if "agent" in found else "builtin"
    return source, found[source]


def role_in_effect(who: Principal, session_id: UUID, agent_id: UUID, name: str) -> Role:
    return describe(name, *look_up(who, session_id, agent_id, name))


def role_of(agent: Principal) -> Role:
    return role_in_effect(agent, agent.session, agent.agent, agent.role)


def describe(name: str, source: RoleSource, stored: Stored | RoleConfiguration) -> Role:
    return {
        "name": name,
        "skills": name_lists.decode(stored.skills),
        "tools": name_lists.decode(stored.tools),
        "prompt": stored.prompt or name,
        "source": source,
    }


def allows(role: Role, tool_name: str) -> bool:
    """Whether a role may call one of Sayso's tools, given by its dotted name."""
    listed = role["tools"]
    return listed is None or any(
        name in listed for name in (ALL_OF_OURS, tool_name, tool_name.replace(".", "_"))
    )


@prepared.rows(str)
def _templates(who: Principal, name: str) -> QuerySet[Any, Any]:
    return PromptTemplate.objects.visible_to(who).filter(name=name).values_list("text")


def prompt_text(who: Principal, name: str) -> str | None:
    """The tenant's template, else the built-in one of that name. Never another role's."""
    return next(iter(_templates(who, name)), BUILTIN_PROMPTS.get(name))
