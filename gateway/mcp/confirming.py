"""Has a client offer a tool's confirm form to the person, by URL elicitation. It must not need Django.

The client's answer only says whether the person opened the link. The form alone decides.
"""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from uuid import uuid4

from mcp import MCPError, types
from mcp.server import ServerRequestContext

from gateway.mcp import shapes

MESSAGE = "The assistant has made a proposal. Nothing changes unless you confirm it on this page."
# From this version on, a server asks in its answer, and the client then repeats the call.
_ASKS_IN_THE_ANSWER = "2026-07-28"

Answer = types.CallToolResult | types.InputRequiredResult
Call = Callable[[types.CallToolRequestParams], Awaitable[types.CallToolResult]]


def offering_the_form(
    call: Call,
) -> Callable[[ServerRequestContext, types.CallToolRequestParams], Awaitable[Answer]]:
    async def call_tool(context: ServerRequestContext, asked: types.CallToolRequestParams) -> Answer:
        if asked.request_state is not None:
            return _first_result(asked.request_state)
        result = await call(asked)
        url = (result.structured_content or {}).get("confirm_url")
        if not url or asked.name.endswith("status") or not _opens_links(context):
            return result
        if context.protocol_version >= _ASKS_IN_THE_ANSWER:
            request = types.ElicitRequest(params=types.ElicitRequestURLParams(message=MESSAGE, url=url))
            state = json.dumps(result.structured_content)
            return types.InputRequiredResult(input_requests={"confirm": request}, request_state=state)
        if context.session.can_send_request:
            with suppress(MCPError):  # the result holds the link too
                await context.session.elicit_url(MESSAGE, url, str(uuid4()), context.request_id)
        return result

    return call_tool


def _opens_links(context: ServerRequestContext) -> bool:
    offered = context.session.client_capabilities
    return bool(offered and offered.elicitation and offered.elicitation.url is not None)


def _first_result(state: str) -> types.CallToolResult:
    """The tool has run already. Its result goes back only to the client that held it, so it needs no seal."""
    try:
        return shapes.result({**json.loads(state)})
    except (ValueError, TypeError, RecursionError):
        raise MCPError(types.INVALID_PARAMS, "Send requestState back as it came.") from None
