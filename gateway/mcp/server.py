"""The MCP server of one credential, for one request."""

from collections.abc import Callable, Iterable, Mapping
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
from gateway.mcp import confirming, conversation, shapes
from gateway.mcp.hosted import HostedConversation

VERSION = version("sayso")


def server_for(agent: Principal) -> Server[Any]:
    """For a token, whose host opens the rounds."""
    return _server(
        shapes.INSTRUCTIONS,
        lambda: [tool.listing for tool in retry_races(agent.tenant_id, lambda: tools.list_tools(agent))],
        lambda name, arguments: tools.call_by_name(agent, name, arguments),
    )


def hosted_server_for(connection: Principal) -> Server[Any]:
    hosted = HostedConversation(connection)
    return _server(conversation.INSTRUCTIONS, hosted.list_tools, hosted.call)


def _server(
    instructions: str,
    listed: Callable[[], Iterable[Mapping[str, Any]]],
    call: Callable[[str, dict[str, Any]], Mapping[str, Any]],
) -> Server[Any]:
    # `sync_to_async` goes back to the request's own thread, which returns its connection when it ends.
    @sync_to_async
    def list_tools(_: ServerRequestContext, __: object) -> types.ListToolsResult:
        try:
            return shapes.tool_list(listed())
        except Exception as error:
            raise MCPError(types.INTERNAL_ERROR, problems.as_problem(error).detail) from None

    @sync_to_async
    def call_tool(asked: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = call(asked.name, asked.arguments or {})
        except conversation.Refused as refusal:
            return shapes.refusal(refusal.problem)
        except Exception as error:
            return shapes.refusal(to_jsonable_python(problems.document(problems.as_problem(error))))
        return shapes.result(to_jsonable_python(result))

    return Server(
        "sayso",
        version=VERSION,
        instructions=instructions,
        on_list_tools=list_tools,
        on_call_tool=confirming.offering_the_form(call_tool),
        # No argument travels in a header, and without this the SDK would list the tools before every call.
        get_tool_input_schema=lambda _: None,
    )
