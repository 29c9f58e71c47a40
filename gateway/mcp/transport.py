"""Carries one Django request through the SDK's Streamable HTTP transport, which is an ASGI application.

The transport is stateless, so its session manager can live and end with the request. That needs no
background thread to start after a fork, and any web process can answer any message.
"""

from collections.abc import Sequence
from typing import Any

import anyio
from asgiref.sync import async_to_sync
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import Message

from core.errors import Unavailable

DEADLINE_SECONDS = 10
_PASSED_HEADERS = ("accept", "content-type", "origin", "mcp-")


@async_to_sync
async def exchange(
    server: Server[Any], request: HttpRequest, body: bytes, origins: Sequence[str] = ()
) -> HttpResponse:
    """`origins` are those of the client, from which a request may come as well as from this site."""
    response = HttpResponse(content_type="text/plain")

    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        if not unread:
            await anyio.sleep_forever()  # the only other message is a disconnect, which WSGI does not report
        return unread.pop()

    async def send(message: Message) -> None:
        response.status_code = message.get("status", response.status_code)
        for name, value in message.get("headers", ()):
            response[name.decode("latin-1")] = value.decode("latin-1")
        response.write(message.get("body", b""))

    manager = StreamableHTTPSessionManager(
        server,
        stateless=True,
        json_response=True,
        max_request_body_size=settings.SAYSO_MAX_JSON_BYTES,
        # As for the REST API, a back end may use any name for this server: a rebound name has no token.
        security_settings=TransportSecuritySettings(
            validate_host=False, allowed_origins=[*settings.CSRF_TRUSTED_ORIGINS, *origins]
        ),
    )
    async with manager.run():
        # No method that the SDK answers with an endless stream may keep this thread.
        with anyio.move_on_after(DEADLINE_SECONDS) as exchanging:
            await manager.handle_request(_scope(request), receive, send)
    if exchanging.cancelled_caught:
        raise Unavailable("The request took too long. This server opens no event stream.")
    return response


def _scope(request: HttpRequest) -> dict[str, Any]:
    headers = [
        (name.lower().encode("latin-1"), value.encode("latin-1", "replace"))
        for name, value in request.headers.items()
        if name.lower().startswith(_PASSED_HEADERS)
    ]
    return {"type": "http", "method": "POST", "path": request.path, "query_string": b"", "headers": headers}
