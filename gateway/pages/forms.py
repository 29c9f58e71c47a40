from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core.models import Account, Person, Tenant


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
