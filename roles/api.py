from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.urls import path
from pydantic import Field
from typing_extensions import TypedDict

from core.api import paging
from core.api.views import Answer, Endpoint, operation
from core.models import Session
from core.schemas import Input, check_name, or_else
from roles import actions, queries
from roles.models import RoleConfiguration

NAMES = '`"all"` or null: no filter. `""` or `[]`: nothing. Otherwise `"a,b"` or a list.'
Names = Annotated[str | list[str], or_else('Give "all", "", "a,b", null or a list of names.')]


class RoleBody(Input):
    skills: Names | None = Field(None, description=NAMES)
    tools: Names | None = Field(None, description=NAMES)
    prompt: str = Field("", description="A template's name. Empty: the role's name.")


class PromptBody(Input):
    text: str


class Prompt(TypedDict):
    name: str
    text: str


class StoredRole(queries.Role):
    created_at: datetime
    updated_at: datetime


def present(configuration: RoleConfiguration) -> StoredRole:
    role = queries.describe(configuration.role, "session", configuration)
    return {**role, "created_at": configuration.created_at, "updated_at": configuration.updated_at}


class RolesEndpoint(Endpoint):
    @operation("list_roles", query=paging.PageQuery, answers={200: paging.Page[StoredRole]})
    def get(self, session_id: UUID, query: paging.PageQuery) -> Answer:
        """The role configurations stored for a session."""
        session = Session.objects.visible_to(self.who).get_or_404(pk=session_id)
        return paging.page(
            self, query, present, RoleConfiguration.objects.visible_to(self.who).filter(session=session)
        )


class RoleEndpoint(Endpoint):
    @operation("get_role", answers={200: queries.Role})
    def get(self, session_id: UUID, role: str) -> Answer:
        """The role in effect."""
        return self._in_effect(self._session(session_id), check_name("role", role))

    @operation("put_role", body=RoleBody, answers={200: StoredRole})
    def put(self, session_id: UUID, role: str, body: RoleBody) -> Answer:
        """Configure a role for this session. An omitted field keeps the value in effect."""
        changes = body.model_dump(exclude_unset=True)
        return Answer(present(actions.configure_role(self.who, self._session(session_id), role, changes)))

    @operation("delete_role", answers={200: queries.Role})
    def delete(self, session_id: UUID, role: str) -> Answer:
        """Remove the session's configuration, and get the role that now applies."""
        session = self._session(session_id)
        actions.remove_configuration(self.who, session, check_name("role", role))
        return self._in_effect(session, role)

    def _session(self, session_id: UUID) -> Session:
        return Session.objects.visible_to(self.who).get_or_404(pk=session_id)

    def _in_effect(self, session: Session, role: str) -> Answer:
        return Answer(queries.role_in_effect(self.who, session.pk, session.agent_id, role))


class PromptEndpoint(Endpoint):
    @operation("put_prompt", body=PromptBody, answers={200: Prompt, 201: Prompt})
    def put(self, name: str, body: PromptBody) -> Answer:
        """Store a prompt template. It takes the place of a built-in one of the same name."""
        template, created = actions.set_prompt(self.who, name, body.text)
        return Answer(Prompt(name=template.name, text=template.text), 201 if created else 200)

    @operation("delete_prompt", answers={204: None})
    def delete(self, name: str) -> Answer:
        """Remove a prompt template."""
        actions.remove_prompt(self.who, name)
        return Answer(status=204)


urlpatterns = [
    path("sessions/<uuid:session_id>/roles", RolesEndpoint.as_view()),
    path("sessions/<uuid:session_id>/roles/<str:role>", RoleEndpoint.as_view()),
    path("prompts/<str:name>", PromptEndpoint.as_view()),
]
