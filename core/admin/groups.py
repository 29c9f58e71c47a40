from collections.abc import Iterator

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest

from core.actions import administration
from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.operations import DeleteOperation, Done, Operation, RowOperation, field_of
from core.admin.panels import Table, link
from core.admin.people import PersonField
from core.admin.site import site
from core.models import Group, Person
from core.principal import Principal, Standing


@admin.register(Group, site=site)
class GroupAdmin(TenantSafeAdmin[Group]):
    needs = Standing.ADMIN
    about = "People share materials with groups, and operators grant agents and role configurations to them."
    ordering = ["title"]
    list_display = ["title", "members", "managed_by_host", "created_at"]
    search_fields = ["title"]

    def visible_to(self, who: Principal) -> QuerySet[Group]:
        return super().visible_to(who).annotate(members=Count("auth_group__user"))

    def members(self, group: Group) -> int:
        return int(vars(group)["members"])


@site.panel(Group)
def members_of(request: HttpRequest, group: Group) -> Iterator[Table]:
    members = Person.objects.visible_to(rights.operator(request)).filter(account__groups=group.auth_group_id)
    rows = [(link(person), person.standing) for person in members.order_by("external_id")]
    yield Table("Members", ["User id", "Standing"], rows, "Nobody yet.")


@site.operation(Group)
class AddGroup(Operation):
    title = "Add a group"
    needs = Standing.ADMIN

    def prepare(self) -> None:
        self.fields["title"] = field_of(Group, "title")

    def perform(self) -> Done:
        return Done("The group was added.", administration.create_group(self.who, self.cleaned_data["title"]))


@site.operation(Group)
class RenameGroup(RowOperation[Group]):
    title = "Rename"
    needs = Standing.ADMIN

    @classmethod
    def suits(cls, request: HttpRequest, row: Group) -> bool:
        return not row.managed_by_host

    def prepare(self) -> None:
        self.fields["title"] = field_of(Group, "title", initial=self.row.title)

    def perform(self) -> Done:
        administration.rename_group(self.who, self.row, self.cleaned_data["title"])
        return Done("The group was renamed.")


class MemberOperation(RowOperation[Group]):
    needs = Standing.ADMIN

    def prepare(self) -> None:
        self.fields["user"] = PersonField(self.who)
        if self.row.managed_by_host:
            self.fields["user"].help_text = (
                "The host manages this group, and its next list of members undoes this. "
                "Make the change there too."
            )


@site.operation(Group)
class AddMember(MemberOperation):
    slug = "add-member"
    title = "Add a member"
    button = "Add"
    explanation = "They can then read every material that was shared with the group."

    def perform(self) -> Done:
        administration.add_member(self.who, self.row, self.cleaned_data["user"])
        return Done("The member was added.")


@site.operation(Group)
class RemoveMember(MemberOperation):
    slug = "remove-member"
    title = "Remove a member"
    button = "Remove"

    def perform(self) -> Done:
        administration.remove_member(self.who, self.row, self.cleaned_data["user"])
        return Done("The member was removed.")


@site.operation(Group)
class DeleteGroup(DeleteOperation[Group]):
    needs = Standing.ADMIN
    explanation = "Its members lose whatever was shared with the group or granted to it."

    def perform(self) -> Done:
        administration.delete_group(self.who, self.row)
        return Done("The group was deleted.")
