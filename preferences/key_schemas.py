"""The subset of JSON Schema in which an agent declares a key. Nothing is coerced."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

import re2
from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match

from core.errors import Invalid, check_limit

Schema = dict[str, Any]

_DESCRIPTIVE = frozenset({"title", "description", "default", "sensitive"})
_BOUNDS = frozenset({"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"})
_KEYWORDS_BY_TYPE: dict[str | None, frozenset[str]] = {
    "string": frozenset({"enum", "minLength", "maxLength", "pattern"}),
    "integer": _BOUNDS | {"enum"},
    "number": _BOUNDS | {"enum"},
    "boolean": frozenset({"enum"}),
    "array": frozenset({"items", "minItems", "maxItems", "uniqueItems"}),
    None: frozenset({"enum"}),
}
_RANGES = (("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems"))
_MAX_TEXT = {"title": 200, "description": 2000, "pattern": 1000}

# RE2 matches in linear time, so a declared pattern cannot stall the server.
_QUIET = re2.Options()
_QUIET.log_errors = False


def _pattern(validator: Any, pattern: str, value: object, schema: Schema) -> Iterator[ValidationError]:
    if isinstance(value, str) and not re2.search(pattern, value, _QUIET):
        yield ValidationError("no match")


_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    {"pattern": _pattern},
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int),
)
_META = Draft202012Validator(Draft202012Validator.META_SCHEMA)


def digest(schema: Schema) -> str:
    return hashlib.sha256(json.dumps(schema, sort_keys=True).encode()).hexdigest()[:32]


def objection(schema: Schema, value: object) -> str | None:
    """Why the schema does not admit the value, without repeating the value. None if it does."""
    if value is None:
        return "Null is not a value. To make the key read as null, use the action `clear`."
    error = best_match(_Validator(schema).iter_errors(value))
    if error is None:
        return None
    subject = "Each item" if error.absolute_path else "The value"
    return (
        f"{subject} must satisfy {error.validator} {json.dumps(error.validator_value, ensure_ascii=False)}."
    )


def check_value(field: str, schema: Schema, value: object) -> None:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    check_limit(field, len(text.encode()), "SAYSO_MAX_VALUE_BYTES", "bytes")
    if reason := objection(schema, value):
        raise Invalid(field, reason)


def check_schema(field: str, schema: object) -> None:
    _check_rules(field, schema, also_allowed=_DESCRIPTIVE)
    assert isinstance(schema, dict)
    if not isinstance(schema.get("sensitive", False), bool):
        raise Invalid(f"{field}.sensitive", "Give true or false.")
    if "default" in schema:
        check_value(f"{field}.default", schema, schema["default"])


def _check_rules(field: str, schema: object, *, also_allowed: frozenset[str]) -> None:
    if not isinstance(schema, dict):
        raise Invalid(field, 'Give a JSON Schema object, such as {"type": "string"}.')
    kind = schema.get("type")
    if not (isinstance(kind, str) and kind in _KEYWORDS_BY_TYPE) and (
        "type" in schema or "enum" not in schema
    ):
        raise Invalid(f"{field}.type", "Use string, integer, number, boolean or array, or give an enum.")
    supported = _KEYWORDS_BY_TYPE[kind] | also_allowed | {"type"}
    for keyword in sorted(schema.keys() - supported):
        raise Invalid(
            f"{field}.{keyword[:100]}", f"Not supported here. Use only {', '.join(sorted(supported))}."
        )
    if error := best_match(_META.iter_errors(schema)):
        path = ".".join(map(str, error.absolute_path))
        raise Invalid(
            f"{field}.{path}", f"This keyword must satisfy {error.validator} {error.validator_value}."
        )
    _check_keyword_values(field, schema)
    if "enum" in schema:
        _check_enum(f"{field}.enum", schema)
    if kind == "array":
        items = schema.get("items")
        _check_rules(f"{field}.items", items, also_allowed=frozenset({"title", "description"}))
        assert isinstance(items, dict)
        if items.get("type", "string") != "string" or not all(
            isinstance(one, str) for one in items.get("enum", ())
        ):
            raise Invalid(f"{field}.items", "A list holds strings only.")


def _check_keyword_values(field: str, schema: Schema) -> None:
    for keyword, longest in _MAX_TEXT.items():
        if len(schema.get(keyword, "")) > longest:
            raise Invalid(f"{field}.{keyword}", f"Use at most {longest:,} characters.")
    for low, high in _RANGES:
        if low in schema and high in schema and schema[low] > schema[high]:
            raise Invalid(f"{field}.{low}", f"It is above {high}, so no value would fit.")
    try:
        re2.compile(schema.get("pattern", ""), _QUIET)
    except re2.error:
        raise Invalid(
            f"{field}.pattern", "Use RE2 syntax, which has no look-around or back-references."
        ) from None


def _check_enum(field: str, schema: Schema) -> None:
    if not schema["enum"] or not all(isinstance(choice, str | int | float) for choice in schema["enum"]):
        raise Invalid(field, "List one or more strings, numbers or booleans.")
    other_rules = {keyword: rule for keyword, rule in schema.items() if keyword != "enum"}
    for choice in schema["enum"]:
        check_value(field, other_rules, choice)
