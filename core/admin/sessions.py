from collections import Counter
from collections.abc import Iterator

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.filters import AgentFilter
from core.admin.panels import Table, counted, link, link_to, show_moment, url_of
from core.admin.plots import Plot, Series, stacked_bars
from core.admin.site import site
from core.models import AuditEntry, Round, Session
from core.principal import Principal
from core.records import round_counts
from core.records.activity import CoreActivity

LATEST = 10


@admin.register(Session, site=site)
class SessionAdmin(TenantSafeAdmin[Session]):
    about = "A session is one conversation between a person and an agent. The host opens it."
    when_empty = "None yet. One appears when your application opens it for a conversation."
    list_display = ["who_and_when", "agent", "role", "last_active_at", "ended_at"]
    list_select_related = ["agent"]
    list_filter = [AgentFilter, "ephemeral", "exposed", "created_at"]
    search_fields = ["owner__external_id", "id__exact", "external_id__exact"]
    indexed_search = ["external_id"]
    search_help_text = "A user id, or a session's id or external id."
    fields = [
        "owner",
        "agent",
        "role",
        "external_id",
        "project_path",
        "project",
        "time_zone",
        "ephemeral",
        "exposed",
        "created_at",
        "last_active_at",
        "idles_at",
        "ended_at",
        "id",
    ]


@site.panel(Session)
def latest_rounds(request: HttpRequest, session: Session) -> Iterator[Table]:
    rounds = Round.objects.visible_to(rights.operator(request)).filter(session=session)
    yield table_of_rounds(rounds, url_of(Round, session=session.pk))


def table_of_rounds(rounds: QuerySet[Round], url_of_all: str) -> Table:
    rows = [
        (
            link_to(Round, one.pk, show_moment(one.created_at)),
            link(one.session.agent),
            link(one.session),
            _delivered(one),
        )
        for one in rounds.select_related("session__agent").order_by("-pk")[:LATEST]
    ]
    columns = ["Round", "Agent", "In the session of", "From files"]
    return Table("Latest rounds", columns, rows, "None yet.", {"All rounds": url_of_all} if rows else {})


def _delivered(round_: Round) -> str:
    """No tick: a round that was asked for no file is complete, and may be just what someone complains of."""
    passages, checks = len(round_.record["fragments"]), len(round_.record["checks"])
    delivered = counted(passages, "passage") if passages else "nothing"
    return f"{delivered}, with {counted(checks, 'check')}" if checks else delivered


@admin.register(Round, site=site)
class RoundAdmin(TenantSafeAdmin[Round]):
    about = "A round is one model turn. Open one to see what it delivered, without anyone's text."
    when_empty = "None yet. Your application opens one before each reply."
    list_display = ["who_and_when", "agent", "role", "from_files"]
    list_select_related = ["session__agent"]
    list_filter = ["created_at"]
    linked_by = ["session"]
    search_fields = ["owner__external_id", "id__exact"]
    search_help_text = "A user id, or a round's id."
    fields = ["owner", "agent", "in_session", "expires_at", "closed_at", "request", "id"]

    def agent(self, round_: Round) -> str:
        return link(round_.session.agent)

    def from_files(self, round_: Round) -> str:
        return _delivered(round_)

    @admin.display(description="session")
    def in_session(self, round_: Round) -> str:
        return link(round_.session)

    @admin.display(description="request id")
    def request(self, round_: Round) -> str:
        trail = AuditEntry.objects.visible_to(Principal.system(round_.tenant_id))
        opened = trail.filter(round_id=round_.pk, action=CoreActivity.ROUND_OPENED)
        return opened.values_list("request_id", flat=True).first() or "-"

    def plots(self, who: Principal) -> Iterator[Plot]:
        counts = Counter({(day, "all"): count for day, count in round_counts.by_day(who).items()})
        yield stacked_bars("Rounds", counts, {"all": Series("opened", "plain")}, who.now)
