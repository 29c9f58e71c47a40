"""What each agent means to raise with the person, who can drop, delete or pause them."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from core.actions import notes
from core.auth.logins import PageRequest
from core.pages import receipts
from core.pages.views import page, paged, posted_ids, refusals_shown
from core.principal import Principal
from intentions import queries
from intentions.actions import lifecycle
from intentions.models import UNRESOLVED, Intention, IntentionStatus


def _listed(who: Principal, *, past: bool) -> QuerySet[Any]:
    theirs = queries.intentions_of(who, who.required_person_id)
    return theirs.exclude(present_status__in=UNRESOLVED) if past else queries.unresolved(theirs)


@page("GET")
def overview(request: PageRequest) -> HttpResponse:
    """Those that may still come up, or with `?past` those that are over."""
    who, past = request.who, "past" in request.GET
    listed = _listed(who, past=past).select_related("agent")
    context = {
        "page": paged(request, listed.order_by("agent__namespace", "agent__name", "-present_salience", "pk")),
        "newest": listed.order_by("-pk").values_list("pk", flat=True).first(),
        "past": past,
        "others": _listed(who, past=not past).count(),
        "paused": queries.is_paused(who),
        "now": who.now,
    }
    return render(request, "intentions/list.html", context)


@page("POST")
def delete(request: PageRequest) -> HttpResponse:
    """The ticked ones, or with `newest` all that the list held when it was drawn."""
    who, past, chosen = request.who, "past" in request.GET, posted_ids(request, "intention")
    for newest in posted_ids(request, "newest"):
        chosen = list(_listed(who, past=past).filter(pk__lte=newest).values_list("pk", flat=True))
    own = Intention.objects.visible_to(who).filter(pk__in=chosen).values_list("pk", flat=True)
    if counts := notes.delete_by_id(who, who.required_person_id, list(own)):
        messages.success(request, _("Deleted: %s.") % ", ".join(receipts.in_words(counts)))
    else:
        messages.info(request, _("Nothing was deleted."))
    return redirect(reverse("intentions:list") + "?past" * past)


@page("POST")
def drop(request: PageRequest, intention_id: UUID) -> HttpResponse:
    with refusals_shown(request):
        lifecycle.mark(request.who, request.who.required_person_id, intention_id, IntentionStatus.DROPPED)
        messages.success(request, _("Dropped. The assistant will not be reminded of it again."))
    return redirect("intentions:list")


@page("POST")
def pause(request: PageRequest) -> HttpResponse:
    lifecycle.set_paused(request.who, request.POST.get("paused") != "no")
    return redirect("intentions:list")
