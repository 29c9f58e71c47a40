from datetime import datetime
from typing import Literal
from uuid import UUID

from django.urls import path
from pydantic import Field
from typing_extensions import TypedDict

from core import models
from core.actions import groups
from core.api import paging
from core.api.views import Answer, Endpoint, operation
from core.schemas import Input, UserId, parse


class GroupBody(Input):
    members: list[UserId] = Field(
        [], fail_fast=True, description="All its members. Left out, they stay as they are."
    )


class _Member(Input):
    user: UserId


class Group(TypedDict):
    id: UUID
    name: str
    members: list[str]
    managed_by: Literal["host", "admin"]
    created_at: datetime


def _present(group: models.Group) -> Group:
    return {
        "id": group.pk,
        "name": group.title,
        "members": list(
            groups.members_of(group).order_by("external_id").values_list("external_id", flat=True)
        ),
        "managed_by": "host" if group.managed_by_host else "admin",
        "created_at": group.created_at,
    }


class GroupsEndpoint(Endpoint):
    @operation("list_groups", query=paging.PageQuery, answers={200: paging.Page[Group]})
    def get(self, query: paging.PageQuery) -> Answer:
        """Groups, newest first."""
        return paging.page(self, query, _present, models.Group.objects.visible_to(self.who))


class GroupEndpoint(Endpoint):
    @operation("get_group", answers={200: Group})
    def get(self, name: str) -> Answer:
        """A group, with its members."""
        return Answer(_present(models.Group.objects.visible_to(self.who).get_or_404(title=name)))

    @operation("put_group", body=GroupBody, answers={200: Group})
    def put(self, name: str, body: GroupBody) -> Answer:
        """Make a group, or replace its members. It can carry no right in the admin."""
        members = body.members if "members" in body.model_fields_set else None
        return Answer(_present(groups.put_group(self.who, name, members)))

    @operation("delete_group", answers={204: None})
    def delete(self, name: str) -> Answer:
        """Delete a group. Its members lose what it opened to them."""
        groups.delete_group(self.who, name)
        return Answer(status=204)


class MemberEndpoint(Endpoint):
    @operation("add_group_member", answers={204: None})
    def put(self, name: str, user: str) -> Answer:
        """Add one member."""
        groups.add_member(self.who, name, parse(_Member, {"user": user}).user)
        return Answer(status=204)

    @operation("remove_group_member", answers={204: None})
    def delete(self, name: str, user: str) -> Answer:
        """Remove one member. Their open rounds lose the group's collections at once."""
        groups.remove_member(self.who, name, user)
        return Answer(status=204)


urlpatterns = [
    path("groups", GroupsEndpoint.as_view()),
    path("groups/<name>", GroupEndpoint.as_view()),
    path("groups/<name>/members/<path:user>", MemberEndpoint.as_view()),
]
