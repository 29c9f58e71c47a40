"""The MCP server of one agent, for one request."""

from importlib.metadata import version
from typing import Any

from asgiref.sync import sync_to_async
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from pydantic_core import to_jsonable_python

from core.api import problems
from core.database.tenancy import retry_races
from core.principal import Principal
from gateway import tools
from gateway.mcp import shapes

VERSION = version("sayso")


def server_for(agent: Principal) -> Server[Any]:
    async def list_tools(_: ServerRequestContext, __: object) -> types.ListToolsResult:
        return await _list_tools(agent)

    async def call_tool(_: ServerRequestContext, asked: types.CallToolRequestParams) -> types.CallToolResult:
        return await _call_tool(agent, asked.name, asked.arguments or {})

    return Server(
        "sayso",
        version=VERSION,
        instructions=shapes.INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # No argument travels in a header, and without this the SDK would list the tools before every call.
        get_tool_input_schema=lambda _: None,
    )


# `sync_to_async` goes back to the request's own thread, which returns its connection when the request ends.
@sync_to_async
def _list_tools(agent: Principal) -> types.ListToolsResult:
    try:
        allowed = retry_races(agent.tenant_id, lambda: tools.list_tools(agent))
    except Exception as error:
        raise MCPError(types.INTERNAL_ERROR, problems.as_problem(error).detail) from None
    return shapes.tool_list(tool.listing for tool in allowed)


@sync_to_async
def _call_tool(agent: Principal, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
    try:
        tool = tools.find_tool(name)
        with tools.recording_refusal(agent, tool):
            result = retry_races(agent.tenant_id, lambda: tools.call(agent, tool, arguments))
    except Exception as error:
        return shapes.refusal(to_jsonable_python(problems.document(problems.as_problem(error))))
    return shapes.result(to_jsonable_python(result))
