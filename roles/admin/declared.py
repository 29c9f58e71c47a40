from collections.abc import Iterator

from django.contrib import admin
from django.http import HttpRequest

from core.admin import rights
from core.admin.filters import AgentFilter
from core.admin.operations import AgentPartOperation, DeleteOperation, Done, RowOperation, field_of
from core.admin.panels import Table, link, url_of
from core.admin.site import site
from core.models import Agent
from core.principal import Standing
from roles import actions
from roles.admin.meaning import RoleAdmin, RoleOperation, columns_of
from roles.models import DeclaredRole

FALLBACK = "Undeclared, the role dev may use everything and every other role nothing."


@admin.register(DeclaredRole, site=site)
class DeclaredRoleAdmin(RoleAdmin):
    about = f"What a role means for an agent, unless a session says otherwise. {FALLBACK}"
    when_empty = "None are declared. Add one to limit an agent's tools, or to give it a prompt."
    ordering = ["agent__namespace", "agent__name", "role"]
    list_display = ["role", "agent", "allowed_skills", "allowed_tools", "template"]
    list_select_related = ["agent"]
    list_filter = [AgentFilter, "made_in_admin"]
    search_fields = ["role"]


@site.panel(Agent)
def roles_of(request: HttpRequest, agent: Agent) -> Iterator[Table]:
    roles = DeclaredRole.objects.visible_to(rights.operator(request)).filter(agent=agent).order_by("role")
    yield Table(
        "Roles",
        ["Role", "Skills", "Tools", "Prompt template"],
        [(link(role), *columns_of(role)) for role in roles],
        FALLBACK,
        {AddRole.title: url_of(DeclaredRole, "add", agent=agent.pk)},
    )


@site.operation(DeclaredRole)
class AddRole(AgentPartOperation, RoleOperation):
    title = "Add a role"

    role = field_of(DeclaredRole, "role")

    def prepare(self) -> None:
        super().prepare()
        self.add_role_fields()

    def perform(self) -> Done:
        agent, name = self.cleaned_data["agent"], self.cleaned_data["role"]
        actions.declare_role(self.who, agent, name, self.changes, new=True)
        return self.saved(f"The role {name} was added.", name, agent)


@site.operation(DeclaredRole)
class EditRole(RoleOperation, RowOperation[DeclaredRole]):
    needs = Standing.DELEGATE
    explanation = "A change takes effect at the agent's next call."

    def prepare(self) -> None:
        self.add_role_fields(self.row)

    def perform(self) -> Done:
        actions.declare_role(self.who, self.row.agent, self.row.role, self.changes, new=False)
        return self.saved("The role was saved.", self.row.role)


@site.operation(DeclaredRole)
class DeleteRole(DeleteOperation[DeclaredRole]):
    needs = Standing.DELEGATE
    explanation = FALLBACK

    def perform(self) -> Done:
        actions.remove_declared_role(self.who, self.row)
        return Done(f"The role {self.row.role} was deleted.", self.row.agent)
