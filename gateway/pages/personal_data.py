"""Exporting and erasing everything. A worker does both, and these pages follow its progress."""

from uuid import UUID

from django.contrib import auth
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from core.auth.logins import PageRequest
from core.database.tenancy import in_tenant
from core.handlers import own_transactions
from core.pages import receipts
from core.pages.views import page, posted
from gateway.actions import erasure, exports
from gateway.models import UNFINISHED, Erasure, Export
from gateway.pages.forms import EraseForm

WATCHED_ERASURE = "sayso_erasure"


@page("GET", "POST")
def export(request: PageRequest) -> HttpResponse:
    if request.method == "POST":
        exports.request_export(request.who, request.person)
        return redirect("export")
    latest = Export.objects.visible_to(request.who).order_by("pk").last()
    why_gone = exports.why_gone(request.who, latest)
    context = {
        "export": None if why_gone else latest,
        "why_gone": why_gone,
        "running": latest and latest.status in UNFINISHED,
        "counts": latest and receipts.in_words(latest.counts),
    }
    return render(request, "gateway/export.html", context)


@page("GET")
def download(request: PageRequest, export_id: UUID) -> FileResponse:
    return exports.download(request.who, export_id)


@page("GET", "POST")
def erase(request: PageRequest) -> HttpResponse:
    form = EraseForm(posted(request))
    if not form.is_valid():
        return render(request, "gateway/erase.html", {"form": form})
    job = erasure.request_erasure(request.who, request.person)
    auth.logout(request)
    # There is no person left to sign in as, so this browser's new, anonymous session is what may watch.
    request.session[WATCHED_ERASURE] = [str(job.tenant_id), str(job.pk)]
    return redirect("erasure")


@own_transactions
@require_safe
def erasure_progress(request: HttpRequest) -> HttpResponse:
    if WATCHED_ERASURE not in request.session:
        raise Http404
    tenant_id, erasure_id = map(UUID, request.session[WATCHED_ERASURE])
    with in_tenant(tenant_id):
        job = Erasure.objects.filter(tenant_id=tenant_id, pk=erasure_id).first()
    if job is None:
        raise Http404
    context = {"erasure": job, "running": job.status in UNFINISHED, "counts": receipts.in_words(job.counts)}
    return render(request, "gateway/erasure.html", context)
