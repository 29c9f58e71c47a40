"""The base of every API view. Authentication, validation and the tenant's transaction live here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, ClassVar

from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpResponse, HttpResponseBase
from pydantic_core import to_json
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request
from rest_framework.views import APIView

from core.api import bodies, idempotency, problems
from core.api.idempotency import Answer
from core.auth.authentication import authenticate
from core.database.tenancy import retry_races
from core.errors import Forbidden, NotFound, Problem
from core.monitoring import log_context
from core.principal import Actor, Principal
from core.schemas import Input, parse

__all__ = ["HOST", "HOST_OR_PERSONAL_KEY", "INSTALLATION", "Answer", "ApiOperation", "Endpoint", "operation"]

HOST = frozenset({Actor.HOST})
HOST_OR_PERSONAL_KEY = frozenset({Actor.HOST, Actor.PERSONAL_KEY})
INSTALLATION = frozenset({Actor.INSTALLATION})
_CREDENTIALS = {
    Actor.HOST: "a host key",
    Actor.AGENT: "a session or round token",
    Actor.INSTALLATION: "an installation key",
}


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Principal]:
        return None, authenticate(request.META.get("HTTP_AUTHORIZATION", ""))


@dataclass(frozen=True, kw_only=True)
class ApiOperation:
    """What one method of an endpoint takes and gives. It drives both validation and the OpenAPI schema."""

    name: str
    answers: Mapping[int, Any]
    callers: frozenset[Actor] = HOST
    body: type[Input] | None = None
    query: type[Input] | None = None
    form: type[Input] | None = None
    takes_bytes: bool = False
    # For a handler that streams or waits, and so calls `transact` itself.
    own_transactions: bool = False


class Endpoint(APIView):
    authentication_classes = [BearerAuthentication]
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    # Other routes that this endpoint serves, for the schema: path -> operation and description.
    variants: ClassVar[Mapping[str, tuple[ApiOperation, str]]] = {}

    who: Principal
    # What makes two requests the same one, for idempotency.
    content: object = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # There is one format, no versioning scheme and no DRF permission class to consult.
        assert isinstance(request.auth, Principal)
        self.who = request.auth
        log_context.current().tenant_id = self.who.tenant_id

    def replay(self, reference: dict[str, Any]) -> object:
        """Answer a repeated POST from the ids that the first one left."""
        raise NotImplementedError

    def transact(self, act: Callable[[], Any]) -> Any:
        """Run `act` in the tenant's transaction, and for a POST at most once per idempotency key."""
        key = self.request.META.get("HTTP_IDEMPOTENCY_KEY")
        if key is not None and self.request.method == "POST":
            path = self.request.path
            act = partial(
                idempotency.once, self.who, key, path=path, request=self.content, act=act, replay=self.replay
            )
        return retry_races(self.who.tenant_id, act)

    def handle_exception(self, exc: Exception) -> Any:
        if isinstance(exc, exceptions.MethodNotAllowed):
            exc = problems.MethodNotAllowed(f"Use one of {', '.join(self.allowed_methods)}.")
        elif isinstance(exc, ObjectDoesNotExist):
            try:  # the caller's tenant, agent or person may have been deleted since the request began
                authenticate(self.request.META.get("HTTP_AUTHORIZATION", ""))
            except Problem as refusal:
                exc = refusal
        return problems.respond(problems.as_problem(exc))


def operation(name: str, **options: Any) -> Callable[[Callable[..., Any]], Callable[..., HttpResponseBase]]:
    """Turn `handler(self, *, body, query, **path)` into a view method."""
    declared = ApiOperation(name=name, **options)

    def decorate(handler: Callable[..., Answer | HttpResponseBase]) -> Callable[..., HttpResponseBase]:
        @wraps(handler)
        def method(view: Endpoint, request: Request, **arguments: Any) -> HttpResponseBase:
            if view.who.kind not in declared.callers:
                wanted = next(name for kind, name in _CREDENTIALS.items() if kind in declared.callers)
                raise Forbidden(f"This route takes {wanted}.", code="wrong_credential")
            if "\0" in request.path:
                raise NotFound("No such name.")
            if declared.query:
                arguments["query"] = parse(declared.query, bodies.single_values(request.GET), from_text=True)
            if declared.body:
                view.content = bodies.read_json(request._request)
                arguments["body"] = parse(declared.body, view.content)
            act = partial(handler, view, **arguments)
            return _respond(act() if declared.own_transactions else view.transact(act))

        method.operation = declared  # type: ignore[attr-defined]
        return method

    return decorate


def _respond(answer: Answer | HttpResponseBase) -> HttpResponseBase:
    if isinstance(answer, HttpResponseBase):
        return answer
    content = b"" if answer.body is None else to_json(answer.body)
    return HttpResponse(content, status=answer.status, content_type="application/json")
