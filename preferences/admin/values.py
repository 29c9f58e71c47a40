import json
from typing import Any

from django import forms

from core.admin.operations import Operation
from preferences.admin.schema_fields import read_value, write_value
from preferences.key_schemas import Schema


class ValueOperation(Operation):
    """Takes one value of a key, with a widget for the key's type."""

    def add_value_field(self, schema: Schema, current: Any = None) -> None:
        self.kind = schema.get("type", "")
        self.options = schema.get("enum", [True, False] if self.kind == "boolean" else [])
        if self.options:
            choices = [(json.dumps(option), write_value(option)) for option in self.options]
            self.fields["value"] = forms.ChoiceField(choices=choices)
            self.initial["value"] = json.dumps(current)
            return
        self.fields["value"] = forms.CharField(
            required=False,
            widget=forms.Textarea({"rows": 3}) if self.kind in ("array", "string") else None,
            help_text="One item a line." if self.kind == "array" else "",
            initial=None if current is None else write_value(current),
        )

    @property
    def value(self) -> Any:
        given = self.cleaned_data["value"]
        return json.loads(given) if self.options else read_value("value", self.kind, given)
