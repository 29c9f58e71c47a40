"""Tool dispatch, for REST and MCP alike. The role is read afresh for every call."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from core import domains
from core.actions import confirmations
from core.database import statements
from core.database.tenancy import in_tenant, retry_races
from core.errors import Conflict, Forbidden, NotFound, Problem
from core.models.records import Activity
from core.principal import Principal
from core.records import audit
from core.records.activity import CoreActivity
from core.schemas import parse
from core.tools import Tool
from gateway.rounds import records
from roles import queries as roles

TOOLS = [tool for domain in domains.installed() for tool in domain.tools]
_BY_NAME = {name: tool for tool in TOOLS for name in (tool.name, tool.model_name)}


def allowed_by(role: roles.Role, agent: Principal) -> list[Tool[Any, Any]]:
    return [
        tool
        for tool in TOOLS
        if roles.allows(role, tool.name)
        and _has_feature(agent, tool)
        and (tool.in_ephemeral_sessions or not agent.ephemeral)
    ]


def worth_offering(role: roles.Role, agent: Principal, idle: Collection[str]) -> list[Tool[Any, Any]]:
    """A round's tools. Needless ones distract, so `idle` kinds come only if a role names them."""
    left_out = idle if role["tools"] is None or roles.ALL_OF_OURS in role["tools"] else ()
    return [tool for tool in allowed_by(role, agent) if tool.name.partition(".")[0] not in left_out]


def _has_feature(agent: Principal, tool: Tool[Any, Any]) -> bool:
    return not tool.feature or tool.feature in agent.features


def list_tools(agent: Principal) -> list[Tool[Any, Any]]:
    return allowed_by(roles.role_of(agent), agent)


def find_tool(name: str) -> Tool[Any, Any]:
    if name not in _BY_NAME:
        raise NotFound("There is no such tool. List the tools to see what you may call.", code="unknown_tool")
    return _BY_NAME[name]


def call_by_name(agent: Principal, name: str, given: object) -> Mapping[str, Any]:
    """The whole call, in a transaction of its own."""
    tool = find_tool(name)
    with recording_refusal(agent, tool):
        return retry_races(agent.tenant_id, lambda: call(agent, tool, given))


def call(agent: Principal, tool: Tool[Any, Any], given: object) -> Mapping[str, Any]:
    """Call a tool, inside the tenant's transaction and, around that, `recording_refusal`."""
    agent = admit(agent, tool)
    arguments = parse(tool.arguments, given)
    if tool.needs_round and agent.round_id is None:
        raise Conflict("This tool needs an open round. Wait for the host to open one.", code="round_closed")
    result: Mapping[str, Any] = tool.handler(agent, arguments)
    _record(agent, CoreActivity.TOOL_CALLED, tool)
    return within_role(agent, tool, result)


def within_role(agent: Principal, tool: Tool[Any, Any], result: Mapping[str, Any]) -> Mapping[str, Any]:
    """A result without what the agent's role may not read."""
    if not tool.reveals:
        return result
    role = roles.role_of(agent)
    return {
        **result,
        **{field: [] for field, needed in tool.reveals.items() if not roles.allows(role, needed)},
    }


def admit(agent: Principal, tool: Tool[Any, Any]) -> Principal:
    """Check that the agent may use a tool now, and place it in its open round, if it has one."""
    if not roles.allows(roles.role_of(agent), tool.name):
        raise Forbidden("Your role does not include this tool. Carry on without it.", code="tool_not_allowed")
    if not _has_feature(agent, tool):
        raise Forbidden(
            f"This agent has {tool.feature} turned off. Carry on without it.", code="tool_not_allowed"
        )
    if agent.ephemeral and not tool.in_ephemeral_sessions:
        raise confirmations.ephemeral_session()
    open_round_id = records.current_round_id(agent)
    # What a round's token proposes after the round has closed still came from that round's reading.
    return replace(agent, round_id=open_round_id if tool.needs_round else open_round_id or agent.round_id)


@contextmanager
def recording_refusal(agent: Principal, tool: Tool[Any, Any]) -> Iterator[None]:
    """Put this around the call's transaction, so that the record outlives the rollback."""
    try:
        yield
    except Problem as refusal:
        with in_tenant(agent.tenant_id):
            agent = replace(agent, round_id=agent.round_id or records.current_round_id(agent))
            _record(agent, CoreActivity.TOOL_REFUSED, tool, code=refusal.code)
        raise


def _record(agent: Principal, action: Activity, tool: Tool[Any, Any], **details: str) -> None:
    statements.insert(
        audit.entry(agent, action, "tool", tool.name, person_id=agent.required_person_id, **details)
    )
