"""The role in effect: the session's row, else the agent's declared role, else the built-in one."""

from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.db.models import QuerySet, Subquery, Value
from typing_extensions import TypedDict

from core.database import prepared
from core.models import Session
from core.models.grants import any_of
from core.principal import Principal
from roles import name_lists
from roles.builtin import Stored, builtin_role
from roles.models import DeclaredRole, RoleConfiguration

RoleSource = Literal["session", "agent", "builtin"]
ALL_OF_OURS = "sayso.*"


class Role(TypedDict):
    """For `skills` and `tools`, null means no filter and [] means nothing."""

    name: str
    skills: list[str] | None
    tools: list[str] | None
    prompt: str
    source: RoleSource


class _Found(NamedTuple):
    source: RoleSource
    skills: str
    tools: str
    prompt: str


def _rows(who: Principal, session_id: UUID, agent_id: UUID, name: str) -> dict[RoleSource, QuerySet[Any]]:
    return {
        "session": RoleConfiguration.objects.filter(
            tenant_id=who.tenant_id, session_id=session_id, role=name
        ),
        "agent": DeclaredRole.objects.filter(tenant_id=who.tenant_id, agent_id=agent_id, role=name),
    }


@prepared.rows(_Found)
def _stored(who: Principal, session_id: UUID, agent_id: UUID, name: str) -> QuerySet[Any, Any]:
    sources = _rows(who, session_id, agent_id, name).items()
    return any_of(*(rows.values_list(Value(source), *Stored._fields) for source, rows in sources))


def _prevailing(name: str, rows: list[_Found]) -> tuple[RoleSource, Stored]:
    found: dict[RoleSource, Stored] = {row.source: Stored(*row[1:]) for row in rows}
    source: RoleSource = "session" if "session" in found else "agent" if "agent" in found else "builtin"
    return source, found.get(source) or builtin_role(name)


def look_up(who: Principal, session_id: UUID, agent_id: UUID, name: str) -> tuple[RoleSource, Stored]:
    """The caller has checked that `who` may see the session."""
    return _prevailing(name, _stored(who, session_id, agent_id, name))


def role_in_effect(who: Principal, session_id: UUID, agent_id: UUID, name: str) -> Role:
    return describe(name, *look_up(who, session_id, agent_id, name))


def role_of(agent: Principal) -> Role:
    return role_in_effect(agent, agent.required_session_id, agent.required_agent_id, agent.role)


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


@prepared.rows(_Found)
def stored_for_session(who: Principal, session_id: UUID, name: str | None) -> QuerySet[Any, Any]:
    """The rows that decide a role, by default the session's own, for one who knows only the session's id."""
    session = Session.objects.visible_to(who).filter(pk=session_id)
    agent_id, own_role = (Subquery(session.values(column)[:1]) for column in ("agent_id", "role"))
    return _stored.function(who, session_id, agent_id, own_role if name is None else name)  # type: ignore[arg-type]


def role_from(name: str, rows: list[_Found]) -> Role:
    return describe(name, *_prevailing(name, rows))
