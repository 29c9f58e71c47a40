"""The home page's first steps, and for a superuser who waits for the workers."""

from collections.abc import Iterator

from django.http import HttpRequest
from django.utils import timezone

from core import domains
from core.admin import rights
from core.admin.panels import Step, Steps, Table, show_span, url_of
from core.admin.site import site
from core.models import Agent, ConfirmationStatus, HostKey, Round, Tenant
from core.principal import Standing
from gateway.monitoring import backlog
from history.models import FEATURE as HISTORY
from memories.models import FEATURE as MEMORIES
from preferences.models import PreferenceKey

MOST_TENANTS = 50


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
    may_propose = (
        PreferenceKey.objects.visible_to(who).exists() | agents.filter(features__contains=[MEMORIES]).exists()
    )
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
            "On the agent's page, turn on memories or chat history, or add a preference key.",
            may_propose | agents.filter(features__contains=[HISTORY]).exists(),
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
    if not (has_rounds and (confirmed or not may_propose)):
        yield Steps("First steps", steps)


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
