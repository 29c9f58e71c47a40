"""The subset of JSON Schema in which an agent declares a key. Nothing is coerced."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

import re2
from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match

from core.errors import Invalid, check_limit
from core.languages import check_translations

Schema = dict[str, Any]

_WORDING = frozenset({"title", "description", "translations"})
_DESCRIPTIVE = _WORDING | {"default", "sensitive"}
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
QUIET = re2.Options()
QUIET.log_errors = False


def _pattern(validator: Any, pattern: str, value: object, schema: Schema) -> Iterator[ValidationError]:
    if isinstance(value, str) and not re2.search(pattern, value, QUIET):
        yield ValidationError("no match")


_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    {"pattern": _pattern},
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int),
)
_META = Draft202012Validator(Draft202012Validator.META_SCHEMA)


def digest(schema: Schema) -> str:
    return hashlib.sha256(json.dumps(schema, sort_keys=True).encode()).hexdigest()[:32]


def as_enums(schema: Schema) -> Schema:
    """With labelled choices (`oneOf`) reduced to their values, which is all that they say about validity."""
    plain = {keyword: rule for keyword, rule in schema.items() if keyword != "oneOf"}
    if "oneOf" in schema:
        plain["enum"] = [choice["const"] for choice in schema["oneOf"]]
    if isinstance(schema.get("items"), dict):
        plain["items"] = as_enums(schema["items"])
    return plain


def without_translations(schema: Schema) -> Schema:
    """For a model, to which they are only cost."""
    lean = {keyword: rule for keyword, rule in schema.items() if keyword != "translations"}
    if "oneOf" in schema:
        lean["oneOf"] = list(map(without_translations, schema["oneOf"]))
    if "items" in schema:
        lean["items"] = without_translations(schema["items"])
    return lean


def objection(schema: Schema, value: object) -> str | None:
    """Why the schema does not admit the value, without repeating the value. None if it does."""
    if value is None:
        return "Null is not a value. To make the key read as null, use the action `clear`."
    error = best_match(_Validator(as_enums(schema)).iter_errors(value))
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
    check_translations(f"{field}.translations", schema.get("translations", {}))
    choices = "oneOf" if "oneOf" in schema else "enum"
    if choices == "oneOf":
        schema = _check_labelled_choices(f"{field}.oneOf", schema)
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
        _check_enum(f"{field}.{choices}", schema)
    if kind == "array":
        items = schema.get("items")
        _check_rules(f"{field}.items", items, also_allowed=_WORDING)
        assert isinstance(items, dict)
        if items.get("type", "string") != "string" or not all(
            isinstance(one, str) for one in as_enums(items).get("enum", ())
        ):
            raise Invalid(f"{field}.items", "A list holds strings only.")


def _check_labelled_choices(field: str, schema: Schema) -> Schema:
    """Gives the schema with an enum in their place, for the checks that the two share."""
    choices = schema["oneOf"]
    if "enum" in schema or schema.get("type") == "array":
        raise Invalid(field, "Give `oneOf` or `enum`, not both. For a list, it goes in `items`.")
    if not isinstance(choices, list) or not all(isinstance(one, dict) and "const" in one for one in choices):
        raise Invalid(field, 'Give a list such as [{"const": "de", "title": "German"}].')
    for number, choice in enumerate(choices):
        for keyword in sorted(choice.keys() - _WORDING - {"const"}):
            raise Invalid(
                f"{field}.{number}.{keyword[:100]}", "Use only const, title, description, translations."
            )
        if not all(isinstance(choice.get(keyword, ""), str) for keyword in ("title", "description")):
            raise Invalid(f"{field}.{number}", "A title or description is a string.")
        _check_keyword_values(f"{field}.{number}", choice)
        check_translations(f"{field}.{number}.translations", choice.get("translations", {}))
    if len({json.dumps(choice["const"]) for choice in choices}) < len(choices):
        raise Invalid(field, "List each value once.")
    return as_enums(schema)


def _check_keyword_values(field: str, schema: Schema) -> None:
    for keyword, longest in _MAX_TEXT.items():
        if len(schema.get(keyword, "")) > longest:
            raise Invalid(f"{field}.{keyword}", f"Use at most {longest:,} characters.")
    for low, high in _RANGES:
        if low in schema and high in schema and schema[low] > schema[high]:
            raise Invalid(f"{field}.{low}", f"It is above {high}, so no value would fit.")
    try:
        re2.compile(schema.get("pattern", ""), QUIET)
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
