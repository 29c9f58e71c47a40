"""What people call a key and its choices, in the page's language."""

import json
from typing import Any

from core.languages import translated
from preferences.key_schemas import Schema


def title_of(schema: Schema) -> str:
    return translated(schema.get("translations", {}), "title") or str(schema.get("title", ""))


def description_of(schema: Schema) -> str:
    return translated(schema.get("translations", {}), "description") or str(schema.get("description", ""))


def choice_for(schema: Schema, value: Any) -> Schema:
    """Empty for a value that is not among labelled choices. As JSON, because to Python True == 1."""
    choices = schema.get("items", schema).get("oneOf", ())
    return next((one for one in choices if json.dumps(one["const"]) == json.dumps(value)), {})


def labelled(schema: Schema, value: Any) -> Any:
    """The value, with each choice in it replaced by its label."""
    if isinstance(value, list):
        return [labelled(schema, item) for item in value]
    return title_of(choice_for(schema, value)) or value


def for_card(schema: Schema, value: Any) -> dict[str, Any]:
    """`label` and `translations` of a pending proposal. The host's card knows the person's language."""
    choices = [choice_for(schema, item) for item in (value if isinstance(value, list) else [value])]
    choices = choices if all(choice.get("title") for choice in choices) else []

    def title_in(part: Schema, tag: str) -> str:
        return str(part.get("translations", {}).get(tag, {}).get("title") or part.get("title", ""))

    def texts(tag: str) -> dict[str, str]:
        both = {"title": title_in(schema, tag), "label": ", ".join(title_in(one, tag) for one in choices)}
        return {name: text for name, text in both.items() if text}

    tags = sorted({tag for part in (schema, *choices) for tag in part.get("translations", ())})
    given = {"label": texts("").get("label"), "translations": {tag: texts(tag) for tag in tags}}
    return {name: part for name, part in given.items() if part}
