"""Showing and editing what a role means. All, none and these are explicit, so an empty box never decides."""

from typing import Any

from django import forms
from django.contrib import admin

from core.admin.base import TenantSafeAdmin
from core.admin.operations import Operation, field_of
from core.errors import Invalid, Problem
from core.principal import Standing
from roles import name_lists
from roles.actions import Changes
from roles.models import DeclaredRole, RoleFields

_LISTS = {
    "skills": "The host's own names for its skills.",
    "tools": "Such as material.read, or the host's own. sayso.* stands for all of Sayso's.",
}


def in_words(names: list[str] | None) -> str:
    return "All" if names is None else "These: " + ", ".join(names) if names else "None"


def columns_of(role: RoleFields) -> tuple[str, str, str]:
    skills, tools = (in_words(name_lists.decode(stored)) for stored in (role.skills, role.tools))
    return skills, tools, role.prompt or role.role


class RoleAdmin(TenantSafeAdmin[Any]):
    needs = Standing.DELEGATE

    @admin.display(description="skills")
    def allowed_skills(self, role: RoleFields) -> str:
        return columns_of(role)[0]

    @admin.display(description="tools")
    def allowed_tools(self, role: RoleFields) -> str:
        return columns_of(role)[1]

    @admin.display(description="prompt template")
    def template(self, role: RoleFields) -> str:
        return columns_of(role)[2]


class RoleOperation(Operation):
    def add_role_fields(self, current: RoleFields | None = None) -> None:
        for name, hint in _LISTS.items():
            self.fields[name] = forms.ChoiceField(
                choices=[("all", "All"), ("none", "None"), ("these", "Only these")], widget=forms.RadioSelect
            )
            self.fields[f"{name}_named"] = forms.CharField(
                label=f"Names of {name}",
                required=False,
                widget=forms.Textarea({"rows": 3}),
                help_text=f"One a line, or with commas between. {hint}",
            )
            if current:
                names = name_lists.decode(getattr(current, name))
                self.initial[name] = "all" if names is None else "these" if names else "none"
                self.initial[f"{name}_named"] = "\n".join(names or ())
        self.fields["prompt"] = field_of(DeclaredRole, "prompt", initial=current and current.prompt)

    def clean(self) -> None:
        for name in _LISTS:
            choice, names = self.cleaned_data.get(name), self._named(name)
            if choice == "these" and not names:
                self.add_error(f"{name}_named", "Name at least one, or choose “None”.")
            elif choice in ("all", "none") and names:
                self.add_error(f"{name}_named", "Choose “Only these”, or empty this box.")

    def _named(self, name: str) -> list[str]:
        parts = self.cleaned_data.get(f"{name}_named", "").replace("\n", ",").split(",")
        return [part for part in parts if part.strip()]

    @property
    def changes(self) -> Changes:
        lists = {name: None if self.cleaned_data[name] == "all" else self._named(name) for name in _LISTS}
        return {**lists, "prompt": self.cleaned_data["prompt"]}

    def refuse(self, problem: Problem) -> None:
        if isinstance(problem, Invalid) and problem.field in _LISTS:
            problem = Invalid(f"{problem.field}_named", problem.message)
        super().refuse(problem)
