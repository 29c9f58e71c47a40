"""The person's login, and the way to their keys, their export and their erasure."""

from uuid import UUID

from django.contrib import auth, messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from core.actions import people
from core.auth import credentials, logins
from core.auth.logins import PageRequest
from core.database.tenancy import in_tenant
from core.errors import Forbidden
from core.handlers import changes_login, own_transactions
from core.pages.views import page, posted
from core.principal import SignInMethod
from gateway.oauth import resources, tokens
from gateway.pages import abilities
from gateway.pages.forms import PasswordForm, TenantForm
from gateway.pages.signing_in import arrive


@page("GET")
def account(request: PageRequest) -> HttpResponse:
    form = TenantForm(None, request.person) if logins.may_switch_tenant(request) else None
    connections = tokens.connections_of(request.who).select_related("agent").order_by("-pk")
    context = {
        "form": form,
        "connections": abilities.with_abilities(request.who, connections),
        "hosted": resources.hosted_in(request.person.tenant),
    }
    return render(request, "gateway/account.html", context)


@page("POST")
def disconnect(request: PageRequest, key_id: UUID) -> HttpResponse:
    credentials.revoke_personal_key(request.who, key_id)
    messages.success(request, _("The application is disconnected."))
    return redirect("account")


@changes_login
@page("POST")
def switch_tenant(request: PageRequest) -> HttpResponse:
    form = TenantForm(request.POST, request.person)
    if not (form.is_valid() and logins.switch_tenant(request, form.cleaned_data["tenant"].pk)):
        raise Http404
    return arrive(form.cleaned_data["tenant"], reverse("home"))


# A wrong password counts towards the lockout, and must not be rolled back with the refusal.
@own_transactions
@sensitive_post_parameters()
@page("GET", "POST")
def change_password(request: PageRequest) -> HttpResponse:
    if request.who.signed_in_by is not SignInMethod.PASSWORD:
        raise Forbidden(_("Sign in with your password to change it."))
    form = PasswordForm(request, posted(request))
    connections = credentials.connections_of_login(request.person).exists()
    if form.is_valid():
        with in_tenant(request.who.tenant_id):
            people.change_password(request.who, request.person, form.cleaned_data["new_password1"])
        request.user = request.person.account
        auth.update_session_auth_hash(request, request.person.account)
        messages.success(request, _("Your password is changed, and your other browsers are signed out."))
        if connections:
            messages.warning(
                request, _("Your applications are disconnected. Connect them again from each one.")
            )
        return redirect("account")
    return render(request, "signing_in/password.html", {"form": form, "connections": connections})
