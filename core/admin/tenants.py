from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.timesince import timesince

from core.actions import tenants
from core.admin import columns, rights
from core.admin.base import TenantSafeAdmin
from core.admin.operations import Done, Operation, RowOperation, field_of
from core.admin.panels import Notice
from core.admin.site import site
from core.auth import logins
from core.models import Account, Tenant
from core.models.tenants import CHANGEABLE_CLAIMS
from core.principal import Principal, Standing
from core.services import jobs

SETTINGS = [
    "title",
    "return_url",
    "material_retention_days",
    "message_retention_days",
    "intention_retention_days",
    "history_retention_days",
    "audit_retention_days",
]
SIGN_IN = ["sign_in_links", "login_url", "oidc_issuer", "oidc_client_id", "oidc_user_claim"]
# A periodic task is overdue once it has missed a turn and this long has passed too.
GRACE = timedelta(minutes=2)


@admin.register(Tenant, site=site)
class TenantAdmin(TenantSafeAdmin[Tenant]):
    about = "Open a tenant for its settings."
    ordering = ["name"]
    list_display = ["name", "title", "created_at"]
    search_fields = ["name", "title"]

    def has_view_permission(self, request: HttpRequest, obj: Tenant | None = None) -> bool:
        return rights.is_superuser(request) or super().has_view_permission(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tenant]:
        if rights.is_superuser(request):
            return Tenant.objects.all()
        return Tenant.objects.filter(pk=rights.operator(request).tenant_id)

    def get_fields(self, request: HttpRequest, obj: Tenant | None = None) -> Any:
        names = ["name", *SETTINGS, *(SIGN_IN if rights.has_standing(request, Standing.ADMIN) else [])]
        return [columns.shown(Tenant, name) for name in names]

    def notices(self, who: Principal) -> Iterator[Notice]:
        tenant = Tenant.objects.get(pk=who.tenant_id)
        yield last_run("The worker last ran", "gateway.sweep", jobs.last_sweep(), tenant, who.now)
        if tenant.has_oidc and tenant.oidc_user_claim in CHANGEABLE_CLAIMS:
            advice = f"People can change {tenant.oidc_user_claim}. Choose another user claim, such as sub."
            yield Notice("Single sign-on is refused", advice, True)


def last_run(label: str, task: str, last: datetime | None, tenant: Tenant, now: datetime) -> Notice:
    """When a periodic task last ran, and whether it is overdue."""
    schedule: dict[str, Any] = settings.CELERY_BEAT_SCHEDULE[task]
    overdue = now - (last or tenant.created_at) > 2 * timedelta(seconds=schedule["schedule"]) + GRACE
    if last is None:
        return Notice(label, "not lately" if overdue else "not yet", overdue)
    is_recent = now - last < timedelta(minutes=1)
    return Notice(label, "just now" if is_recent else f"{timesince(last, now, depth=1)} ago", overdue)


def is_current(request: HttpRequest, tenant: Tenant) -> bool:
    who = rights.find_operator(request)
    return who is not None and who.tenant_id == tenant.pk


class BySuperuser(Operation):
    own_transactions = True

    @classmethod
    def is_permitted(cls, request: HttpRequest) -> bool:
        return rights.is_superuser(request)

    @property
    def superuser(self) -> Account:
        assert isinstance(self.request.user, Account)
        return self.request.user

    def move_into(self, tenant: Tenant) -> Done:
        logins.switch_tenant(self.request, tenant.pk)
        return Done(f"You are now an admin of {tenant}.", reverse("admin:index"))


@site.operation(Tenant)
class AddTenant(BySuperuser):
    title = "Add a tenant"
    explanation = "You become its first admin."

    name = field_of(Tenant, "name", help_text="Letters, digits, hyphens and underscores. It cannot change.")

    def prepare(self) -> None:
        self.fields["title"] = field_of(Tenant, "title")

    def perform(self) -> Done:
        return self.move_into(tenants.create_tenant(self.superuser, **self.cleaned_data))


@site.operation(Tenant)
class EnterTenant(BySuperuser, RowOperation[Tenant]):
    slug = "enter"
    title = button = "Enter"
    leads = True
    explanation = "You become an admin of this tenant. Its audit trail and its list of people show that."

    @classmethod
    def suits(cls, request: HttpRequest, row: Tenant) -> bool:
        return not (is_current(request, row) and rights.has_standing(request, Standing.ADMIN))

    def perform(self) -> Done:
        tenants.admit_superuser(self.superuser, self.row)
        return self.move_into(self.row)


class Settings(RowOperation[Tenant]):
    names: list[str]

    @classmethod
    def suits(cls, request: HttpRequest, row: Tenant) -> bool:
        return is_current(request, row)

    def prepare(self) -> None:
        self.fields.update({name: field_of(Tenant, name) for name in self.names})
        super().prepare()

    def perform(self) -> Done:
        tenants.change_settings(self.who, self.cleaned_data)
        return Done("The settings were saved.")


@site.operation(Tenant)
class EditTenant(Settings):
    title = "Edit settings"
    explanation = "Shortening a retention deletes what is older, for good."
    names = SETTINGS


@site.operation(Tenant)
class EditSignIn(Settings):
    slug = "sign-in"
    title = "Edit sign-in"
    explanation = "How people sign in to their own pages. A password works whatever is set here."
    needs = Standing.ADMIN
    names = [*SIGN_IN[:-1], "oidc_client_secret", SIGN_IN[-1]]

    def prepare(self) -> None:
        super().prepare()
        del self.initial["oidc_client_secret"]
        self.fields["oidc_client_secret"] = field_of(
            Tenant,
            "oidc_client_secret",
            widget=forms.PasswordInput({"autocomplete": "new-password"}),
            help_text="Never shown. Empty: the stored one stays, unless the issuer changes.",
        )

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("oidc_issuer") and given.get("oidc_client_id") == "":
            self.add_error("oidc_client_id", "Give the client id that the issuer knows Sayso by.")
        if given.get("oidc_user_claim") in CHANGEABLE_CLAIMS:
            self.add_error(
                "oidc_user_claim",
                "Whoever can take a name at the provider would become that person here. "
                "Use sub, oid, email, or a claim that only the provider's administrators can set.",
            )
        # A stored secret must not be sent to another issuer.
        if not given.get("oidc_client_secret") and given.get("oidc_issuer") == self.row.oidc_issuer:
            given.pop("oidc_client_secret", None)
