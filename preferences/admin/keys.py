import json
from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils.html import format_html

from core.admin import rights
from core.admin.base import TenantSafeAdmin
from core.admin.filters import AgentFilter
from core.admin.operations import AgentPartOperation, DeleteOperation, Done, Operation, RowOperation, field_of
from core.admin.panels import Table, link, url_of
from core.admin.site import site
from core.errors import Invalid, Problem
from core.models import Agent
from core.principal import Standing
from core.schemas import check_storable
from core.templatetags.untrusted import show_value
from preferences.actions import declarations
from preferences.admin import schema_fields
from preferences.models import Policy, PreferenceKey
from preferences.rules import in_words as rules_in_words


@admin.register(PreferenceKey, site=site)
class PreferenceKeyAdmin(TenantSafeAdmin[PreferenceKey]):
    needs = Standing.DELEGATE
    about = "The preferences that each agent declares. Open one to set the tenant's value, or to propose one."
    when_empty = "None yet. A key is a setting that your own code reads, such as the language."
    ordering = ["agent__namespace", "agent__name", "position"]
    list_display = ["key", "agent", "kind", "default", "tenant_value"]
    list_select_related = ["agent", "policy"]
    list_filter = [AgentFilter, "made_in_admin"]
    search_fields = ["key"]
    fields = ["key", "agent", "kind", "default", "tenant_value", "schema"]

    @admin.display(description="type")
    def kind(self, key: PreferenceKey) -> str:
        return _type_of(key)

    def default(self, key: PreferenceKey) -> str | None:
        return _default_of(key)

    def tenant_value(self, key: PreferenceKey) -> str | None:
        return _tenant_value_of(key)


def _type_of(key: PreferenceKey) -> str:
    return (
        "One of a list"
        if key.schema.keys() & {"enum", "oneOf"}
        else dict(schema_fields.TYPES)[key.schema["type"]]
    )


def _default_of(key: PreferenceKey) -> str | None:
    return show_value(key.schema["default"]) if "default" in key.schema else None


def _tenant_value_of(key: PreferenceKey) -> str | None:
    policy: Policy | None = getattr(key, "policy", None)
    if policy is None:
        return None
    if not policy.is_in_force:
        return format_html("{} (not in force: the key no longer admits it)", show_value(policy.value))
    return format_html("{} {}", show_value(policy.value), "(locked)" if policy.locked else "")


@site.panel(Agent)
def keys_of(request: HttpRequest, agent: Agent) -> Iterator[Table]:
    keys = PreferenceKey.objects.visible_to(rights.operator(request)).filter(agent=agent)
    yield Table(
        "Preference keys",
        ["Key", "Type", "Default", "Tenant value"],
        [
            (link(key), _type_of(key), _default_of(key), _tenant_value_of(key))
            for key in keys.select_related("policy").order_by("position")
        ],
        "None yet.",
        {AddKey.title: url_of(PreferenceKey, "add", agent=agent.pk)},
    )


def _optional(help_text: str = "", rows: int = 0) -> forms.CharField:
    widget = forms.Textarea({"rows": rows}) if rows else None
    return forms.CharField(required=False, help_text=help_text, widget=widget)


class KeyOperation(Operation):
    needs = Standing.DELEGATE

    def add_schema_fields(self) -> None:
        self.fields.update(
            type=forms.ChoiceField(choices=schema_fields.TYPES, required=False, initial="string"),
            title=_optional("What people see on the confirm form. Empty: the key."),
            description=_optional("Shown to people and to the agent.", rows=2),
            choices=_optional("One a line, with a label if you like: de = German. Empty: any value.", rows=3),
            default=_optional("For a list, one item a line. For yes or no, write yes or no.", rows=1),
            minimum=_optional("For numbers."),
            maximum=_optional("For numbers."),
            pattern=_optional("For text: a regular expression, in RE2's syntax."),
            sensitive=forms.BooleanField(
                required=False, help_text="Confirming a change takes a fresh sign-in, and never one by link."
            ),
            rules=_optional('Further JSON Schema keywords, such as {"maxLength": 40}.', rows=2),
        )
        self.fields["rules"].label = "Other rules"

    def clean_rules(self) -> dict[str, Any]:
        try:
            rules = json.loads(self.cleaned_data["rules"] or "{}")
        except (ValueError, RecursionError):
            rules = None
        if not isinstance(rules, dict):
            raise forms.ValidationError('Write a JSON object, such as {"maxLength": 40}.')
        return rules

    def declare(self, agent: Agent, key: str, *, new: bool) -> Done:
        schema = schema_fields.to_schema(self.cleaned_data)
        check_storable(schema, ("schema",))
        if "default" in schema and not schema_fields.admits_its_default(schema):
            raise Invalid("default", f"That does not fit the key. {rules_in_words(schema)}")
        declared = declarations.declare_key(self.who, agent, key, schema, new=new)
        policy = Policy.objects.filter(key=declared).first()
        if policy and not policy.is_in_force:
            messages.warning(
                self.request,
                "The key no longer admits the tenant's value, so that value and any lock are not in force. "
                "Set the tenant's value again.",
            )
        return Done(f"The key {key} was saved.", declared)

    def refuse(self, problem: Problem) -> None:
        if isinstance(problem, Invalid):
            problem = schema_fields.at_its_field(problem, self.cleaned_data)
        super().refuse(problem)


@site.operation(PreferenceKey)
class AddKey(AgentPartOperation, KeyOperation):
    title = "Add a key"

    key = field_of(PreferenceKey, "key", help_text="What the agent calls it, such as language.")

    def prepare(self) -> None:
        super().prepare()
        self.add_schema_fields()

    def perform(self) -> Done:
        return self.declare(self.cleaned_data["agent"], self.cleaned_data["key"], new=True)


@site.operation(PreferenceKey)
class EditKey(KeyOperation, RowOperation[PreferenceKey]):
    explanation = "A saved value that the key no longer admits is kept, and skipped."

    def prepare(self) -> None:
        self.add_schema_fields()
        self.initial = schema_fields.to_fields(self.row.schema)

    def perform(self) -> Done:
        return self.declare(self.row.agent, self.row.key, new=False)


@site.operation(PreferenceKey)
class DeleteKey(DeleteOperation[PreferenceKey]):
    needs = Standing.DELEGATE
    explanation = "The tenant's value goes with it. What people saved is kept, and skipped."

    def perform(self) -> Done:
        declarations.remove_key(self.who, self.row)
        return Done(f"The key {self.row.key} was deleted.", self.row.agent)
