from django.contrib import admin

from core.actions import agents
from core.admin.base import TenantSafeAdmin
from core.admin.grants import GrantAdmin, offer_grants
from core.admin.operations import Done, Operation, RowOperation, field_of
from core.admin.site import site
from core.models import Agent, AgentGroupGrant, AgentUserGrant
from core.principal import Standing


@admin.register(Agent, site=site)
class AgentAdmin(TenantSafeAdmin[Agent]):
    needs = Standing.DELEGATE
    about = "Open an agent for its preference keys, roles and brakes."
    when_empty = "None yet. Your application can declare one, or an operator adds or grants it here."
    ordering = ["namespace", "name"]
    list_display = ["agent", "title", "created_at"]
    search_fields = ["namespace", "name", "title"]
    fields = ["namespace", "name", "title", "created_at"]

    def agent(self, agent: Agent) -> str:
        return agent.full_name


@site.operation(Agent)
class AddAgent(Operation):
    title = "Add an agent"
    explanation = (
        "A host asks for it as namespace/name. Neither can change, since people's preferences go by them."
    )

    def prepare(self) -> None:
        self.fields.update({name: field_of(Agent, name) for name in ("namespace", "name", "title")})

    def perform(self) -> Done:
        agent = agents.create(self.who, **self.cleaned_data)
        return Done(f"The agent {agent} was added.", agent)


@site.operation(Agent)
class EditAgent(RowOperation[Agent]):
    needs = Standing.DELEGATE

    def prepare(self) -> None:
        self.fields["title"] = field_of(Agent, "title", initial=self.row.title)

    def perform(self) -> Done:
        agents.declare(self.who, self.row.namespace, self.row.name, self.cleaned_data["title"])
        return Done("The agent was saved.")


offer_grants(Agent)
site.register([AgentUserGrant, AgentGroupGrant], GrantAdmin)
