"""Per-object grants, for any model that a delegate can be given to manage."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.http import HttpRequest

from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.operations import Done, RowOperation
from core.admin.panels import Table
from core.admin.site import site
from core.auth import permissions
from core.models import Group, Person, TenantRow
from core.models.grants import UserGrant
from core.principal import Principal, Standing


class GrantAdmin(TenantSafeAdmin[Any]):
    in_menu = False
    about = "A grant is given and revoked on the page of what it opens; a material's only by its owner."
    list_display = ["created_at", "content_object", "grantee"]
    list_select_related = ["content_object"]

    def visible_to(self, who: Principal) -> QuerySet[Any]:
        person = Person.objects.visible_to(who).filter(account=OuterRef("user")).values("external_id")
        name = Subquery(person) if issubclass(self.model, UserGrant) else F("group__tenant_group__title")
        grants: QuerySet[Any] = self.model.rows.visible_to(who).annotate(grantee=name)
        return grants

    def grantee(self, grant: Any) -> str:
        return str(grant.grantee)


def _kind_of(grantee: Person | Group) -> str:
    return "group" if isinstance(grantee, Group) else "person"


class GrantOperation(RowOperation[TenantRow]):
    def candidates(self) -> list[Person | Group]:
        raise NotImplementedError

    def prepare(self) -> None:
        self.by_id = {str(one.pk): one for one in self.candidates()}
        choices = [(pk, f"{one} ({_kind_of(one)})") for pk, one in self.by_id.items()]
        self.fields["grantee"] = forms.ChoiceField(label="Person or group", choices=[("", "———"), *choices])

    @property
    def grant(self) -> tuple[Principal, str, TenantRow, Person | Group]:
        return (
            self.who,
            f"change_{self.row._meta.model_name}",
            self.row,
            self.by_id[self.cleaned_data["grantee"]],
        )


class Give(GrantOperation):
    slug = "grant"
    title = button = "Grant"
    explanation = (
        "Let a delegate manage this, or the delegates in a group. A tenant admin appoints delegates."
    )

    def candidates(self) -> list[Person | Group]:
        delegates = Person.objects.visible_to(self.who).filter(standing=Standing.DELEGATE, erasing=False)
        return [
            *delegates.order_by("external_id"),
            *Group.objects.visible_to(self.who).filter(managed_by_host=False).order_by("title"),
        ]

    def perform(self) -> Done:
        permissions.grant(*self.grant)
        return Done("The grant was given.")


class Revoke(GrantOperation):
    slug = "revoke"
    title = "Revoke a grant"
    button = "Revoke"

    def candidates(self) -> list[Person | Group]:
        return permissions.grantees(self.row)

    def perform(self) -> Done:
        permissions.revoke(*self.grant)
        return Done("The grant was revoked.")


def _grantees(request: HttpRequest, row: TenantRow) -> Iterator[Table]:
    if rights.has_standing(request, Standing.OPERATOR):
        rows = [(one, _kind_of(one)) for one in permissions.grantees(row)]
        yield Table("Granted to", ["Name", "Kind"], rows, "Nobody. Operators need no grant.")


def offer_grants(model: type[TenantRow]) -> None:
    site.operation(model)(Give)
    site.operation(model)(Revoke)
    site.panel(model, place=1)(_grantees)
