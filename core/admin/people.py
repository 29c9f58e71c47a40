from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest

from core.actions import administration, people
from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.filters import ChoiceFilter
from core.admin.operations import Done, Operation, RowOperation, field_of
from core.admin.panels import Links, link
from core.admin.site import site
from core.models import Account, Group, Person
from core.principal import Principal, Standing


class AccessFilter(ChoiceFilter):
    title, parameter_name = "access", "standing__exact"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, value) for value in Standing.values]

    def narrow(self, who: Principal, rows: Any, value: str) -> Any:
        return rows.filter(standing=value)


@admin.register(Person, site=site)
class PersonAdmin(TenantSafeAdmin[Person]):
    about = "A person appears when the host first names them. A tenant admin adds operators here."
    ordering = ["external_id"]
    list_display = ["external_id", "access", "created_at"]
    list_filter = [AccessFilter]
    indexed_filters = {"standing__exact": [Standing.DELEGATE, Standing.OPERATOR, Standing.ADMIN]}
    search_fields = indexed_search = ["external_id"]
    details = ["erasing"]

    @admin.display(ordering="standing")
    def access(self, person: Person) -> str:
        return person.standing


@admin.register(Account, site=site)
class AccountAdmin(TenantSafeAdmin[Account]):
    needs = Standing.ADMIN
    in_menu = False
    about = "The logins of this tenant's people. A password is issued on the person's page."
    list_display = ["person", "has_password", "is_active"]
    details = ["username"]
    search_fields = indexed_search = ["username"]

    def visible_to(self, who: Principal) -> QuerySet[Account]:
        people = Person.objects.visible_to(who)
        user_id = Subquery(people.filter(account=OuterRef("pk")).values("external_id"))
        return Account.objects.filter(memberships__in=people).annotate(user_id=user_id)

    def name_of(self, row: Account) -> str:
        return str(vars(row)["user_id"])

    def person(self, account: Account) -> str:
        return self.name_of(account)

    def has_password(self, account: Account) -> str:
        return "yes" if account.has_usable_password() else "no"


@site.panel(Person, place=1)
def groups_of(request: HttpRequest, person: Person) -> Iterator[Links]:
    groups = Group.objects.visible_to(rights.operator(request)).filter(auth_group__user=person.account_id)
    may_open = rights.has_standing(request, Standing.ADMIN)
    if titles := [link(group) if may_open else group.title for group in groups.order_by("title")]:
        yield Links("Groups", titles)


class PersonField(forms.CharField):
    """A person, by the host's user id. A tenant has too many for a list to choose from."""

    def __init__(self, who: Principal) -> None:
        super().__init__(label="User id", max_length=255, strip=False)
        self.who = who

    def clean(self, value: Any) -> Person:
        typed = super().clean(value)
        person = people.find_person(self.who, typed) or people.find_person(self.who, typed.strip())
        if person is None or person.erasing:
            raise forms.ValidationError("This tenant has no person with this user id.")
        return person


def _standing_field(initial: str) -> forms.Field:
    return forms.TypedChoiceField(
        label="Access", choices=Standing.choices, coerce=Standing, widget=forms.RadioSelect, initial=initial
    )


@site.operation(Person)
class AddPerson(Operation):
    title = "Add a person"
    explanation = "To sign in to the admin they then need a password, or the tenant's single sign-on."
    needs = Standing.ADMIN

    external_id = field_of(Person, "external_id", help_text="The host's own id for them, if it has one.")
    standing = _standing_field(Standing.OPERATOR)

    def perform(self) -> Done:
        return Done("The person was added.", administration.add_person(self.who, **self.cleaned_data))


class OnSomeoneElse(RowOperation[Person]):
    needs = Standing.ADMIN

    @classmethod
    def suits(cls, request: HttpRequest, row: Person) -> bool:
        return not row.erasing and row.pk != rights.operator(request).required_person_id


@site.operation(Person)
class ChangeStanding(OnSomeoneElse):
    slug = "standing"
    title = "Change access"

    standing = _standing_field(Standing.MEMBER)

    def perform(self) -> Done:
        administration.change_standing(self.who, self.row, self.cleaned_data["standing"])
        return Done("Their access was saved.")


@site.operation(Person)
class IssuePassword(OnSomeoneElse):
    slug = "password"
    title = button = "Issue a password"
    explanation = (
        "Whoever has the password can act as this person, so give it to them alone. It replaces their "
        "present one, signs them out, revokes their personal keys and disconnects their applications. "
        "Their activity page shows it."
    )

    @classmethod
    def suits(cls, request: HttpRequest, row: Person) -> bool:
        return super().suits(request, row) and administration.is_confined(row)

    def perform(self) -> Done:
        username, password = administration.reset_password(self.who, self.row)
        return Done("The password was issued.", secrets={"Username": username, "Password": password})
