"""Who read or changed what: the person's part of the audit trail, as one sentence for each act or batch."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from django.contrib.postgres.aggregates import ArrayAgg
from django.core.paginator import Paginator
from django.db.models import Case, Count, Max, Q, QuerySet, TextField, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce, Concat, TruncHour
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.html import escape
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core import domains
from core.auth.logins import PageRequest
from core.models import AuditEntry
from core.pages.views import page
from core.principal import Actor, Principal
from core.records.activity import CoreActivity
from core.records.activity_rows import MOST_NAMED, ActivityRow, Feed, Subject, Wording
from core.records.sentences import Sentence
from core.templatetags.untrusted import reveal
from gateway.activity_rows import SEARCHES
from gateway.pages.actors import Actors

LABELS = {action.value: action.label for domain in domains.installed() for action in domain.activity}
WORDING = {action: one for domain in domains.installed() for action, one in domain.activity_wording.items()}
ROUTINE = [action.value for domain in domains.installed() for action in domain.routine_activity]
ROWS_A_PAGE = 30


@page("GET")
def activity(request: PageRequest) -> HttpResponse:
    who, everything = request.who, request.GET.get("show") == "all"
    feeds = [Feed(_batches(who, everything=everything), partial(_describe, who))]
    feeds += [
        feed
        for domain in domains.installed()
        for feed in domain.activity_feeds(who)
        if everything or not feed.is_routine
    ]
    total = sum(feed.rows.count() for feed in feeds)
    shown = Paginator(range(total), ROWS_A_PAGE).get_page(request.GET.get("page"))
    rows = _merged(feeds, (shown.number - 1) * ROWS_A_PAGE, shown.number * ROWS_A_PAGE)
    context = {"page": shown, "rows": list(map(_as_shown, rows)), "everything": everything}
    return render(request, "gateway/activity.html", context)


def _batches(who: Principal, *, everything: bool) -> QuerySet[Any, Any]:
    """The entries, joined where one actor did the same to many things: in one go, or to one batch.

    An hour's calls of one tool are joined too. What rounds read comes from the domains' feeds.
    """
    entries = AuditEntry.objects.visible_to(who).exclude(action=CoreActivity.ROUND_OPENED)
    if not everything:
        entries = entries.filter(~Q(action__in=ROUTINE) | Q(target_kind="tool", target_id__in=SEARCHES))
    counted = [action for action, wording in WORDING.items() if wording.counted is not None]
    batch = Case(
        When(target_kind="tool", then=Concat("target_id", TruncHour("created_at"), output_field=TextField())),
        When(action__in=counted, then=Coalesce(KT("details__batch"), Cast("created_at", TextField()))),
        default=Cast("pk", TextField()),
    )
    through = Coalesce(KT("details__through"), KT("details__session"))
    return (
        entries.values("action", "actor", "actor_id", batch=batch, through=through)
        .annotate(at=Max("created_at"), ids=ArrayAgg("pk", order_by="pk"))
        .annotate(targets=Count("target_id", distinct=True))
        .order_by("-at", "-ids")
    )


def _merged(feeds: Sequence[Feed], start: int, stop: int) -> list[ActivityRow]:
    latest = [(feed, row) for feed in feeds for row in feed.rows[:stop]]
    on_page = sorted(latest, key=lambda pair: pair[1]["at"], reverse=True)[start:stop]
    described = [one for feed in feeds for one in feed.describe([row for of, row in on_page if of is feed])]
    return sorted(described, key=lambda happening: happening.at, reverse=True)


def _describe(who: Principal, batches: Sequence[Any]) -> Iterator[ActivityRow]:
    entries = AuditEntry.objects.visible_to(who).in_bulk(
        [pk for batch in batches for pk in batch["ids"][:MOST_NAMED]]
    )
    subjects = {
        entry.pk: subject
        for domain in domains.installed()
        for entry, subject in domain.describe_activity(who, list(entries.values()))
    }
    actors = Actors(who, list(entries.values()))
    for batch in batches:
        if entry := entries.get(batch["ids"][0]):
            about = [subjects[pk] for pk in batch["ids"][:MOST_NAMED] if pk in subjects]
            yield _row(who, batch, entry, about, actors)


def _row(who: Principal, batch: Any, entry: AuditEntry, about: list[Subject], actors: Actors) -> ActivityRow:
    name, label = actors.name(entry), LABELS.get(entry.action, entry.action)
    wording = _shared([one.wording for one in about]) or WORDING.get(entry.action, Wording(Sentence()))
    is_yours = entry.actor == Actor.PERSON and entry.actor_id == who.person_id
    sentence = (is_yours and wording.sentence.by_you) or wording.sentence.by_another
    count = batch["targets"] if wording.counted is not None else 1
    details = [*(_shared([one.details for one in about]) or ())]
    if (assistant := _shared([one.assistant for one in about])) and assistant != name:
        details.append(_("for %(name)s") % {"name": assistant})
    if colleague := actors.replying_to(entry):
        details.append(_("replying to %(name)s") % {"name": colleague})
    if entry.target_kind == "tool" and (times := len(batch["ids"])) > 1:
        details.append(ngettext("%d time", "%d times", times) % times)
    if not sentence:
        sentence, details = label.replace("%", "%%"), [*details, name]
    what = (
        "" if wording.counted is None else wording.counted % (sum(one.count or 0 for one in about) or count)
    )
    return ActivityRow(batch["at"], sentence, name, what, count, about[:count], details)


def _shared(values: Sequence[Any]) -> Any:
    """What holds for each thing in a batch, or None."""
    return values[0] if values and all(value == values[0] for value in values) else None


def _as_shown(row: ActivityRow) -> dict[str, Any]:
    named = [one for one in row.subjects if one.name][:MOST_NAMED]
    return {
        "at": row.at,
        "sentence": mark_safe(escape(row.sentence) % {"who": reveal(row.who), "what": escape(row.what)}),
        "url": "" if named else _shared([one.url for one in row.subjects]),
        "named": named,
        "unnamed": row.count - len(named),
        "details": row.details,
    }
