from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from core.actions import notes
from core.auth import permissions
from core.auth.logins import PageRequest
from core.database.tenancy import in_tenant, retry_races
from core.errors import Malformed, Problem
from core.handlers import own_transactions
from core.pages import receipts
from core.pages.views import page, posted, posted_ids, refusals_on, refusals_shown
from core.principal import Principal
from core.records.receipts import Deleted
from core.services import files
from materials import queries, uploads
from materials.actions import deletion, keeping, publishing, receiving, sharing, versions
from materials.forms import ShareForm
from materials.models import Material, Target
from materials.views.deleted import explains_deletion
from materials.views.wording import why_refused


def _own(who: Principal, material_id: UUID) -> Material:
    return Material.objects.visible_to(who).get_or_404(pk=material_id, owner_id=who.required_person_id)


@own_transactions
@page("GET", "POST")
def upload(request: PageRequest) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            file, who = uploads.take_upload(request), request.who.later()
            with files.arriving(who.tenant_id, file.content) as stored, in_tenant(who.tenant_id):
                material = receiving.receive_from_person(who, receiving.Arrival(file, stored))
            return redirect("materials:detail", material.pk)
        except Problem as problem:
            refusal = why_refused(problem)
    context = {"refusal": refusal, "largest": settings.SAYSO_MAX_UPLOAD_BYTES}
    return render(request, "materials/upload.html", context)


@page("POST")
@explains_deletion
def keep(request: PageRequest, material_id: UUID) -> HttpResponse:
    target = request.POST.get("target", Target.PROFILE)
    if target not in Target.values:
        raise Malformed(_("Choose whether to keep the file or to offer it."))
    with refusals_shown(request):
        return redirect(keeping.propose(request.who, material_id, Target(target)).confirm_path)
    return redirect("materials:detail", material_id)


@page("GET", "POST")
@explains_deletion
def share(request: PageRequest, material_id: UUID) -> HttpResponse:
    material = _own(request.who, material_id)
    form = ShareForm(posted(request), request.who)
    if form.is_valid():
        with refusals_on(form):
            sharing.share(request.who, material_id, form.cleaned_data["grantee"])
            messages.success(
                request, _("Shared. They can read it now, and their assistants once they accept it.")
            )
            return redirect("materials:detail", material_id)
    return render(request, "materials/share.html", {"material": material, "form": form})


@page("POST")
@explains_deletion
def revoke(request: PageRequest, material_id: UUID, grantee_id: UUID) -> HttpResponse:
    for grantee in permissions.grantees(_own(request.who, material_id)):
        if grantee.pk == grantee_id:
            sharing.revoke(request.who, material_id, grantee)
    messages.success(request, _("That share has ended."))
    return redirect("materials:detail", material_id)


@page("POST")
def accept(request: PageRequest, material_id: UUID) -> HttpResponse:
    sharing.accept(request.who, material_id)
    if queries.get_material(request.who, material_id).has_text:
        messages.success(request, _("Your assistants can now use this file."))
    return redirect("materials:detail", material_id)


@page("POST")
def remove(request: PageRequest, material_id: UUID) -> HttpResponse:
    sharing.remove(request.who, material_id)
    messages.success(request, _("Removed. This share no longer reaches your assistants."))
    return redirect("materials:list")


@page("POST")
@explains_deletion
def withdraw(request: PageRequest, material_id: UUID) -> HttpResponse:
    publishing.withdraw(request.who, material_id)
    messages.success(request, _("Your organisation no longer has this file."))
    return redirect("materials:detail", material_id)


@own_transactions
@page("GET", "POST")
@explains_deletion
def delete(request: PageRequest, material_id: UUID) -> HttpResponse:
    who = request.who
    if request.method != "POST":
        with in_tenant(who.tenant_id):
            material = _own(who, material_id)
            found = notes.find(who, deletion.origin_of_notes(who, who.required_person_id, [material_id]))
            context = {
                "earlier": versions.uncovered_by_deleting(who, material),
                "material": material,
                "unconfirmed": [note for note in found if not note.confirmed],
                "confirmed": [note for note in found if note.confirmed],
            }
            return render(request, "materials/delete.html", context)
    ticked = posted_ids(request, "forget")
    shown = request.POST.getlist("earlier") if request.POST.get("versions") == "all" else []

    def delete_chosen() -> Deleted:
        earlier = versions.uncovered_by_deleting(who, _own(who, material_id))
        deleted = deletion.delete_with_notes(who, material_id, ticked)
        chosen = Material.objects.filter(pk__in=[one.pk for one in earlier if str(one.pk) in shown])
        deleted.counts.update(deletion.delete_materials(who, chosen, on_purpose=True).counts)
        return deleted

    receipt = retry_races(who.tenant_id, delete_chosen).receipt()
    messages.success(request, _("Deleted: %s.") % ", ".join(receipts.in_words(receipt["counts"])))
    if receipt["cleanup"] == "pending":
        messages.warning(
            request, _("Nobody can read it any more. Its stored copy goes as soon as file storage is back.")
        )
    return redirect("materials:list")
