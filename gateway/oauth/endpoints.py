"""The toolkit's endpoints. They see no cookie, and refuse as OAuth does rather than by problem document."""

import json
from collections.abc import Callable
from functools import wraps
from io import BytesIO
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.core.handlers.wsgi import WSGIRequest
from django.db import transaction
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from oauth2_provider.views import base, metadata
from oauth2_provider.views import dynamic_client_registration as registration

from core.api import problems
from core.errors import Malformed
from core.handlers import View
from core.schemas import check_storable, parse
from gateway.oauth import clients, resources

Check = Callable[[HttpRequest], None]


def _guarded(view: View, check: Check = lambda request: None, invalid: str = "invalid_request") -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        request.user = AnonymousUser()
        try:
            check(request)
            return view(request, **arguments)
        except Exception as error:
            problem = problems.as_problem(error)
        is_passing = problem.status in problems.WORTH_RETRYING
        code = (
            "temporarily_unavailable" if is_passing else "server_error" if problem.status >= 500 else invalid
        )
        response = JsonResponse(
            {"error": code, "error_description": problem.detail},
            status=400 if problem.status == 422 else problem.status,
        )
        if is_passing:
            response["Retry-After"] = problem.members.get("retry_after", 1)
        return response

    return guarded


def _check_form(request: HttpRequest) -> None:
    check_storable(request.POST.dict(), ())
    if request.GET:
        raise Malformed("Send the parameters as a form, and none in the address.")
    if "device_code" in request.POST.get("grant_type", ""):  # the toolkit handles it before its server does
        raise Malformed("Only authorization_code and refresh_token are offered.")


def _with_checked_metadata(view: View) -> View:
    """The toolkit reads a registration from the request's body, so it gets a request with what we accept."""

    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.method not in ("POST", "PUT"):
            return view(request, **arguments)
        clients.count_registration()
        try:
            accepted = clients.without_private_schemes(json.loads(request.body))
            parse(clients.Metadata, accepted)
        except (ValueError, RecursionError):
            raise Malformed("The body is not JSON.") from None
        body = json.dumps(accepted).encode()
        again = WSGIRequest(request.META | {"wsgi.input": BytesIO(body), "CONTENT_LENGTH": len(body)})
        again.user, again.resolver_match = request.user, request.resolver_match
        return view(again, **arguments)

    return checked


class _ResourceMetadata(metadata.OAuthProtectedResourceMetadataView):
    def get_resource(self, request: HttpRequest) -> str:
        return resources.at_path("/mcp/{tenant}/{namespace}/{name}".format(**self.kwargs)).url

    def get_authorization_servers(self, request: HttpRequest) -> list[str]:
        return [settings.SAYSO_PUBLIC_URL]


token = _guarded(transaction.atomic(base.TokenView.as_view()), _check_form)
revoke = _guarded(base.RevokeTokenView.as_view(), _check_form)
register = _guarded(
    _with_checked_metadata(registration.DynamicClientRegistrationView.as_view()),
    invalid="invalid_client_metadata",
)
manage_registration = _guarded(
    _with_checked_metadata(registration.DynamicClientRegistrationManagementView.as_view()),
    invalid="invalid_client_metadata",
)
server_metadata = _guarded(metadata.OAuthServerMetadataView.as_view())
resource_metadata = _guarded(_ResourceMetadata.as_view())
