"""A conversation's tools, served over standard input and output."""

from importlib.metadata import version
from typing import Any

import anyio
from anyio.to_thread import run_sync
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from gateway.mcp import confirming, shapes
from gateway.mcp.conversation import INSTRUCTIONS, Refused
from sayso.bridge.conversation import Conversation


def serve(conversation: Conversation) -> None:
    """Returns when the client closes its end."""
    anyio.run(_serve, _server_for(conversation))


async def _serve(server: Server[Any]) -> None:
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _server_for(conversation: Conversation) -> Server[Any]:
    async def list_tools(_: ServerRequestContext, __: object) -> types.ListToolsResult:
        try:
            return shapes.tool_list(await run_sync(conversation.list_tools))
        except Refused as refusal:
            raise MCPError(types.INTERNAL_ERROR, str(refusal)) from None

    async def call_tool(asked: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            return shapes.result(await run_sync(conversation.call, asked.name, asked.arguments or {}))
        except Refused as refusal:
            return shapes.refusal(refusal.problem)

    return Server(
        "sayso",
        version=version("sayso"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=confirming.offering_the_form(call_tool),
    )
