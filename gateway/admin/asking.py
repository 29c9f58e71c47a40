"""Whether asking people works. The home page's table and its chart are drawn from the same counts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Aggregate, Case, CharField, Count, DurationField, F, Q, QuerySet, Value, When
from django.db.models.functions import Cast, TruncDate
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import capfirst

from core import domains
from core.admin import rights, windows
from core.admin.panels import Panel, Table, counted, show_moment, show_span
from core.admin.plots import DAYS, Series, stacked_bars
from core.admin.site import site
from core.ids import first_id_at, made_at
from core.models import Agent, AuditEntry, ConfirmationStatus, Tenant
from core.principal import Actor, Principal, Standing
from materials.models import Candidate

_KINDS = {
    "intention": "Intentions",
    "proposal": "Preferences",
    "memory": "Memories",
    "candidate": "Files",
    "history": "Chat history",
}
_OTHER = "other"
_OUTCOMES: dict[str, Series] = {
    ConfirmationStatus.CONFIRMED: Series("confirmed", "good"),
    ConfirmationStatus.DECLINED: Series("declined", "bad"),
    ConfirmationStatus.EXPIRED: Series("ignored", "doubtful"),
    ConfirmationStatus.PENDING: Series("waiting", "plain"),
    _OTHER: Series("replaced", "idle"),
}
_DECIDED = Q(status__in=[ConfirmationStatus.CONFIRMED, ConfirmationStatus.DECLINED])


class Median(Aggregate):
    function = "percentile_cont"
    template = "%(function)s(0.5) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field = DurationField()


class Tally(NamedTuple):
    agent: str
    day: date
    status: str
    requests: int = 1


@site.on_home_page
def whether_asking_works(request: HttpRequest) -> Iterator[Panel]:
    if not rights.has_standing(request, Standing.OPERATOR):
        return
    who = rights.operator(request)
    first_day, first, span = _start(who)
    tallies = [(Candidate.kind, one) for one in _gone_with_their_files(who, first)]
    medians = {}
    for model in (kind.model for kind in domains.confirmation_kinds()):
        asked = _of_tenant(who, model).filter(pk__gte=first).exclude(origin=Actor.PERSON)
        tallies += [(model.kind, one) for one in _tally(who, asked)]
        waits = asked.filter(_DECIDED).values_list("agent_name")
        for agent, median in waits.annotate(median=Median(F("decided_at") - F("created_at"))):
            medians[agent, model.kind] = median
    by_agent: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    by_day: Counter[tuple[date, str]] = Counter()
    for kind, (agent, day, status, count) in tallies:
        outcome = status if status in _OUTCOMES else _OTHER
        by_agent[agent, kind][outcome] += count
        by_day[min(max(day, first_day), who.now.date()), outcome] += count
    rows = [
        (
            agent or "(the application)",
            _KINDS.get(kind, kind),
            f"{found.total():,}",
            *(f"{found[outcome]:,} ({found[outcome] / found.total():.0%})" for outcome in _OUTCOMES),
            show_span(medians.get((agent, kind))),
        )
        for (agent, kind), found in sorted(by_agent.items())
    ]
    if rows:
        outcomes = [capfirst(series.label) for series in _OUTCOMES.values()]
        yield Table(
            format_html("What people were asked {}", span),
            ["Agent", "About", "Asked", *outcomes, "Median time to decide"],
            rows,
            note="Ignored: it expired undecided. Replaced: also withdrawn, or out of date. "
            "What people ask for themselves is not counted.",
        )
        yield stacked_bars("Those requests, by day", by_day, _OUTCOMES, who.now)


def _start(who: Principal) -> tuple[date, UUID, str]:
    """The first day and the first id that are counted, and that span in words. All kinds share it."""
    # Retention takes what came to nothing first, so a longer span would flatter.
    days = min(DAYS, Tenant.objects.get(pk=who.tenant_id).history_retention_days)
    first_day = who.now.date() - timedelta(days=days - 1)
    first = first_id_at(datetime.combine(first_day, time.min, who.now.tzinfo))
    tables = [*(_of_tenant(who, kind.model) for kind in domains.confirmation_kinds()), _about_files(who)]
    if edges := [edge for rows in tables if (edge := windows.first_outside(rows.filter(pk__gte=first)))]:
        return first_day, max(edges), format_html("since {}", show_moment(made_at(max(edges))))
    return first_day, first, f"in the last {counted(days, 'day')}"


def _of_tenant(who: Principal, model: Any) -> QuerySet[Any]:
    rows: QuerySet[Any] = model.objects.filter(tenant_id=who.tenant_id)
    return rows


def _tally(who: Principal, asked: QuerySet[Any]) -> Iterator[Tally]:
    lapsed = Q(status=ConfirmationStatus.PENDING, expires_at__lte=who.now)
    outcome = Case(When(lapsed, then=Value(ConfirmationStatus.EXPIRED)), default=F("status"))
    rows = asked.annotate(day=TruncDate("created_at"), outcome=outcome)
    return map(Tally._make, rows.values_list("agent_name", "day", "outcome").annotate(Count("pk")))


def _about_files(who: Principal) -> QuerySet[AuditEntry]:
    return AuditEntry.objects.visible_to(who).filter(target_kind="candidate")


def _gone_with_their_files(who: Principal, first: UUID) -> Iterator[Tally]:
    """A request about a file goes with the file, as nearly all do that are not confirmed. The trail stays."""
    present = Candidate.objects.filter(tenant_id=who.tenant_id, pk__gte=first)
    entries = _about_files(who).filter(pk__gte=first, target_id__gte=str(first))
    gone = entries.exclude(target_id__in=present.values(key=Cast("pk", CharField()))).order_by("pk")
    agents: dict[object, str] = {agent.pk: agent.full_name for agent in Agent.objects.visible_to(who)}
    found: dict[str, Tally] = {}
    for target, at, action, actor, actor_id in gone.values_list(
        "target_id", "created_at", "action", "actor", "actor_id"
    ):
        outcome = action.partition(".")[2]
        if outcome == "created" and actor != Actor.PERSON:
            found[target] = Tally(agents.get(actor_id, ""), at.date(), ConfirmationStatus.EXPIRED)
        elif target in found:
            status = outcome if outcome in ConfirmationStatus.values else ConfirmationStatus.EXPIRED
            found[target] = found[target]._replace(status=status)
    yield from found.values()
