"""The person's chat history: reading it by chat and date, searching it, deleting it, and turning it off."""

from datetime import timedelta
from functools import cache
from typing import Any
from uuid import UUID
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from core import days
from core.auth.logins import PageRequest
from core.models import Agent, Session
from core.models.agents import AgentLabels
from core.pages import receipts
from core.pages.views import page, paged, posted_ids
from core.principal import Principal
from core.records.receipts import Deleted
from history import queries
from history.actions import forgetting, requests, switching
from history.models import EVERY_AGENT, Message

CLOSEST = 5
MESSAGES_A_PAGE = 50


_zones = cache(available_timezones)


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    day = forms.DateField(required=False)
    # The browser's, in which the page shows its times.
    zone = forms.ChoiceField(choices=lambda: [(name, name) for name in _zones()], required=False)


@page("GET")
def overview(request: PageRequest) -> HttpResponse:
    who, form = request.who, SearchForm(request.GET)
    form.full_clean()
    wanted, day = form.cleaned_data.get("q", ""), form.cleaned_data.get("day")
    own, choices = Message.objects.visible_to(who), queries.choices_of(who, who.required_person_id)
    switches = [(agent, queries.state_of(agent, choices)) for agent in queries.agents_with_history(who)]
    context = {
        "wanted": wanted,
        "day": day,
        "switches": switches,
        "is_any_on": any(state != "off" for _agent, state in switches),
        "has_any": own.exists(),
        "is_full": not queries.room_for(who, who.required_person_id),
        "most": settings.SAYSO_MAX_MESSAGES,
        "retention_days": request.person.tenant.message_retention_days,
    }
    if day and days.FIRST_DAY <= day <= days.LAST_DAY:
        zone = form.cleaned_data.get("zone") or _time_zone(who)
        own = own.filter(
            said_at__gte=days.start_of(day, zone), said_at__lt=days.start_of(day + timedelta(1), zone)
        )
    listed = _found(request, own, wanted, near=not day) if wanted or day else _chats(request, own)
    return render(request, "history/list.html", context | listed)


def _time_zone(who: Principal) -> str:
    """That of the person's latest session that named one."""
    named = Session.objects.visible_to(who).exclude(time_zone="").order_by("-pk")
    return named.values_list("time_zone", flat=True).first() or ""


def _found(request: PageRequest, among: QuerySet[Message], wanted: str, *, near: bool) -> dict[str, Any]:
    with_words = among.filter(*(Q(text__icontains=word) for word in wanted.split()))
    shown = paged(request, with_words.order_by("-said_at", "-pk"))
    closest = queries.most_like(request.who, wanted, CLOSEST) if near and not shown.paginator.count else []
    return {"page": shown, "found": closest or list(shown), "is_closest": bool(closest), "is_search": True}


def _chats(request: PageRequest, own: QuerySet[Message]) -> dict[str, Any]:
    shown, labels = paged(request, queries.chats_among(own)), AgentLabels(request.who)
    openers = {
        (one.agent_name, one.chat, one.said_at): one
        for one in own.filter(said_at__in=[chat["began"] for chat in shown]).order_by("-pk")
    }
    chats = [
        chat | {"assistant": labels[chat["agent_name"]], "first": first}
        for chat in shown
        if (first := openers.get((chat["agent_name"], chat["chat"], chat["began"])))
    ]
    return {"page": shown, "chats": chats}


def _chat_of(who: Principal, message_id: UUID) -> tuple[Message, QuerySet[Message]]:
    """A chat goes by the id of any of its messages, since the host's name for it may hold anything."""
    own = Message.objects.visible_to(who)
    message = own.get_or_404(pk=message_id)
    return message, own.filter(agent_name=message.agent_name, chat=message.chat).order_by("said_at", "pk")


