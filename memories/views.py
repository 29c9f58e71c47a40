"""The person's memories. Adding or changing one is a proposal, which they then confirm like any other."""

from collections import Counter
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core import domains
from core.actions import notes
from core.auth.logins import PageRequest
from core.domains import Origin
from core.models import Session
from core.models.agents import AgentLabels
from core.pages import receipts
from core.pages.views import page, paged, posted, posted_ids, refusals_on, refusals_shown
from core.principal import Principal
from memories import queries, searching
from memories.actions import forgetting, proposing
from memories.forms import AddForm, EditForm, ForgetAllForm
from memories.models import Memory, MemoryProposal
from search.query import Query

CLOSEST = 5
LONGEST_SEARCH = 200


@page("GET")
def overview(request: PageRequest) -> HttpResponse:
    who, wanted = request.who, request.GET.get("q", "").replace("\0", "").strip()[:LONGEST_SEARCH]
    memories = queries.with_requested(who, Memory.objects.visible_to(who).without_search_data())
    memories = memories.order_by("-pinned", "-as_of", "-pk")
    shown = paged(request, memories.filter(*(Q(text__icontains=word) for word in wanted.split())))
    closest = (
        searching.search(who, Query(wanted), CLOSEST).ids if wanted and not shown.paginator.count else []
    )
    listed = sorted(memories.filter(pk__in=closest), key=lambda memory: closest.index(memory.pk)) or list(
        shown
    )
    context = {
        "page": shown,
        "rows": _with_agents(who, listed),
        "wanted": wanted,
        "is_closest": bool(closest),
        "can_add": queries.agents_with_memories(who).exists(),
        "waiting": MemoryProposal.objects.visible_to(who).awaiting_answer(who.now).count(),
    }
    return render(request, "memories/list.html", context)


def _with_agents(who: Principal, memories: list[Memory]) -> list[dict[str, Any]]:
    labels = AgentLabels(who)
    return [{"memory": one, "agent": labels[one.agent_name]} for one in memories]


def _in_own_time_zone(request: PageRequest) -> Principal:
    return queries.in_own_time_zone(request.who, owner_id=request.who.required_person_id)


@page("GET", "POST")
def add(request: PageRequest) -> HttpResponse:
    who = _in_own_time_zone(request)
    form = AddForm(posted(request), who)
    if form.is_valid():
        with refusals_on(form):
            proposed = proposing.propose(who, **form.cleaned_data)
            if proposed.outcome == "proposed":
                return redirect("confirm", proposed.id)
            messages.info(request, _("This is already remembered."))
            return redirect("memories:edit", proposed.id)
    return render(request, "memories/add.html", {"form": form})


@page("GET", "POST")
def edit(request: PageRequest, memory_id: UUID) -> HttpResponse:
    who = _in_own_time_zone(request)
    memory = queries.get_memory(who, memory_id)
    form = EditForm(posted(request), who, memory)
    if form.is_valid():
        with refusals_on(form):
            return _to_confirm(request, proposing.propose_change(who, memory_id, **form.changes))
    about = notes.find(who, Origin(memory.owner_id, memory_ids=[memory.pk]))
    alike = notes.find(who, Origin(memory.owner_id, like=memory.text))
    names = domains.readings().names_of(who, memory.read_material_ids)
    context = {
        **_with_agents(who, [memory])[0],
        "form": form,
        "session": Session.objects.visible_to(who).filter(pk=memory.session_id).first()
        if memory.session_id
        else None,
        "goes_with_it": about,
        "messages_like": alike,
        "of_conversation": [
            note
            for note in notes.find(who, _conversations_of(who, [memory]))
            if note.id not in {memory.pk, *(one.id for one in (*about, *alike))}
        ],
        "read": [names.get(material_id) for material_id in memory.read_material_ids],
    }
    return render(request, "memories/edit.html", context)


@page("POST")
def pin(request: PageRequest, memory_id: UUID) -> HttpResponse:
    with refusals_shown(request):
        pinned = request.POST.get("pinned") != "no"
        return _to_confirm(request, proposing.propose_change(request.who, memory_id, pinned=pinned))
    return redirect("memories:list")


@page("POST")
def keep(request: PageRequest, memory_id: UUID) -> HttpResponse:
    with refusals_shown(request):
        proposing.keep(request.who, memory_id)
        messages.success(request, _("The memory stays as it is."))
    return redirect("memories:list")


def _to_confirm(request: PageRequest, proposal: MemoryProposal | None) -> HttpResponse:
    if proposal is None:
        messages.info(request, _("Nothing was changed, so there is nothing to confirm."))
    return redirect(proposal.confirm_path if proposal else "memories:list")


@page("POST")
def forget(request: PageRequest) -> HttpResponse:
    """What is already gone is no error, so a second click ends as the first did."""
    who, chosen = request.who, posted_ids(request, "memory")
    conversations = _conversations_of(who, queries.among(who, chosen).only("session_id"))
    counts = forgetting.forget_chosen(who, chosen).counts
    counts.update(notes.delete(who, conversations, only=posted_ids(request, "also")))
    counts.update(notes.delete_by_id(who, who.required_person_id, posted_ids(request, "message")))
    return _after_forgetting(request, counts)


@page("GET", "POST")
def forget_all(request: PageRequest) -> HttpResponse:
    """It forgets the memories that its page counted. One that was saved after that stays."""
    who, form = request.who, ForgetAllForm(posted(request))
    memories = Memory.objects.visible_to(who)
    if form.is_valid():
        counted = memories.filter(created_at__lte=form.cleaned_data["shown_at"])
        return _after_forgetting(request, forgetting.forget(who, counted).counts)
    ids = list(memories.filter(created_at__lte=who.now).values_list("pk", flat=True))
    context = {
        "number": len(ids),
        "goes_with_them": notes.find(who, Origin(who.required_person_id, memory_ids=ids)),
        "shown_at": who.now.isoformat(),
    }
    return render(request, "memories/forget_all.html", context)


def _conversations_of(who: Principal, memories: Iterable[Memory]) -> Origin:
    return Origin(who.required_person_id, session_ids={one.session_id for one in memories if one.session_id})


def _after_forgetting(request: PageRequest, counts: Counter[str]) -> HttpResponse:
    if count := counts.pop("memories", 0):
        messages.success(
            request, ngettext("%d memory is forgotten.", "%d memories are forgotten.", count) % count
        )
    if others := receipts.in_words(counts):
        messages.success(request, _("Deleted: %s.") % ", ".join(others))
    if not (count or others):
        messages.info(request, _("There was nothing left to forget."))
    return redirect("memories:list")


@page("GET", "POST")
def conversation(request: PageRequest, session_id: UUID) -> HttpResponse:
    """All that came from one conversation, and the way to forget it. What came after the page stays."""
    who = request.who
    origin = Origin(who.required_person_id, session_ids=[session_id])
    found = notes.find(who, origin)
    if request.method == "POST":
        newest = max(posted_ids(request, "newest"), default=None)
        shown = {note.id for note in found if newest is None or note.id <= newest}
        return _after_forgetting(request, notes.delete(who, origin, only=shown))
    ids = {note.id for note in found}
    about = notes.find(who, Origin(origin.person_id, memory_ids=ids))
    context = {
        "notes": sorted(found, key=lambda note: not note.confirmed),
        "goes_with_them": [note for note in about if note.id not in ids],
        "newest": max(ids, default=None),
    }
    return render(request, "memories/conversation.html", context)
