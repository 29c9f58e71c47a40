"""Short handles, which stand for ids in what the model reads. An id costs about five times the tokens.

A round's part puts `handles.of(row_id)` into its `data`, and whole ids everywhere else. A tool gives its
argument the type `Reference`, which takes either, and passes it to `handles.resolve` with the rows that the
agent may see. Nothing is stored: a handle is eight of the id's own digits, so it is the same in every round.
"""

import re
from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet, TextField, Value
from django.db.models.functions import Cast, Replace, Substr
from pydantic import GetPydanticSchema, ValidatorFunctionWrapHandler, WithJsonSchema, WrapValidator

from core.errors import Conflict, NotFound
from core.schemas import Id

# The digits before these hold the time, and those after them may be the tenant's (`core.ids`).
_START, _LENGTH = 14, 8
_HANDLE = re.compile(f"[0-9a-f]{{{_LENGTH}}}")


def _handle_or_id(value: Any, as_id: ValidatorFunctionWrapHandler) -> str:
    return value if isinstance(value, str) and _HANDLE.fullmatch(value) else str(as_id(value))


Reference = Annotated[
    str,
    GetPydanticSchema(lambda _, handler: handler(Id)),
    WrapValidator(_handle_or_id),
    WithJsonSchema({"type": "string"}),
]


def of(row_id: UUID) -> str:
    return row_id.hex[_START : _START + _LENGTH]


def resolve(reference: str, *among: QuerySet[Any]) -> UUID:
    """The id that a `Reference` stands for. A whole id is given back unchecked.

    A handle is looked for in each queryset, without an index, so pass only one person's rows.
    """
    if not _HANDLE.fullmatch(reference):
        return UUID(reference)
    handle = Substr(
        Replace(Cast("pk", TextField()), Value("-")), _START + 1, _LENGTH, output_field=TextField()
    )
    found: set[UUID] = set()
    for rows in among:
        found.update(rows.alias(handle=handle).filter(handle=reference).values_list("pk", flat=True))
    if not found:
        raise NotFound(f"Nothing has the id {reference}. Check it.")
    if len(found) > 1:
        raise Conflict("Two things have this short id. Search for the one that you mean, and give its id.")
    return found.pop()
