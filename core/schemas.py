"""The vocabulary of request bodies and tool arguments. Types are strict, and unknown fields are refused."""

import math
import re
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, TypeVar
from uuid import UUID

from django.conf import settings
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)
from pydantic_core import ErrorDetails

from core.errors import Invalid, Malformed, NotFound, check_limit, describe_limit
from core.models.agents import NAME_PATTERN, NAME_RULE

I = TypeVar("I", bound="Input")  # noqa: E741

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_LATEST = datetime(9000, 1, 1, tzinfo=UTC)
_EARLIEST = datetime(100, 1, 1, tzinfo=UTC)
TEN_YEARS = 10 * 366 * 86_400


class Input(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)
    # Fields in which a character that cannot be stored is replaced, where it is otherwise refused.
    mended_fields: ClassVar[tuple[str, ...]] = ()


class NoArguments(Input):
    pass


def _written_as_date(value: Any) -> Any:
    if not (isinstance(value, str) and re.match(r"\d{4}-", value)):
        raise ValueError("Give a date or a time, such as 2030-01-31T09:00:00Z.")
    return value


def _within_reach(moment: datetime) -> datetime:
    moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    if not _EARLIEST < moment < _LATEST:
        raise ValueError("Give a year between 100 and 9000.")
    return moment


def or_else(advice: str) -> WrapValidator:
    """For a union: one plain refusal at the field, instead of one for each of its members."""

    def validate(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(value)
        except ValidationError:
            raise ValueError(advice) from None

    return WrapValidator(validate)


def batch_of(field: str) -> BeforeValidator:
    """For a list: refuse too many items by their count, before any of them is validated."""

    def validate(items: Any) -> Any:
        if isinstance(items, list):
            check_limit(field, len(items), "SAYSO_MAX_BATCH_ITEMS", f"{field} in a batch")
        return items

    return BeforeValidator(validate)


def _possible_id(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
    """Callers need not know what our ids look like: a text that is none names nothing."""
    try:
        return handler(value)
    except ValidationError:
        if isinstance(value, str):
            raise NotFound(f"Nothing has the id {value[:100]}. Check it.") from None
        raise


Id = Annotated[UUID, Field(strict=False), WrapValidator(_possible_id)]
Moment = Annotated[
    datetime, Field(strict=False), BeforeValidator(_written_as_date), AfterValidator(_within_reach)
]
Name = Annotated[str, Field(pattern=f"^{NAME_PATTERN}$")]
AgentName = Annotated[str, Field(pattern=f"^{NAME_PATTERN}/{NAME_PATTERN}$", description="`namespace/name`")]
Project = Annotated[
    str,
    Field(
        min_length=1,
        max_length=200,
        description="The host's lasting name for a project. What is remembered in one stays in it.",
    ),
]
UserId = Annotated[str, Field(min_length=1, max_length=255, description="The host's own id for the person.")]


def parse(schema: type[I], data: object, *, from_text: bool = False) -> I:
    """Validate decoded JSON, or with `from_text` the strings of a query or form."""
    if not isinstance(data, dict):
        raise Invalid("body", "Send a JSON object.")
    mended = [name for name in schema.mended_fields if isinstance(data.get(name), str)]
    data = data | {name: _UNSTORABLE.sub("\ufffd", data[name]) for name in mended}
    check_storable(data, ())
    try:
        return schema.model_validate(data, strict=False if from_text else None)
    except ValidationError as refusal:
        # Where a field may be left out and null means nothing else, null means that. Models send it.
        nulls = {error["loc"][0] for error in refusal.errors() if error["input"] is None}
        optional = {name for name, field in schema.model_fields.items() if not field.is_required()}
        if omitted := {name for name in nulls & optional if data[name] is None}:
            return parse(schema, {name: data[name] for name in data.keys() - omitted}, from_text=from_text)
        # JSON Schema counts 3.0 as an integer, and Gemini writes every number so.
        if whole := {error["input"] for error in refusal.errors() if _is_whole_float(error)}:
            return parse(schema, _as_integers(data, whole), from_text=from_text)
        errors = [
            {"field": _path(error["loc"]), "message": _explain(error)} for error in refusal.errors()[:20]
        ]
        raise Invalid(errors[0]["field"], errors[0]["message"], errors=errors) from None


def _is_whole_float(error: ErrorDetails) -> bool:
    given = error["input"]
    return error["type"] == "int_type" and type(given) is float and given.is_integer()


def _as_integers(value: Any, which: set[float]) -> Any:
    if isinstance(value, dict):
        return {key: _as_integers(item, which) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_integers(item, which) for item in value]
    return int(value) if type(value) is float and value in which else value


def check_name(field: str, name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise Invalid(field, NAME_RULE)
    return name


def too_deep() -> Malformed:
    limit = "SAYSO_MAX_JSON_DEPTH"
    return Malformed(
        f"The JSON is nested too deeply. {describe_limit(limit, 'levels')}", code="too_deep", limit=limit
    )


def check_storable(value: object, path: tuple[str | int, ...], depth: int = 1) -> None:
    if isinstance(value, str):
        if _UNSTORABLE.search(value):
            raise Invalid(_path(path), "Remove the NUL character or lone surrogate.")
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise Invalid(_path(path), "The number is too large.")
    elif isinstance(value, dict | list):
        if depth > settings.SAYSO_MAX_JSON_DEPTH:
            raise too_deep()
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            check_storable(key, (*path, key), depth)
            check_storable(item, (*path, key), depth + 1)


def _path(location: tuple[str | int, ...]) -> str:
    return _UNSTORABLE.sub("\ufffd", ".".join(str(part)[:100] for part in location)) or "body"


def _explain(error: ErrorDetails) -> str:
    match error["type"]:
        case "extra_forbidden":
            return "There is no such field. Leave it out."
        case "missing":
            return "This field is required."
        case "string_pattern_mismatch" if f"{NAME_PATTERN}/" in error["msg"]:
            return "Give the agent as namespace/name."
        case "string_pattern_mismatch" if NAME_PATTERN in error["msg"]:
            return NAME_RULE
        case _:
            return error["msg"].removeprefix("Value error, ").rstrip(".") + "."


Exposed = Annotated[
    bool,
    Field(
        description="True if the agent may read an outsider's words that Sayso does not see, such as web "
        "pages or mail. A session stays exposed."
    ),
]
