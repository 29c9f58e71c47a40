from functools import wraps
from typing import Any
from uuid import UUID

from django.http import HttpResponseBase
from django.shortcuts import render

from core.auth.logins import PageRequest
from core.database.tenancy import in_tenant
from core.errors import NotFound
from core.handlers import View
from core.models import AuditEntry
from materials.activity import MaterialActivity


def explains_deletion(view: View) -> View:
    """Tell a file's owner that it was deleted. To anyone else it is a file that never existed."""

    @wraps(view)
    def explaining(request: PageRequest, material_id: UUID, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, material_id, **arguments)
        except NotFound:
            with in_tenant(request.who.tenant_id):
                if not AuditEntry.objects.filter(
                    tenant_id=request.who.tenant_id,
                    person_id=request.who.required_person_id,
                    action=MaterialActivity.DELETED.value,
                    target_kind="material",
                    target_id=str(material_id),
                ).exists():
                    raise
                return render(request, "materials/deleted.html", status=404)

    return explaining
