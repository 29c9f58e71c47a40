from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.text import capfirst

from core.actions import administration
from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.operations import DeleteOperation, Done, Operation, RowOperation, field_of
from core.admin.panels import Panel, Table, counted, link, link_to
from core.admin.people import PersonField
from core.admin.site import site
from core.models import Group, Person
from core.models.grants import GroupGrant
from core.principal import Principal, Standing

MOST_LISTED = 100


@admin.register(Group, site=site)
class GroupAdmin(TenantSafeAdmin[Group]):
    needs = Standing.ADMIN
    about = "A group can read collections and shared files, and manage agents and role configurations."
    when_empty = "None yet. Add one here, or have your application keep them in step with its directory."
    ordering = ["title"]
    list_display = ["title", "members", "managed_by_host", "created_at"]
    search_fields = ["title"]

    def visible_to(self, who: Principal) -> QuerySet[Group]:
        return super().visible_to(who).annotate(members=Count("auth_group__user"))

    def members(self, group: Group) -> int:
        return int(vars(group)["members"])


@site.panel(Group)
def members_and_grants(request: HttpRequest, group: Group) -> Iterator[Table]:
    members = Person.objects.visible_to(rights.operator(request)).filter(account__groups=group.auth_group_id)
    rows = [(link(person), person.standing) for person in members.order_by("external_id")[:MOST_LISTED]]
    note = f"Only the first {MOST_LISTED} are listed. A person's own page names their groups."
    yield Table("Members", ["User id", "Access"], rows, "Nobody yet.", note=note * (len(rows) == MOST_LISTED))
    yield _what_it_opens(request, group)


def _what_it_opens(request: HttpRequest, group: Group) -> Table:
    rows: list[tuple[object, object]] = []
    grant_models: list[Any] = [model for model in site._registry if issubclass(model, GroupGrant)]
    for grants in grant_models:
        its_admin: Any = site.get_model_admin(grants._meta.get_field("content_object").related_model)
        granted = grants.rows.filter(tenant_id=group.tenant_id, group=group.auth_group_id)
        opened = its_admin.get_queryset(request).filter(pk__in=granted.values("content_object"))
        kind = capfirst(its_admin.opts.verbose_name)
        listed = list(opened.order_by("-pk")[:MOST_LISTED])
        rows += [(link_to(its_admin.model, one.pk, its_admin.name_of(one)), kind) for one in listed]
        if len(listed) == MOST_LISTED and (more := opened.count() - MOST_LISTED):
            rows.append((f"and {more:,} more", kind))
    return Table(
        "What it gives access to", ["Name", "Kind"], rows, "Nothing is shared with it or granted to it."
    )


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
    leads = True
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

    @property
    def explanation(self) -> str:  # type: ignore[override]
        members = counted(vars(self.row)["members"], "member")
        again = " The host manages it, and may make it again, without this access." * self.row.managed_by_host
        return f"It has {members}. They lose the access below, unless they have it in another way.{again}"

    def panels(self) -> Sequence[Panel]:
        return [_what_it_opens(self.request, self.row)]

    def perform(self) -> Done:
        administration.delete_group(self.who, self.row)
        return Done("The group was deleted.")
