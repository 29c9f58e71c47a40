"""Installation keys belong to no tenant, so only a superuser sees them."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.operations import Done, RowOperation
from core.admin.site import site
from core.admin.tenants import BySuperuser
from core.auth import credentials
from core.models import InstallationKey


@admin.register(InstallationKey, site=site)
class InstallationKeyAdmin(TenantSafeAdmin[InstallationKey]):
    about = "Each can make and delete tenants, and issue any tenant's key. `sayso bootstrap` makes them."
    list_display = ["created_at", "last_characters", "last_used_at", "revoked_at"]

    def has_view_permission(self, request: HttpRequest, obj: InstallationKey | None = None) -> bool:
        return rights.is_superuser(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[InstallationKey]:
        return (
            InstallationKey.objects.all() if rights.is_superuser(request) else InstallationKey.objects.none()
        )


@site.operation(InstallationKey)
class RevokeInstallationKey(BySuperuser, RowOperation[InstallationKey]):
    slug = "revoke"
    title = button = "Revoke"
    explanation = "It stops working at once. The host keys that it has issued go on working."
    destructive = True

    @classmethod
    def suits(cls, request: HttpRequest, row: InstallationKey) -> bool:
        return row.revoked_at is None

    def perform(self) -> Done:
        credentials.revoke_installation_key(self.row)
        return Done("The key was revoked.")
