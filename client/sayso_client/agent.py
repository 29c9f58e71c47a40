import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from sayso_client._drivers import Awaiting, Blocking, listing, operation
from sayso_client._steps import Connection, Pages, Steps, path_of
from sayso_client.answers import ListedTool
from sayso_client.errors import Problem, Unauthenticated


class _AgentOperations(Connection):
    _prefix, _variable = "sayso_st_", "SAYSO_TOKEN"

    @listing
    def list_tools(self) -> Pages[ListedTool]:
        return Pages("/tools", {})

    @operation
    def call(self, tool: str, /, **arguments: Any) -> Steps[dict[str, Any]]:
        """Call a tool from your own code. A refusal raises."""
        return self._json("POST", path_of("tools", tool), arguments)

    @operation
    def dispatch(self, tool: str, arguments: str | Mapping[str, Any] | None = None) -> Steps[str]:
        """Run a model's tool call, and give the JSON text to send back to it.

        A refusal becomes text that tells the model what to do. A lapsed token or an outage raises, since
        only the host can mend those.
        """
        try:
            path = path_of("tools", tool)
        except ValueError:
            return _as_text({"code": "unknown_tool", "detail": "There is no such tool."})
        try:
            body = (
                json.loads(arguments.strip() or "{}") if isinstance(arguments, str) else dict(arguments or {})
            )
        except (ValueError, RecursionError):
            return _as_text(
                {"code": "malformed", "detail": "The arguments are not JSON. Send one JSON object."}
            )
        try:
            return _as_text((yield from self._json("POST", path, body)))
        except Problem as refusal:
            if isinstance(refusal, Unauthenticated) or refusal.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                raise
            return _as_text({"code": refusal.code, "detail": refusal.detail})


def _as_text(result: Mapping[str, Any]) -> str:
    return json.dumps(result, ensure_ascii=False)


class Agent(_AgentOperations, Blocking):
    """Holds a session or round token (by default SAYSO_TOKEN), and so can only call its role's tools."""


class AsyncAgent(_AgentOperations, Awaiting):
    """`Agent`, awaited."""
