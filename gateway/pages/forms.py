from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core.auth.logins import PageRequest
from core.models import Account, Agent, Person, Tenant
from core.pages.fields import AgentField, opt_in_fields
from core.principal import Principal
from roles.builtin import DEFAULT_ROLE
from roles.forms import RoleField
from roles.models import DeclaredRole


class LoginForm(AuthenticationForm):
    """Once valid, `person` is who the login is in the wanted tenant, or else in its first one."""

    person: Person | None = None

    def __init__(self, request: HttpRequest, data: Any, *, tenant: Tenant | None) -> None:
        super().__init__(request, data)
        self.tenant = tenant

    def confirm_login_allowed(self, user: Account) -> None:
        super().confirm_login_allowed(user)
        people = user.memberships.filter(erasing=False).select_related("tenant").order_by("pk")
        self.person = people.filter(tenant=self.tenant).first() or people.first()
        if self.person is None and not user.is_superuser:
            raise forms.ValidationError(_("This login belongs to no organisation."), code="no_tenant")


class PasswordForm(PasswordChangeForm):
    def __init__(self, request: PageRequest, data: Any) -> None:
        super().__init__(request.person.account, data)
        self.request = request

    def clean_old_password(self) -> str:
        """Through `authenticate`, so that guessing here is locked out like guessing at the login page."""
        password: str = self.cleaned_data["old_password"]
        if authenticate(self.request, username=self.user.get_username(), password=password) is None:
            raise forms.ValidationError(self.error_messages["password_incorrect"], code="password_incorrect")
        return password


class TenantForm(forms.Form):
    def __init__(self, data: Any, person: Person) -> None:
        super().__init__(data)
        memberships = Person.objects.filter(account_id=person.account_id, erasing=False).exclude(pk=person.pk)
        self.others = Tenant.objects.filter(pk__in=memberships.values("tenant_id"))
        self.fields["tenant"] = forms.ModelChoiceField(
            self.others, empty_label=None, label=_("Another organisation")
        )


class PersonalKeyForm(forms.Form):
    label = forms.CharField(
        label=_("Name"),
        help_text=_("For example, the computer that will use it."),
        max_length=200,
        required=False,
    )

    def __init__(self, data: Any, who: Principal) -> None:
        super().__init__(data)
        self.agents = Agent.objects.visible_to(who).order_by("namespace", "name")
        self.declared = DeclaredRole.objects.visible_to(who)
        self.fields["agent"] = AgentField(self.agents)
        self.fields["role"] = RoleField(self.declared)
        self.fields.update(opt_in_fields(self.agents))

    def clean_role(self) -> str:
        role: str = self.cleaned_data["role"]
        if (
            role != DEFAULT_ROLE
            and not self.declared.filter(agent=self.cleaned_data.get("agent"), role=role).exists()
        ):
            raise forms.ValidationError(_("This assistant has no such role."))
        return role


class EraseForm(forms.Form):
    understood = forms.BooleanField(
        label=_("I understand that this cannot be undone"),
        error_messages={"required": _("Tick the box to erase everything.")},
    )
