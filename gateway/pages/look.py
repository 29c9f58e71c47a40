"""A tenant's accent and logo. Sign-in pages show them, so anyone who has the tenant's id may fetch them."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from core.handlers import own_transactions
from core.models import Tenant
from core.pages import colours

# Their addresses change when they do.
CACHED = {"Cache-Control": "public, max-age=86400"}


@own_transactions
@require_safe
def stylesheet(request: HttpRequest, tenant_id: UUID) -> HttpResponse:
    """A file, because the CSP allows no inline style."""
    accent = get_object_or_404(Tenant, pk=tenant_id).accent
    return HttpResponse(accent and colours.stylesheet(accent), content_type="text/css", headers=CACHED)


@own_transactions
@require_safe
def logo(request: HttpRequest, tenant_id: UUID) -> HttpResponse:
    if not (image := get_object_or_404(Tenant, pk=tenant_id).logo):
        raise Http404
    return HttpResponse(bytes(image), content_type="image/png", headers=CACHED)
