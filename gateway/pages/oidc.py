"""Single sign-on, with each tenant's own provider.

django-allauth speaks the protocol. It stores nothing and signs nobody in: a claim names the person.
"""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from core.actions import people
from core.auth import logins
from core.database.tenancy import in_tenant
from core.errors import Forbidden, Problem
from core.handlers import own_transactions
from core.models import Tenant
from core.models.tenants import CHANGEABLE_CLAIMS
from core.pages.way_back import WayBack
from core.principal import Principal, SignInMethod
from gateway.pages.oidc_client import TokenExchange
from gateway.pages.signing_in import arrive, wanted_path

logger = logging.getLogger(__name__)

Claims = dict[str, Any]
# Anyone can type these into a profile, so the provider has to say that it checked them.
_SELF_ASSERTED = ("email", "phone_number")


# A GET, because the CSP's form-action would stop the redirect to the provider after a POST.
@own_transactions
@require_GET
def start(request: HttpRequest, provider_id: str) -> HttpResponse:
    provider = Adapter(request).get_provider(request, provider_id)
    options = {"prompt": "login", "max_age": "0"} if "fresh" in request.GET else {}
    path = wanted_path(request)
    response = _talking_to_provider(
        request, lambda: provider.redirect(request, "login", path, auth_params=options)
    )
    return WayBack.of(_tenant(provider_id), path).keep_opener(response)


@own_transactions
@require_GET
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    view = OAuth2CallbackView.adapter_view(TokenExchange(request, provider_id))
    return _talking_to_provider(request, lambda: view(request))


def _talking_to_provider(request: HttpRequest, exchange: Callable[[], HttpResponse]) -> HttpResponse:
    try:
        return exchange()
    except Problem as problem:
        return _failure(request, problem.detail, problem.status)
    except (OSError, LookupError, TypeError, ValueError) as error:  # allauth trusts the shape of each answer
        logger.warning("An identity provider is down, or answered wrongly (%s).", type(error).__name__)
        return _failure(
            request, _("The identity provider did not answer as expected."), HTTPStatus.BAD_GATEWAY
        )


def _failure(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    return render(request, "signing_in/oidc_failed.html", {"reason": reason}, status=status)


class Adapter(DefaultSocialAccountAdapter):
    def get_app(self, request: HttpRequest, provider: str, client_id: str | None = None) -> SocialApp:
        tenant = _tenant(provider)
        return SocialApp(
            provider="openid_connect",
            provider_id=tenant.name,
            client_id=tenant.oidc_client_id,
            secret=tenant.oidc_client_secret,
            settings={
                "server_url": tenant.oidc_issuer.rstrip("/"),
                "openid_configuration_overrides": {"issuer": tenant.oidc_issuer},
                "oauth_pkce_enabled": True,
            },
        )

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        tenant, answer = _tenant(sociallogin.account.provider), sociallogin.account.extra_data
        user = _user_id(tenant.oidc_user_claim, answer["id_token"], answer["userinfo"])
        with in_tenant(tenant.pk):
            person = people.ensure_person(Principal.system(tenant.pk), user)
        if not person.account.is_active:
            raise Forbidden(_("This login has been turned off."))
        logins.start_login(request, person.account, SignInMethod.OIDC, person, _proved_at(answer["id_token"]))
        raise ImmediateHttpResponse(arrive(tenant, sociallogin.state["next"]))

    def on_authentication_error(self, request: HttpRequest, *_arguments: Any, **details: Any) -> NoReturn:
        logger.warning("Single sign-on failed (%s).", type(details["exception"]).__name__)
        raise Forbidden(_("The identity provider did not sign you in, or the attempt took too long."))


def _tenant(name: str) -> Tenant:
    tenant = Tenant.objects.filter(name=name).first()
    if tenant is None or not tenant.has_oidc:
        raise Http404
    return tenant


def _user_id(claim: str, id_token: Claims, userinfo: Claims) -> str:
    if id_token["sub"] != userinfo["sub"]:
        raise ValueError("The two answers are about different people.")
    claims = id_token if claim in id_token else userinfo
    if claim in _SELF_ASSERTED and not _is_verified(claim, claims.get(claim), id_token, userinfo):
        raise Forbidden(_("The identity provider has not verified your %s.") % claim)
    user = None if claim in CHANGEABLE_CLAIMS else claims.get(claim)
    if type(user) not in (str, int) or not 0 < len(str(user)) <= 255 or "\0" in str(user):
        raise Forbidden(_("The identity provider sent no usable “%s” claim. Tell an administrator.") % claim)
    return str(user)


def _is_verified(claim: str, value: object, *answers: Claims) -> bool:
    """Okta says so only in userinfo, Entra in `xms_edov`, and some providers in a string."""
    flags = [f"{claim}_verified", *(["xms_edov"] if claim == "email" else [])]
    said = [
        one[flag] for one in answers if one.get(claim) == value for flag in flags if one.get(flag) is not None
    ]
    return bool(said) and all(verdict in (True, "true", "1") for verdict in said)


def _proved_at(id_token: Claims) -> datetime:
    """A provider may answer from a session of its own, and then the sign-in is only as fresh as that."""
    moment = id_token.get("auth_time")
    if not isinstance(moment, int | float):
        return logins.UNKNOWN_MOMENT
    return datetime.fromtimestamp(min(moment, timezone.now().timestamp()), UTC)