@page("GET")
def chat(request: PageRequest, message_id: UUID) -> HttpResponse:
    """It opens on the page that holds the message."""
    message, said = _chat_of(request.who, message_id)
    before = said.filter(Q(said_at__lt=message.said_at) | Q(said_at=message.said_at, pk__lt=message.pk))
    number = request.GET.get("page") or before.count() // MESSAGES_A_PAGE + 1
    context = {
        "page": Paginator(said, MESSAGES_A_PAGE).get_page(number),
        "message": message,
        "assistant": AgentLabels(request.who)[message.agent_name],
    }
    return render(request, "history/chat.html", context)


@page("POST")
def delete_message(request: PageRequest, message_id: UUID) -> HttpResponse:
    """What is already gone is no error, so a second click ends as the first did."""
    who, way_back = request.who, reverse("history:list", query=request.GET)
    if Message.objects.visible_to(who).filter(pk=message_id).exists() and not request.GET:
        message, said = _chat_of(who, message_id)
        others = said.exclude(pk=message_id)
        if beside := others.filter(said_at__lte=message.said_at).last() or others.first():
            way_back = f"{reverse('history:chat', args=[beside.pk])}#message-{beside.pk}"
    _say_what_went(request, forgetting.forget_chosen(who, [message_id]))
    return redirect(way_back)


@page("POST")
def keep_message(request: PageRequest, message_id: UUID) -> HttpResponse:
    requests.keep_anyway(request.who, message_id)
    messages.success(request, _("The message stays."))
    return redirect("history:chat", message_id)


@page("GET", "POST")
def delete_chat(request: PageRequest, message_id: UUID) -> HttpResponse:
    message, said = _chat_of(request.who, message_id)
    return _delete(
        request, said, {"first": said.first(), "way_back": reverse("history:chat", args=[message.pk])}
    )


@page("GET", "POST")
def delete_everything(request: PageRequest) -> HttpResponse:
    return _delete(request, Message.objects.visible_to(request.who), {"way_back": reverse("history:list")})


def _delete(request: PageRequest, doomed: QuerySet[Message], context: dict[str, Any]) -> HttpResponse:
    if request.method != "POST":
        newest = doomed.order_by("-pk").values_list("pk", flat=True).first()
        return render(request, "history/delete.html", {"count": doomed.count(), "newest": newest, **context})
    for newest_shown in posted_ids(request, "newest"):
        doomed = doomed.filter(pk__lte=newest_shown)
    _say_what_went(request, forgetting.forget(request.who, doomed))
    return redirect("history:list")


def _say_what_went(request: PageRequest, deleted: Deleted) -> None:
    if words := receipts.in_words(deleted.counts):
        messages.success(request, _("Deleted: %s.") % ", ".join(words))
    else:
        messages.info(request, _("Nothing was deleted."))


def _agent_named(request: PageRequest, given: str) -> str:
    return Agent.objects.visible_to(request.who).named(given.replace("\0", "")).full_name


@page("POST")
def turn_on(request: PageRequest) -> HttpResponse:
    switching.turn_on(request.who, _agent_named(request, request.POST.get("agent", "")))
    messages.success(request, _("History is on. What you say from now on is kept."))
    return redirect("history:list")


@page("GET", "POST")
def turn_off(request: PageRequest) -> HttpResponse:
    """For the agent in `?agent=`, or for all. It offers to delete what is there."""
    who = request.who
    agent_name = _agent_named(request, request.GET["agent"]) if "agent" in request.GET else EVERY_AGENT
    kept = Message.objects.visible_to(who).filter(**{"agent_name": agent_name} if agent_name else {})
    if request.method != "POST":
        context = {"assistant": agent_name and AgentLabels(who)[agent_name], "count": kept.count()}
        return render(request, "history/off.html", context)
    switching.turn_off(who, who.required_person_id, agent_name)
    messages.success(request, _("History is off. Only you can turn it on again."))
    if request.POST.get("delete"):
        _say_what_went(request, forgetting.forget(who, kept))
    return redirect("history:list")
