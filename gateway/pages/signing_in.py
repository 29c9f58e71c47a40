"""Signing in by link and by password, and signing out."""

from http import HTTPStatus

from axes.utils import reset as forget_failures
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from core.auth import credentials, deciding, logins
from core.handlers import changes_login, own_transactions
from core.models import SignInLink, Tenant
from core.pages import language, visitors, way_back
from core.pages.views import posted
from core.pages.way_back import WayBack, is_consent
from core.principal import SignInMethod
from gateway.pages import interrupted
from gateway.pages.forms import LoginForm

require_form_methods = require_http_methods(["GET", "HEAD", "POST"])


def wanted_path(request: HttpRequest) -> str:
    """Where to go after signing in. It never leaves the site."""
    path = request.POST.get("next") or request.GET.get("next", "")
    return path if credentials.is_local_path(path) else reverse("home")


def arrive(tenant: Tenant, path: str) -> HttpResponse:
    response = HttpResponseRedirect(path)
    visitors.remember_tenant(response, tenant)
    return WayBack.of(tenant, path).keep_opener(response)


@changes_login
@own_transactions
@require_form_methods
def by_link(request: HttpRequest, token: str) -> HttpResponse:
    link = credentials.find_sign_in_link(token)
    if link is None:
        return render(request, "signing_in/dead_link.html", status=HTTPStatus.NOT_FOUND)
    language.speak(link.locale)
    return WayBack.of(link.tenant, link.next_path).keep_opener(_use_link(request, link))


def _use_link(request: HttpRequest, link: SignInLink) -> HttpResponse:
    now, person = timezone.now(), vars(request)["person"]
    if request.method != "POST" and credentials.usable_sign_in_links(now).filter(pk=link.pk).exists():
        # Anyone can send on a link of their own, so none replaces another person's login unasked.
        submits_itself = link.auto and person in (None, link.owner)
        shown = {"link": link, "tenant": link.tenant, "submits_itself": submits_itself}
        return render(request, "signing_in/link.html", shown)
    if request.method == "POST" and credentials.spend_sign_in_link(link, now):
        response = arrive(link.tenant, link.next_path)
        if link.only_deciding:
            deciding.start(request, link)
        else:
            logins.start_login(request, link.owner.account, SignInMethod.LINK, link.owner)
            way_back.remember(request, link.next_path)
            interrupted.offer(request, response)
        language.remember(response, link.locale)
        return response
    context = {
        "link": link,
        "tenant": link.tenant,
        "may_continue": link.owner == person or link == deciding.link_for(request, link.page),
        "host_url": visitors.host_login_url(link.tenant, link.next_path),
    }
    return render(request, "signing_in/dead_link.html", context, status=HTTPStatus.GONE)


@changes_login
@own_transactions
@require_form_methods
@sensitive_post_parameters()
def by_password(request: HttpRequest) -> HttpResponse:
    path = wanted_path(request)
    tenant = visitors.tenant_for(request, path)
    person = vars(request)["person"]
    if request.method != "POST" and is_consent(path) and person and person.tenant == tenant:
        return arrive(person.tenant, path)  # they have signed in from another tab meanwhile
    form = LoginForm(request, posted(request), tenant=tenant)
    if form.is_valid():
        # Only here: were a link to clear the count too, a host could guess without end.
        forget_failures(username=form.get_user().get_username())
        logins.start_login(request, form.get_user(), SignInMethod.PASSWORD, form.person)
        if form.person is None:
            return redirect(path if path.startswith("/admin/") else "admin:index")
        return arrive(form.person.tenant, path)
    fresh = "fresh" in request.GET
    context = {
        "form": form,
        "next": path,
        "tenant": tenant,
        "fresh": fresh,
        "is_consent": is_consent(path),
        "tried_already": interrupted.consent_path(request) == path,
        "ask_for_tenant": not fresh and Tenant.objects.exclude(name=tenant.name if tenant else "").exists(),
        "oidc_url": _oidc_url(tenant, path, fresh),
        # A link is never fresh enough for a sensitive key, and never opens the admin.
        "host_url": None if fresh or path.startswith("/admin/") else visitors.host_login_url(tenant, path),
    }
    response = render(request, "signing_in/login.html", context)
    if is_consent(path):
        interrupted.remember(response, path)
    return WayBack.of(tenant, path).keep_opener(response)


def _oidc_url(tenant: Tenant | None, path: str, fresh: bool) -> str | None:
    if tenant is None or not tenant.has_oidc:
        return None
    return reverse("oidc_login", args=[tenant.name], query={"next": path} | ({"fresh": "1"} if fresh else {}))


@changes_login
@own_transactions
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    messages.success(request, _("You are signed out."))
    return redirect("login")
