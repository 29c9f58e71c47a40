from uuid import UUID

from django.conf import settings
from django.db.models import Q
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django_stubs_ext import StrOrPromise

from core.auth.logins import PageRequest
from core.pages.views import page, paged
from core.records import audit
from materials import queries, uploads
from materials.activity import MaterialActivity
from materials.models import Extraction, Material, Passage
from materials.views import shares
from materials.views.deleted import explains_deletion
from materials.views.wording import place_in_words, why_unread

PASSAGES_A_PAGE = 40


@page("GET")
def overview(request: PageRequest) -> HttpResponse:
    readable = Material.objects.readable_by(request.who).with_details()
    successors = Material.objects.readable_by(request.who).filter(replaces_id__isnull=False)
    marked = readable.annotate(
        accepted=queries.is_accepted_by(request.who), is_replaced=Q(pk__in=successors.values("replaces_id"))
    )
    materials = paged(request, marked.order_by("-pk"))
    context = {
        "page": materials,
        "parsing": any(material.status == "pending" for material in materials),
        "largest": settings.SAYSO_MAX_UPLOAD_BYTES,
    }
    return render(request, "materials/list.html", context)


@page("GET")
@explains_deletion
def detail(request: PageRequest, material_id: UUID) -> HttpResponse:
    who = request.who
    material = queries.get_material(who, material_id)
    extraction, owned = material.extraction, material.owner_id == who.required_person_id
    rounds = queries.rounds_that_read(who, material).select_related("session__agent", "owner")
    context = {
        "material": material,
        "owned": owned,
        "successor": Material.objects.readable_by(who).filter(replaces_id=material.pk).last(),
        "accepted": material.acceptances.filter(owner_id=who.required_person_id).exists(),
        "failure": extraction and why_unread(extraction.failure_code),
        "gaps": _gaps(extraction, owned=owned) if extraction else [],
        "shares": shares.of(material) if owned else [],
        "page": paged(request, rounds, size=10),
    }
    return render(request, "materials/detail.html", context)


def _gaps(extraction: Extraction, *, owned: bool) -> list[tuple[str, StrOrPromise]]:
    """Where each lies, and why. The owner knows a member of an archive by its name, not its number."""
    return [
        (place_in_words(gap["where"], gap["member"] if owned else ""), why_unread(gap["code"]))
        for gap in extraction.named_gaps
    ]


@page("GET")
@explains_deletion
def text(request: PageRequest, material_id: UUID) -> HttpResponse:
    material = queries.get_material(request.who, material_id)
    if not material.has_text:
        return redirect("materials:detail", material_id)
    audit.record(request.who, MaterialActivity.TEXT_VIEWED, material)
    passages = Passage.objects.filter(extraction=material.extraction).order_by("position")
    context = {"material": material, "page": paged(request, passages.values("page", "text"), PASSAGES_A_PAGE)}
    return render(request, "materials/text.html", context)


@page("GET")
@explains_deletion
def original(request: PageRequest, material_id: UUID) -> FileResponse:
    material = queries.get_material(request.who, material_id)
    audit.record(request.who, MaterialActivity.DOWNLOADED, material)
    return uploads.as_attachment(material)
