"""That people have chat history, and how much. An operator never sees its words."""

from collections.abc import Iterator

from django import forms
from django.contrib import admin
from django.db.models import Count, QuerySet, Value
from django.http import HttpRequest

from core.admin import rights, windows
from core.admin.base import TenantSafeAdmin
from core.admin.confirmations import ConfirmationAdmin
from core.admin.operations import Done, RowOperation
from core.admin.panels import Table, counted, url_of
from core.admin.plots import Plot, Series, daily
from core.admin.site import site
from core.models import Agent, OwnedRow
from core.principal import Principal, Standing
from history import queries
from history.actions import switching
from history.models import Choice, DeletedKey, Excerpt, HistoryRequest, Message, Pack, PackingJob

MODES = {
    "off": "Off: it keeps and recalls no messages.",
    "ask": "Each person is asked once, and nothing is kept before their yes.",
    "on": "On for everyone who has not turned it off. The application has their agreement.",
}


@admin.register(Message, site=site)
class MessageAdmin(TenantSafeAdmin[Message]):
    about = "What people have said to agents with chat history. Only they and that agent see the words."
    when_empty = "None are kept. Set chat history on an agent's page."
    list_display = ["who_and_when", "agent_name", "said_at"]
    search_fields = ["owner__external_id", "id__exact"]
    search_help_text = "A user id, or a message's id."
    details = ["project", "session_id", "round_id", "created_at"]

    def visible_to(self, who: Principal) -> QuerySet[Message]:
        return super().visible_to(who).defer("text")

    def plots(self, who: Principal) -> Iterator[Plot]:
        kept = {"all": Series("messages kept", "plain")}
        yield daily("Chat history", self.visible_to(who), Value("all"), kept, who.now)


@admin.register(Choice, site=site)
class ChoiceAdmin(TenantSafeAdmin[Choice]):
    in_menu = False
    about = (
        "People's own yes or no to chat history. Only they can change it. Without an agent, it is for all."
    )
    list_display = ["who_and_when", "agent_name", "is_on"]
    search_fields = ["owner__external_id"]


@admin.register(HistoryRequest, site=site)
class HistoryRequestAdmin(ConfirmationAdmin):
    in_menu = False
    about = "Requests to keep chat history, or to forget some messages. Only the person decides them."
    list_display = ["who_and_when", "agent_name", "action", "outcome"]
    search_fields = ["owner__external_id", "agent_name", "id__exact"]
    details = ["expires_at", "decided_at", "signed_in_by", "session_id"]

    def visible_to(self, who: Principal) -> QuerySet[HistoryRequest]:
        return super().visible_to(who).defer("reason")


@admin.register(DeletedKey, Excerpt, Pack, PackingJob, site=site)
class UpkeepAdmin(TenantSafeAdmin[OwnedRow]):
    in_menu = False
    about = "Rows by which chat history is searched, and deleted messages are kept out."
    list_display = ["who_and_when"]

    def visible_to(self, who: Principal) -> QuerySet[OwnedRow]:
        return super().visible_to(who).only("owner", "created_at")


@site.panel(Agent, place=-1)
def history_of(request: HttpRequest, agent: Agent) -> Iterator[Table]:
    links = {SetHistory.title: url_of(Agent, SetHistory.slug, agent.pk)}
    state = MODES[queries.mode_of(agent)]
    if rights.has_standing(request, Standing.OPERATOR):
        state = f"{state} {_how_much(rights.operator(request), agent)}"
    yield Table("Chat history", [], [], state, links)


def _how_much(who: Principal, agent: Agent) -> str:
    newest, is_cut = windows.newest(Message.objects.visible_to(who))
    found = newest.filter(agent_name=agent.full_name).aggregate(
        messages=Count("pk"), people=Count("owner", distinct=True)
    )
    if not found["messages"]:
        return ""
    kept = f"{counted(found['messages'], 'message')} of {counted(found['people'], 'pe', 'rson,ople')}"
    return f"Kept: {'at least ' * is_cut}{kept}."


@site.operation(Agent)
class SetHistory(RowOperation[Agent]):
    slug = "chat-history"
    title = "Set chat history"
    explanation = "This deletes nothing, and never turns history back on for someone who has turned it off."
    needs = Standing.OPERATOR

    def prepare(self) -> None:
        self.fields["history"] = forms.ChoiceField(
            choices=list(MODES.items()), initial=queries.mode_of(self.row), widget=forms.RadioSelect
        )

    def perform(self) -> Done:
        switching.set_mode(self.who, self.row, self.cleaned_data["history"])
        return Done(MODES[self.cleaned_data["history"]])
