"""How agents' wants stand and fade. What a want says is never shown to an operator."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import DateTimeField, F, QuerySet, Value
from django.http import HttpRequest
from django.utils.text import capfirst

from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.confirmations import ConfirmationAdmin
from core.admin.filters import AgentFilter, ChoiceFilter
from core.admin.operations import Done, RowOperation, field_of
from core.admin.panels import Notice, Table, show_moment, url_of
from core.admin.plots import Plot, curve
from core.admin.site import site
from core.admin.tenants import last_run
from core.models import Agent, Tenant
from core.principal import Principal, Standing
from intentions import decay, queries
from intentions.actions import lifecycle
from intentions.models import (
    UNRESOLVED,
    Brakes,
    Intention,
    IntentionRequest,
    IntentionStatus,
    LastOffer,
    Pause,
)

PLOT_STEPS = 40


class StatusFilter(ChoiceFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return IntentionStatus.choices

    def narrow(self, who: Principal, rows: Any, value: str) -> Any:
        return queries.with_status(rows, IntentionStatus(value))


@admin.register(Intention, site=site)
class IntentionAdmin(TenantSafeAdmin[Intention]):
    about = "What agents mean to bring up. Only the person and the agent see what one says."
    when_empty = "No agent has logged an intention."
    list_display = ["who_and_when", "agent", "status_now", "salience_now", "next_offer", "surfacings"]
    list_select_related = ["agent"]
    list_filter = [StatusFilter, AgentFilter]
    search_fields = ["owner__external_id", "id__exact"]
    search_help_text = "A user id, or an intention's id."
    details = ["created_at", "not_before", "last_surfaced_at", "resolved_at"]

    def notices(self, who: Principal) -> Iterator[Notice]:
        tenant = Tenant.objects.get(pk=who.tenant_id)
        yield last_run(
            "Old intentions last faded", "intentions.decay", tenant.last_decayed_at, tenant, who.now
        )

    def visible_to(self, who: Principal) -> QuerySet[Intention]:
        intentions = queries.at_present(super().visible_to(who), who.now).defer("content")
        timed: QuerySet[Intention] = intentions.annotate(lapses=F("lapses_at"), now=Value(who.now))
        return timed

    @admin.display(description="status")
    def status_now(self, intention: Any) -> str:
        return str(IntentionStatus(intention.present_status).label)

    @admin.display(description="salience", ordering="present_salience")
    def salience_now(self, intention: Any) -> str:
        return f"{intention.present_salience:.2f}"

    @admin.display(description="next possible offer")
    def next_offer(self, intention: Any) -> str | None:
        if intention.present_status not in UNRESOLVED:
            return "never"
        if intention.offers_left <= 0:
            return "never: no offers left"
        if intention.next_offer_at >= intention.lapses:
            return "never: it fades first"
        if intention.withheld:
            return "never: a file that the agent had read was deleted"
        if intention.unconfirmed_until:
            return "in other sessions, once the person confirms it"
        if intention.paused:
            return "when the person ends their pause"
        return "now" if intention.next_offer_at <= intention.now else show_moment(intention.next_offer_at)


@site.panel(Intention)
def salience_over_time(request: HttpRequest, intention: Any) -> Iterator[Plot]:
    """From when it was last logged, which is as far back as its salience is known, to when it ends."""
    first = min(intention.anchored_at, intention.now)
    last = max(intention.resolved_at or intention.lapses, first + timedelta(minutes=1))
    moments = [first + (last - first) * step / PLOT_STEPS for step in range(PLOT_STEPS + 1)]
    moments += [intention.now] if intention.now < last else []
    half_life = queries.brake("half_life_seconds")
    row = Intention.objects.visible_to(rights.operator(request)).filter(
        agent=intention.agent_id, pk=intention.pk
    )
    values = row.values_list(
        *(decay.salience_at(Value(at, DateTimeField()), half_life) for at in moments)
    ).get()
    is_over = intention.present_status not in UNRESOLVED
    legend = "until it ended" if is_over else "unless it is logged again; the dot is now"
    yield curve("Salience over time", dict(zip(moments, values, strict=True)), intention.now, legend)


@admin.register(IntentionRequest, site=site)
class IntentionRequestAdmin(ConfirmationAdmin):
    in_menu = False
    about = "Intentions from exposed sessions, which reach other sessions only once the person confirms them."
    list_display = ["who_and_when", "agent_name", "outcome"]
    search_fields = ["owner__external_id", "agent_name", "id__exact"]
    details = ["expires_at", "decided_at", "signed_in_by", "session_id", "round_id"]


@admin.register(Brakes, site=site)
class BrakesAdmin(TenantSafeAdmin[Brakes]):
    needs = Standing.DELEGATE
    in_menu = False
    about = "The agents whose brakes were changed. Set them on the agent's page."
    list_display = ["created_at", "agent"]
    details = Brakes.NAMES
    list_select_related = ["agent"]

    def trail_query(self, row: Brakes) -> str:
        return f"brakes {row.agent_id}"


@site.panel(Agent)
def brakes_of(request: HttpRequest, agent: Agent) -> Iterator[Table]:
    brakes = queries.brakes_of(agent.pk)
    rows = [_in_words(name, getattr(brakes, name)) for name in Brakes.NAMES]
    links = {SetBrakes.title: url_of(Agent, SetBrakes.slug, agent.pk)}
    yield Table("Brakes on intentions", ["Brake", "Value"], rows, links=links)


def _in_words(name: str, value: int) -> tuple[str, str]:
    label = capfirst(name.removesuffix("_seconds").replace("_", " "))
    if isinstance(value, bool):
        return label, "yes" if value else "no"
    return label, str(timedelta(seconds=value)).removesuffix(", 0:00:00") if name.endswith(
        "_seconds"
    ) else str(value)


@site.operation(Agent)
class SetBrakes(RowOperation[Agent]):
    slug = "brakes"
    title = "Set brakes"
    explanation = "How rarely this agent may raise its intentions. An hour is 3600 seconds, and a day 86400."
    needs = Standing.DELEGATE

    def prepare(self) -> None:
        brakes = queries.brakes_of(self.row.pk)
        self.fields.update(
            {name: field_of(Brakes, name, initial=getattr(brakes, name)) for name in Brakes.NAMES}
        )

    def perform(self) -> Done:
        lifecycle.set_brakes(self.who, self.row, self.cleaned_data)
        return Done("The brakes were saved.")


@admin.register(LastOffer, site=site)
class LastOfferAdmin(TenantSafeAdmin[LastOffer]):
    in_menu = False
    about = "When each agent last offered each person anything. The minimum gap counts from here."
    list_display = ["who_and_when", "agent", "offered_at"]
    list_select_related = ["agent"]
    search_fields = ["owner__external_id"]


@admin.register(Pause, site=site)
class PauseAdmin(TenantSafeAdmin[Pause]):
    in_menu = False
    about = "The people who have paused all intentions. Only they can end that."
    list_display = ["who_and_when"]
    search_fields = ["owner__external_id"]
