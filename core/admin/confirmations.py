from typing import Any

from django.contrib import admin
from django.db.models import Case, F, QuerySet, Value, When

from core.admin.base import TenantSafeAdmin
from core.admin.filters import ConfirmationStatusFilter
from core.models import ConfirmationStatus
from core.principal import Principal


class ConfirmationAdmin(TenantSafeAdmin[Any]):
    """What was asked of a person and how it ended, without its value or its reason."""

    list_filter = [ConfirmationStatusFilter, "origin", "created_at"]
    indexed_filters = {"status": [ConfirmationStatus.PENDING]}

    def visible_to(self, who: Principal) -> QuerySet[Any]:
        has_expired = When(
            status=ConfirmationStatus.PENDING, expires_at__lte=who.now, then=Value(ConfirmationStatus.EXPIRED)
        )
        rows: QuerySet[Any] = super().visible_to(who).annotate(outcome=Case(has_expired, default=F("status")))
        return rows

    @admin.display(description="status")
    def outcome(self, confirmation: Any) -> str:
        return str(ConfirmationStatus(confirmation.outcome).label)
