"""A form for one key, with the widget that suits its schema."""

import json
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.templatetags.untrusted import show_value
from preferences.key_schemas import Schema

MOST_RADIO_BUTTONS = 12
LONGEST_LINE = 80


class _Text(forms.CharField):
    def to_python(self, value: Any) -> str:
        # Browsers send every line break as CRLF.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class _Lines(_Text):
    widget = forms.Textarea(attrs={"rows": 5})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).split("\n") if line.strip()]


class _Number(forms.FloatField):
    def clean(self, value: Any) -> float:
        number: float = super().clean(value)
        return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _one_of(options: list[Any], current: Any) -> forms.Field:
    """Choices travel as JSON, so that 1, "1" and true stay apart."""
    few = len(options) <= MOST_RADIO_BUTTONS
    return forms.TypedChoiceField(
        choices=[(json.dumps(option), show_value(option) if few else option) for option in options],
        coerce=json.loads,
        initial=json.dumps(current),
        widget=forms.RadioSelect if few else forms.Select,
    )


def _some_of(options: list[str], current: list[str] | None) -> forms.Field:
    return forms.TypedMultipleChoiceField(
        choices=[(json.dumps(option), show_value(option)) for option in options],
        coerce=json.loads,
        initial=[json.dumps(item) for item in current or ()],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


def _text(schema: Schema, current: str | None) -> forms.Field:
    is_long = max(schema.get("maxLength", 0), len(current or "")) > LONGEST_LINE or "\n" in (current or "")
    return _Text(
        initial=current,
        strip=False,
        required=bool(schema.get("minLength")),
        min_length=schema.get("minLength"),
        max_length=schema.get("maxLength"),
        widget=forms.Textarea(attrs={"rows": 5}) if is_long else forms.TextInput,
    )


def _field_for(schema: Schema, current: Any) -> forms.Field:
    if "enum" in schema:
        return _one_of(schema["enum"], current)
    bounds: dict[str, Any] = {"min_value": schema.get("minimum"), "max_value": schema.get("maximum")}
    match schema["type"]:
        case "boolean":
            return _one_of([True, False], current)
        case "integer":
            return forms.IntegerField(initial=current, **bounds)
        case "number":
            return _Number(initial=current, **bounds)
        case "array" if "enum" in schema["items"]:
            return _some_of(schema["items"]["enum"], current)
        case "array":
            return _Lines(initial=current, required=False, help_text=_("One item on each line."))
    return _text(schema, current)


class ValueForm(forms.Form):
    """It only turns text into a typed value. Proposing checks that value against the whole schema."""

    def __init__(self, data: Any, schema: Schema, current: Any) -> None:
        super().__init__(data)
        self.fields["value"] = _field_for(schema, current)
        self.fields["value"].label = _("New value")
