"""The home page's first steps, whether asking works, and for a superuser who waits for the workers."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Aggregate, Case, CharField, Count, DurationField, F, Q, QuerySet, When
from django.db.models.functions import Cast
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.html import format_html

from core import domains
from core.admin import rights, windows
from core.admin.panels import Step, Steps, Table, show_moment, show_span, url_of
from core.admin.plots import DAYS
from core.admin.site import site
from core.ids import first_id_at, made_at
from core.models import Agent, AuditEntry, ConfirmationStatus, HostKey, Round, Tenant
from core.principal import Actor, Principal, Standing
from gateway.monitoring import backlog
from materials.models import Candidate
from memories.models import FEATURE as MEMORIES
from preferences.models import PreferenceKey

MOST_TENANTS = 50

_KINDS = {"intention": "Intentions", "proposal": "Preferences", "memory": "Memories", "candidate": "Files"}
_OUTCOMES = {
    ConfirmationStatus.CONFIRMED: "Confirmed",
    ConfirmationStatus.DECLINED: "Declined",
    ConfirmationStatus.EXPIRED: "Ignored",
    ConfirmationStatus.PENDING: "Waiting",
}
_DECIDED = Q(status__in=[ConfirmationStatus.CONFIRMED, ConfirmationStatus.DECLINED])


class Median(Aggregate):
    function = "percentile_cont"
    template = "%(function)s(0.5) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field = DurationField()


@site.on_home_page
def first_steps(request: HttpRequest) -> Iterator[Steps]:
    if not rights.has_standing(request, Standing.OPERATOR):
        return
    who = rights.operator(request)
    agents = Agent.objects.visible_to(who)
    confirmed = any(
        kind.visible_to(who).filter(status=ConfirmationStatus.CONFIRMED).exists()
        for kind in domains.confirmation_kinds()
    )
    # Rounds leave with retention, and a confirmation shows that there were some.
    has_rounds = Round.objects.visible_to(who).exists() or confirmed
    steps = [
        Step(
            "Issue a host key",
            "Your application calls Sayso with it. Only a tenant admin can issue one.",
            HostKey.objects.visible_to(who).filter(revoked_at=None).exists(),
            url_of(HostKey, "add") if rights.has_standing(request, Standing.ADMIN) else "",
        ),
        Step(
            "Add an agent",
            "One for each assistant. Your application can also declare it.",
            agents.exists(),
            url_of(Agent, "add"),
        ),
        Step(
            "Say what it may remember",
            "On the agent's page, add a preference key or turn on memories.",
            PreferenceKey.objects.visible_to(who).exists()
            | agents.filter(features__contains=[MEMORIES]).exists(),
            url_of(Agent),
        ),
        Step(
            "Open a round",
            "Your application opens a session for each conversation, and a round before each reply.",
            has_rounds,
            "/api/v1/docs",
        ),
        Step(
            "Have a person confirm something",
            "The agent proposes, and your application shows the person the link to decide.",
            confirmed,
        ),
    ]
    if not (has_rounds and (confirmed or not steps[2].is_done)):
        yield Steps("First steps", steps)


@site.on_home_page
def whether_asking_works(request: HttpRequest) -> Iterator[Table]:
    if not rights.has_standing(request, Standing.OPERATOR):
        return
    who = rights.operator(request)
    # Retention takes what came to nothing first, so a longer span would flatter.
    days = min(DAYS, Tenant.objects.get(pk=who.tenant_id).history_retention_days)
    first, span = first_id_at(who.now - timedelta(days=days)), f"in the last {days} day{pluralize(days)}"
    # One start for all kinds, so that their figures can be compared.
    asked = [kind.model.objects.filter(tenant_id=who.tenant_id) for kind in domains.confirmation_kinds()]
    edges = [windows.first_outside(rows.filter(pk__gte=first)) for rows in (*asked, _about_files(who))]
    if any(edges):
        first = max(filter(None, edges))
        span = format_html("since {}", show_moment(made_at(first)))
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    medians = {}
    for kind in domains.confirmation_kinds():
        for agent, found in _outcomes(who, kind.model, first):
            medians[agent, kind.model.kind] = found.pop("median")
            counts[agent, kind.model.kind].update(found)
    for agent, status in _gone_with_their_files(who, first):
        counts[agent, Candidate.kind].update(["asked", status])
    rows = [
        (
            agent or "(the application)",
            _KINDS.get(kind, kind),
            f"{found['asked']:,}",
            *(f"{found[status]:,} ({found[status] / found['asked']:.0%})" for status in _OUTCOMES),
            show_span(medians.get((agent, kind))),
        )
        for (agent, kind), found in sorted(counts.items())
    ]
    if rows:
        yield Table(
            format_html("What people were asked {}", span),
            ["Agent", "About", "Asked", *_OUTCOMES.values(), "Median time to decide"],
            rows,
            note="Ignored: it expired undecided. The rest were replaced or withdrawn. "
            "What people ask for themselves is not counted.",
        )


def _outcomes(who: Principal, model: Any, first: UUID) -> Iterator[tuple[str, dict[str, Any]]]:
    lapsed = Q(status=ConfirmationStatus.PENDING, expires_at__lte=who.now)
    conditions = {status.value: Q(status=status) & ~lapsed for status in _OUTCOMES}
    conditions[ConfirmationStatus.EXPIRED] |= lapsed
    asked = model.objects.filter(tenant_id=who.tenant_id, pk__gte=first).exclude(origin=Actor.PERSON)
    for found in asked.values("agent_name").annotate(
        asked=Count("pk"),
        median=Median(Case(When(_DECIDED, then=F("decided_at") - F("created_at")))),
        **{status: Count("pk", filter=condition) for status, condition in conditions.items()},
    ):
        yield found.pop("agent_name"), found


def _about_files(who: Principal) -> QuerySet[AuditEntry]:
    return AuditEntry.objects.visible_to(who).filter(target_kind="candidate")


def _gone_with_their_files(who: Principal, first: UUID) -> Iterator[tuple[str, str]]:
    """A request about a file goes with the file, as nearly all do that are not confirmed. The trail stays."""
    present = Candidate.objects.filter(tenant_id=who.tenant_id, pk__gte=first)
    entries = _about_files(who).filter(pk__gte=first, target_id__gte=str(first))
    gone = entries.exclude(target_id__in=present.values(key=Cast("pk", CharField()))).order_by("pk")
    agents: dict[object, str] = {agent.pk: agent.full_name for agent in Agent.objects.visible_to(who)}
    found: dict[str, tuple[str, str]] = {}
    for target, action, actor, actor_id in gone.values_list("target_id", "action", "actor", "actor_id"):
        outcome = action.partition(".")[2]
        if outcome == "created" and actor != Actor.PERSON:
            found[target] = agents.get(actor_id, ""), ConfirmationStatus.EXPIRED
        elif target in found:
            found[target] = found[target][0], outcome
    yield from found.values()


@site.on_home_page
def queue_waits(request: HttpRequest) -> Iterator[Table]:
    if not rights.is_superuser(request):
        return
    waits = sorted(backlog.waits(timezone.now()), key=lambda wait: -wait.longest)[:MOST_TENANTS]
    tenants = Tenant.objects.defer("logo").in_bulk({wait.tenant_id for wait in waits})
    yield Table(
        "Waiting for a worker, in all tenants",
        ["Tenant", "Queue", "Jobs", "Longest wait"],
        [(tenants.get(one.tenant_id), one.queue, f"{one.jobs:,}", show_span(one.longest)) for one in waits],
        "Nothing is waiting.",
        {"All tenants": url_of(Tenant)},
    )
