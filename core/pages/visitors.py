"""Where a signed-out visitor goes to sign in, which depends on the tenant that they most likely belong to."""

import re
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from core.ids import TAG_DIGITS
from core.models import Tenant
from core.origins import origins_admitting
from core.pages.way_back import WayBack

TENANT_COOKIE = "sayso_tenant"
_A_YEAR = 365 * 86_400
_CONFIRMATION = re.compile(r"/confirm/(?:\?(?:.*&)?session=)?([0-9a-f-]{36})")


def tenant_for(request: HttpRequest, wanted_path: str) -> Tenant | None:
    """A guess that chooses which ways of signing in to offer. It grants nothing."""
    # Row-level security hides the confirmation itself, but its id ends as its tenant's does.
    confirmation = _CONFIRMATION.match(wanted_path)
    if confirmation and (tagged := Tenant.objects.filter(pk__endswith=confirmation[1][-TAG_DIGITS:]).first()):
        return tagged
    for name in (request.GET.get("tenant"), request.COOKIES.get(TENANT_COOKIE)):
        if name and name.isprintable() and (named := Tenant.objects.filter(name=name).first()):
            return named
    asked = WayBack.asked_in(wanted_path)
    if origins := origins_admitting(asked.opener or asked.return_to):
        registering = list(Tenant.objects.filter(app_origins__overlap=list(origins))[:2])
        if len(registering) == 1:
            return registering[0]
    tenants = list(Tenant.objects.all()[:2])
    return tenants[0] if len(tenants) == 1 else None


def remember_tenant(response: HttpResponse, tenant: Tenant) -> None:
    response.set_cookie(
        TENANT_COOKIE,
        tenant.name,
        _A_YEAR,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def host_login_url(tenant: Tenant | None, wanted_path: str) -> str | None:
    """The host's page that comes back with a sign-in link for `wanted_path`."""
    if tenant is None or not (tenant.login_url and tenant.sign_in_links):
        return None
    url = urlsplit(tenant.login_url)
    return url._replace(query="&".join(filter(None, [url.query, urlencode({"next": wanted_path})]))).geturl()


def send_to_sign_in(request: HttpRequest, wanted_path: str) -> HttpResponse:
    tenant = tenant_for(request, wanted_path)
    # After a POST the CSP's form-action stops a redirect that leaves the site, so the login page links there.
    host = request.method != "POST" and host_login_url(tenant, wanted_path)
    query = {"next": wanted_path, "tenant": request.GET.get("tenant")}
    login = reverse("login", query={key: value for key, value in query.items() if value})
    return WayBack.of(tenant, wanted_path).keep_opener(HttpResponseRedirect(host or login))
