"""The SDK takes a second to import, which workers, commands and hosts without MCP need not pay."""

from django.http import HttpRequest, HttpResponse

from core.api import bodies, problems
from core.auth.authentication import authenticate
from core.errors import Forbidden, Unauthenticated
from core.principal import Actor
from gateway.oauth import resources, tokens


def mcp(request: HttpRequest) -> HttpResponse:
    """For a session or round token."""
    if request.method != "POST":
        return _post_only()
    try:
        agent = authenticate(request.headers.get("Authorization", ""))
        if agent.kind is not Actor.AGENT:
            raise Forbidden("This route takes a session or round token.", code="wrong_credential")

        from gateway.mcp import server, transport

        return transport.exchange(server.server_for(agent), request, bodies.read_bytes(request))
    except Exception as error:
        return problems.respond(problems.as_problem(error))


def hosted_mcp(request: HttpRequest, **_: str) -> HttpResponse:
    """For an OAuth token. Without one, any method learns where to get one."""
    try:
        resource = resources.at_path(request.path_info)
        try:
            connection = tokens.authenticate(request.headers.get("Authorization", ""), resource)
        except Unauthenticated as refusal:
            return _challenge(request, refusal, resource)
        if request.method != "POST":
            return _post_only()

        from gateway.mcp import server, transport

        origins = tokens.origins_of(connection) if "Origin" in request.headers else []
        hosted = server.hosted_server_for(connection)
        return transport.exchange(hosted, request, bodies.read_bytes(request), origins)
    except Exception as error:
        return problems.respond(problems.as_problem(error))


def _challenge(request: HttpRequest, refusal: Unauthenticated, resource: resources.Resource) -> HttpResponse:
    response = problems.respond(refusal)
    error = 'error="invalid_token", ' if "Authorization" in request.headers else ""
    response["WWW-Authenticate"] = (
        f'Bearer {error}resource_metadata="{resource.metadata_url}", scope="{resources.SCOPE}"'
    )
    return response


def _post_only() -> HttpResponse:
    response = problems.respond(problems.MethodNotAllowed("Use POST. This server opens no event stream."))
    response["Allow"] = "POST"
    return response
