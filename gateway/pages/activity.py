"""Who read or changed what: the person's part of the audit trail, with its ids turned back into names."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from core import domains
from core.auth.logins import PageRequest
from core.models import Agent, AuditEntry, Person, PersonalKey, Round
from core.pages.views import page
from core.principal import Actor, Principal
from core.records.activity_rows import ActivityRow, Feed, Subject

WORDING = {action.value: action.label for domain in domains.installed() for action in domain.activity}
ROUTINE = [action.value for domain in domains.installed() for action in domain.routine_activity]
ROWS_A_PAGE = 50


@page("GET")
def activity(request: PageRequest) -> HttpResponse:
    who, everything = request.who, request.GET.get("show") == "all"
    entries = AuditEntry.objects.visible_to(who).exclude(action__in=[] if everything else ROUTINE)
    trail = Feed(entries.order_by("-pk").values("pk", at=F("created_at")), partial(_describe, who))
    feeds = [trail, *(feed for domain in domains.installed() for feed in domain.activity_feeds(who))]
    total = sum(feed.rows.count() for feed in feeds)
    shown = Paginator(range(total), ROWS_A_PAGE).get_page(request.GET.get("page"))
    rows = _merged(feeds, (shown.number - 1) * ROWS_A_PAGE, shown.number * ROWS_A_PAGE)
    return render(request, "gateway/activity.html", {"page": shown, "rows": rows, "everything": everything})


def _merged(feeds: Sequence[Feed], start: int, stop: int) -> list[ActivityRow]:
    latest = [(feed, row) for feed in feeds for row in feed.rows[:stop]]
    on_page = sorted(latest, key=lambda pair: pair[1]["at"], reverse=True)[start:stop]
    described = [one for feed in feeds for one in feed.describe([row for of, row in on_page if of is feed])]
    return sorted(described, key=lambda happening: happening.at, reverse=True)


def _describe(who: Principal, rows: Sequence[Any]) -> Iterator[ActivityRow]:
    entries = list(AuditEntry.objects.filter(pk__in=[row["pk"] for row in rows]).order_by("-pk"))
    subjects = {
        entry.pk: subject
        for domain in domains.installed()
        for entry, subject in domain.describe_activity(who, entries)
    }
    actor_ids = {entry.actor_id for entry in entries if entry.actor_id}
    names = {agent.pk: agent.label for agent in Agent.objects.visible_to(who).filter(pk__in=actor_ids)}
    names |= {one.pk: str(one) for one in Person.objects.filter(tenant_id=who.tenant_id, pk__in=actor_ids)}
    # An agent that read a shared file did so for someone else, and the file's owner may know for whom.
    round_ids = {entry.round_id for entry in entries if entry.round_id}
    rounds = Round.objects.filter(pk__in=round_ids).exclude(owner_id=who.required_person_id)
    on_behalf = dict(rounds.values_list("pk", "owner__external_id"))
    applications = _applications(who, entries)
    for entry in entries:
        subject = subjects.get(entry.pk, Subject())
        details = [
            *subject.details,
            applications.get(entry.pk)
            or _actor(who, entry, names.get(entry.actor_id) if entry.actor_id else None),
        ]
        if entry.round_id in on_behalf:
            details.append(_("replying to %(name)s") % {"name": on_behalf[entry.round_id]})
        what = subject.what or WORDING.get(entry.action, entry.action)
        yield ActivityRow(entry.created_at, what, [subject], list(dict.fromkeys(filter(None, details))))


def _applications(who: Principal, entries: Sequence[AuditEntry]) -> dict[UUID, str]:
    """By entry, the name of the connected application or the personal key that acted."""
    rounds = Round.objects.visible_to(who).filter(pk__in={one.round_id for one in entries if one.round_id})
    of_round: dict[UUID | None, UUID | None] = dict(rounds.values_list("pk", "session__personal_key"))
    through = {one.pk: str(one.details.get("through") or of_round.get(one.round_id) or "") for one in entries}
    keys = PersonalKey.objects.visible_to(who).filter(pk__in=set(filter(None, through.values())))
    names = {str(key.pk): key.label or key.connected_to for key in keys}
    return {entry_id: names.get(key_id, "") for entry_id, key_id in through.items()}


def _actor(who: Principal, entry: AuditEntry, name: str | None) -> str:
    match entry.actor:
        case Actor.PERSON:
            return _("you") if entry.actor_id == who.person_id else name or _("a former colleague")
        case Actor.AGENT:
            return name or _("a former assistant")
        case Actor.OPERATOR:
            return _("an administrator") + (f" ({name})" if name else "")
        case Actor.PERSONAL_KEY:
            return _("a personal key")
        case Actor.HOST:
            return _("the application")
    return _("automatically")
