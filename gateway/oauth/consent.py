"""The page on which a person connects a hosted client.

Anyone can register a client, so nothing here redirects to one before the person has pressed a button.
"""

from http import HTTPStatus
from typing import Any, cast
from urllib.parse import urlencode, urlsplit

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods
from oauth2_provider.exceptions import OAuthToolkitError
from oauth2_provider.oauth2_backends import get_oauthlib_core

from core.auth import credentials
from core.auth.logins import PageRequest
from core.database.tenancy import in_tenant
from core.errors import Invalid, NotFound
from core.handlers import CONTENT_SECURITY_POLICY, own_transactions
from core.models import Agent, Tenant
from core.pages import visitors
from core.pages.fields import opt_in_fields
from core.pages.views import posted
from core.pages.way_back import WayBack
from core.principal import Principal
from core.schemas import check_storable
from gateway.oauth import resources, tokens
from gateway.pages import abilities
from roles.builtin import DEFAULT_ROLE
from roles.forms import RoleField
from roles.models import DeclaredRole

# Browsers hold the redirect after a form to `form-action` too, and a client's callback may redirect again.
_POLICY = CONTENT_SECURITY_POLICY.replace("form-action 'self'", "form-action *")


class RoleForm(forms.Form):
    def __init__(self, data: Any, who: Principal, agent: Agent) -> None:
        super().__init__(data)
        self.fields["role"] = RoleField(DeclaredRole.objects.visible_to(who).filter(agent=agent))
        # The page draws the choice itself, with what each role can do.
        self.fields["role"].widget, self.initial["role"] = forms.HiddenInput(), DEFAULT_ROLE
        self.fields.update(opt_in_fields([agent]))


@own_transactions  # a client's metadata may have to be fetched
@require_http_methods(["GET", "HEAD", "POST"])
def consent(request: HttpRequest) -> HttpResponse:
    return WayBack(is_consent=True).keep_opener(_find_agent(request))


def _find_agent(request: HttpRequest) -> HttpResponse:
    """The client should name the agent as its `resource`. If it does not, it is one of the person's own."""
    try:
        check_storable(request.GET.dict(), ())
        named = resources.at_url(request.GET["resource"]) if request.GET.get("resource") else None
    except (Invalid, NotFound):
        return _refuse(request, "invalid_target")
    if named:
        return _check_request(request, named)
    if (person := vars(request)["person"]) is None:
        return visitors.send_to_sign_in(request, request.get_full_path())
    match resources.hosted_in(person.tenant):
        case []:
            return _refuse(request, "invalid_target")
        case [only]:
            return _check_request(request, only)
        case hosted:
            return render(request, "gateway/connect_which.html", {"hosted": hosted})


def _check_request(request: HttpRequest, resource: resources.Resource) -> HttpResponse:
    who: Principal | None = vars(request)["who"]
    if who is None and request.method != "POST":
        return HttpResponseRedirect(_sign_in_url(request, resource.tenant))
    if who is None or who.tenant_id != resource.tenant.pk:
        context = {"wanted": resource.tenant, "sign_in_url": _sign_in_url(request, resource.tenant)}
        return render(request, "gateway/connect_elsewhere.html", context, status=HTTPStatus.FORBIDDEN)
    try:
        asked = get_oauthlib_core().validate_authorization_request(request)[1]
    except OAuthToolkitError as refusal:
        return _refuse(request, refusal.oauthlib_error.description or refusal.oauthlib_error.error)
    except ValueError:
        return _refuse(request, "invalid_request")
    if asked.get("code_challenge_method") != "S256" or len(asked["code_challenge"]) > 128:
        return _refuse(request, "code_challenge_method=S256")
    if not request.GET.get("redirect_uri"):
        # A client can change its registered address while the page is open, so the form names the one shown.
        query = request.GET.copy()
        query["redirect_uri"] = asked["redirect_uri"]
        return HttpResponseRedirect(f"{request.path}?{query.urlencode()}")
    with in_tenant(who.tenant_id):
        return _decide(cast("PageRequest", request), resource, asked)


def _decide(request: PageRequest, resource: resources.Resource, asked: dict[str, Any]) -> HttpResponse:
    client, destination = asked["request"].client, urlsplit(asked["redirect_uri"])
    form = RoleForm(posted(request), request.who, resource.agent)
    decision = request.POST.get("decision")
    if decision == "decline":
        answer = {"error": "access_denied", "state": asked["state"], "iss": settings.SAYSO_PUBLIC_URL}
        query = urlencode({name: value for name, value in answer.items() if value is not None})
        joined = "&".join(filter(None, [destination.query, query]))
        return HttpResponseRedirect(destination._replace(query=joined).geturl())
    if decision == "confirm" and form.is_valid():
        role = form.cleaned_data["role"]
        key = credentials.connect(
            request.who,
            resource.agent,
            role,
            client_id=client.client_id,
            name=client.name,
            host=destination.netloc,
            features=form.cleaned_data.get("features", ()),
        )
        granted = {**asked, "resource": [resource.url], "claims": {tokens.CLAIM: str(key.pk)}}
        url, *_rest = get_oauthlib_core().create_authorization_response(
            request, [resources.SCOPE], granted, allow=True
        )
        return HttpResponseRedirect(url)
    context = {
        "form": form,
        "agent": resource.agent,
        "roles": abilities.by_role(request.who, resource.agent),
        "name": client.name or _("Unnamed application"),
        "destination": destination.netloc,
        "is_local": destination.scheme == "http",
    }
    response = render(request, "gateway/connect.html", context)
    response["Content-Security-Policy"] = _POLICY
    return response


def _sign_in_url(request: HttpRequest, tenant: Tenant) -> str:
    path = request.get_full_path()
    return visitors.host_login_url(tenant, path) or reverse(
        "login", query={"next": path, "tenant": tenant.name}
    )


def _refuse(request: HttpRequest, cause: str) -> HttpResponse:
    return render(request, "gateway/connect_refused.html", {"cause": cause}, status=HTTPStatus.BAD_REQUEST)
