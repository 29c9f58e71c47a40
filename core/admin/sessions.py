from collections.abc import Iterator

from django.contrib import admin
from django.db.models import Value
from django.http import HttpRequest

from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.filters import AgentFilter
from core.admin.panels import Table, link_to, short_id, url_of
from core.admin.plots import Plot, Series, daily
from core.admin.site import site
from core.models import Round, Session
from core.principal import Principal

LATEST = 10


@admin.register(Session, site=site)
class SessionAdmin(TenantSafeAdmin[Session]):
    about = "A session is one conversation between a person and an agent. The host opens it."
    list_display = ["short_id", "owner", "agent", "role", "last_active_at", "ended_at"]
    list_select_related = ["owner", "agent"]
    list_filter = [AgentFilter, "ephemeral", "created_at"]
    search_fields = ["owner__external_id", "id__exact", "external_id__exact"]
    search_help_text = "A user id, or a session's id or external id."
    fields = [
        "id",
        "owner",
        "agent",
        "role",
        "external_id",
        "project_path",
        "ephemeral",
        "created_at",
        "last_active_at",
        "idles_at",
        "ended_at",
    ]


@site.panel(Session)
def latest_rounds(request: HttpRequest, session: Session) -> Iterator[Table]:
    rounds = Round.objects.visible_to(rights.operator(request)).filter(session=session).order_by("-pk")
    rows = [(link_to(Round, one.pk, short_id(one.pk)), one.role, one.created_at) for one in rounds[:LATEST]]
    every = {"All rounds": url_of(Round, session=session.pk)}
    yield Table("Latest rounds", ["Round", "Role", "Opened"], rows, links=every)


@admin.register(Round, site=site)
class RoundAdmin(TenantSafeAdmin[Round]):
    about = "A round is one model turn. Open one to see what it delivered, without anyone's text."
    list_display = ["short_id", "owner", "agent", "role", "complete", "created_at"]
    list_select_related = ["owner", "session__agent"]
    list_filter = ["created_at"]
    linked_by = ["session"]
    search_fields = ["owner__external_id", "id__exact"]
    search_help_text = "A user id, or a round's id."
    fields = ["id", "owner", "agent", "session", "created_at", "expires_at", "closed_at"]

    def agent(self, round_: Round) -> str:
        return round_.session.agent.full_name

    @admin.display(boolean=True)
    def complete(self, round_: Round) -> bool:
        return not round_.record["checks"]

    def plots(self, who: Principal) -> Iterator[Plot]:
        series = {"all": Series("opened", "plain")}
        yield daily("Rounds", self.visible_to(who), Value("all"), series, who.now)
