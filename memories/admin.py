"""That people have memories, and how asking for them goes. An operator never sees their words."""

from collections.abc import Iterator

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from core.actions import agents
from core.admin.base import TenantSafeAdmin
from core.admin.confirmations import ConfirmationAdmin
from core.admin.operations import Done, RowOperation
from core.admin.panels import Table, url_of
from core.admin.site import site
from core.models import Agent
from core.principal import Principal, Standing
from memories.models import FEATURE, Memory, MemoryProposal


@admin.register(Memory, site=site)
class MemoryAdmin(TenantSafeAdmin[Memory]):
    about = "What people have confirmed about themselves. Only they and their agents see the words."
    when_empty = "Nobody has confirmed a memory yet. Turn memories on, on an agent's page."
    list_display = ["who_and_when", "agent_name", "audience", "pinned"]
    list_filter = ["audience", "origin", "created_at"]
    search_fields = ["owner__external_id", "id__exact"]
    search_help_text = "A user id, or a memory's id."
    details = ["origin", "session_id", "updated_at", "embedding_model"]

    def visible_to(self, who: Principal) -> QuerySet[Memory]:
        return super().visible_to(who).defer("text", "keywords", "embedding")


@admin.register(MemoryProposal, site=site)
class MemoryProposalAdmin(ConfirmationAdmin):
    about = "Requests to save, change or forget a memory. Only the person sees the words, and decides."
    when_empty = "No memory has been proposed lately."
    list_display = ["who_and_when", "agent_name", "action", "origin", "outcome"]
    search_fields = ["owner__external_id", "agent_name", "id__exact"]
    details = ["expires_at", "decided_at", "signed_in_by", "batch_id", "session_id", "round_id"]

    def visible_to(self, who: Principal) -> QuerySet[MemoryProposal]:
        return super().visible_to(who).defer("text", "reason", "embedding")


@site.panel(Agent, place=-2)
def memories_of(request: HttpRequest, agent: Agent) -> Iterator[Table]:
    state = "On: it can propose memories, and its rounds get them." if FEATURE in agent.features else "Off."
    yield Table(
        "Memories", [], [], state, {SwitchMemories.title: url_of(Agent, SwitchMemories.slug, agent.pk)}
    )


@site.operation(Agent)
class SwitchMemories(RowOperation[Agent]):
    slug = "memories"
    title = "Turn memories on or off"
    explanation = "Turning them off deletes nothing. The agent then gets none, and can propose none."
    # Not a delegate: it opens to this agent what people have confirmed for all their agents.
    needs = Standing.OPERATOR

    def prepare(self) -> None:
        self.fields["on"] = forms.BooleanField(
            label="Memories", required=False, initial=FEATURE in self.row.features
        )

    def perform(self) -> Done:
        agents.set_feature(self.who, self.row, FEATURE, on=self.cleaned_data["on"])
        return Done(f"Memories are {'on' if self.cleaned_data['on'] else 'off'} for {self.row}.")
