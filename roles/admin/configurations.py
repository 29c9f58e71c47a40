from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet, Value
from django.http import HttpRequest

from core.admin import rights
from core.admin.grants import GrantAdmin, offer_grants
from core.admin.operations import DeleteOperation, Done, RowOperation, field_of
from core.admin.panels import Table, link, link_to, when_made
from core.admin.site import site
from core.models import Session
from core.principal import Principal, Standing
from roles import actions
from roles.admin.meaning import RoleAdmin, RoleOperation, columns_of
from roles.models import RoleConfiguration, RoleGroupGrant, RoleUserGrant


@admin.register(RoleConfiguration, site=site)
class RoleConfigurationAdmin(RoleAdmin):
    about = "What a role means in one session. An operator adds one on the session's page."
    when_empty = "None, so each session has its agent's roles."
    list_display = [
        "role",
        "agent",
        "in_session",
        "allowed_skills",
        "allowed_tools",
        "template",
        "updated_at",
    ]
    list_select_related = ["session__agent"]
    search_fields = ["role", "session__id__exact"]
    indexed_search = ["session"]
    details = ["created_at"]

    def visible_to(self, who: Principal) -> QuerySet[Any]:
        """A delegate may not open the session."""
        rows: QuerySet[Any] = super().visible_to(who).annotate(may_follow=Value(who.sees_whole_tenant))
        return rows

    def agent(self, configuration: RoleConfiguration) -> str:
        return configuration.session.agent.full_name

    @admin.display(description="session")
    def in_session(self, configuration: RoleConfiguration) -> str:
        opened = when_made(configuration.session_id) or ""
        return (
            link_to(Session, configuration.session_id, opened)
            if vars(configuration)["may_follow"]
            else opened
        )


@site.panel(Session)
def configurations_of(request: HttpRequest, session: Session) -> Iterator[Table]:
    configurations = RoleConfiguration.objects.visible_to(rights.operator(request)).filter(session=session)
    yield Table(
        "Role configurations",
        ["Role", "Skills", "Tools", "Prompt template"],
        [(link(one), *columns_of(one)) for one in configurations.order_by("role")],
        "None, so the agent's roles apply.",
    )


@site.operation(Session)
class ConfigureRole(RoleOperation, RowOperation[Session]):
    slug = "configure-role"
    title = "Configure a role"
    explanation = "It applies in this session only, and replaces any configuration of the same role."

    role = field_of(RoleConfiguration, "role")

    def prepare(self) -> None:
        self.initial["role"] = self.row.role
        self.add_role_fields()

    def perform(self) -> Done:
        actions.configure_role(self.who, self.row, self.cleaned_data["role"], self.changes)
        return self.saved("The role was configured.", self.cleaned_data["role"])


@site.operation(RoleConfiguration)
class EditConfiguration(RoleOperation, RowOperation[RoleConfiguration]):
    needs = Standing.DELEGATE
    explanation = "A change takes effect at the agent's next call."

    def prepare(self) -> None:
        self.add_role_fields(self.row)

    def perform(self) -> Done:
        actions.configure_role(self.who, self.row.session, self.row.role, self.changes)
        return self.saved("The configuration was saved.", self.row.role)


@site.operation(RoleConfiguration)
class DeleteConfiguration(DeleteOperation[RoleConfiguration]):
    needs = Standing.DELEGATE
    explanation = "The agent's declared role then applies, or else the built-in one."

    def perform(self) -> Done:
        actions.remove_configuration(self.who, self.row.session, self.row.role)
        return Done("The configuration was deleted.")


offer_grants(RoleConfiguration)
site.register([RoleUserGrant, RoleGroupGrant], GrantAdmin)
