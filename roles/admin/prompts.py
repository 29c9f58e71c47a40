from collections.abc import Iterator, Sequence

from django import forms
from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest
from django.utils.text import Truncator

from core.admin import rights, windows
from core.admin.base import TenantSafeAdmin
from core.admin.operations import DeleteOperation, Done, Operation, RowOperation, field_of
from core.admin.panels import Panel, Table, counted, link
from core.admin.site import site
from core.errors import Invalid
from roles import actions
from roles.builtin import BUILTIN_PROMPTS
from roles.models import DeclaredRole, PromptTemplate, RoleConfiguration


@admin.register(PromptTemplate, site=site)
class PromptTemplateAdmin(TenantSafeAdmin[PromptTemplate]):
    about = f"A role names its template. One of yours replaces a built-in one ({', '.join(BUILTIN_PROMPTS)})."
    when_empty = "None of your own yet, so roles get the built-in ones."
    ordering = ["name"]
    list_display = ["name", "beginning"]
    search_fields = ["name", "text"]
    fields = ["name", "created_at", "text"]

    def beginning(self, template: PromptTemplate) -> str:
        return Truncator(template.text).chars(120)


@site.panel(PromptTemplate)
def roles_that_use(request: HttpRequest, template: PromptTemplate) -> Iterator[Table]:
    who, names_it = rights.operator(request), Q(prompt=template.name) | Q(prompt="", role=template.name)
    declared = DeclaredRole.objects.visible_to(who).filter(names_it).select_related("agent")
    rows = [
        (link(one), link(one.agent)) for one in declared.order_by("agent__namespace", "agent__name", "role")
    ]
    configurations, is_cut = windows.newest(RoleConfiguration.objects.visible_to(who))
    if count := configurations.filter(names_it).count():
        rows.append((f"{'At least ' * is_cut}{counted(count, 'role configuration')}", "Single sessions"))
    rows.append((f"{template.name}, where it is not declared", "Any agent"))
    yield Table("Roles that use it", ["Role", "Of"], rows)


class PromptField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(required=False, strip=False, widget=forms.Textarea({"rows": 14}))

    def to_python(self, value: str | None) -> str:
        # A browser sends every line break as CR LF.
        return (value or "").replace("\r\n", "\n")


@site.operation(PromptTemplate)
class AddPrompt(Operation):
    title = "Add a prompt template"

    name = field_of(PromptTemplate, "name")
    text = PromptField()

    def perform(self) -> Done:
        template, created = actions.set_prompt(self.who, **self.cleaned_data)
        if not created:  # the refusal rolls the write back
            raise Invalid("name", "A template of this name exists already.")
        return Done("The template was added.", template)


@site.operation(PromptTemplate)
class EditPrompt(RowOperation[PromptTemplate]):
    text = PromptField()

    def perform(self) -> Done:
        actions.set_prompt(self.who, self.row.name, self.cleaned_data["text"])
        return Done("The template was saved.")


@site.operation(PromptTemplate)
class DeletePrompt(DeleteOperation[PromptTemplate]):
    @property
    def explanation(self) -> str:  # type: ignore[override]
        is_built_in = self.row.name in BUILTIN_PROMPTS
        return f"These roles then get {'the built-in template' if is_built_in else 'an empty prompt'}."

    def panels(self) -> Sequence[Panel]:
        return list(roles_that_use(self.request, self.row))

    def perform(self) -> Done:
        actions.remove_prompt(self.who, self.row.name)
        return Done("The template was deleted.")
