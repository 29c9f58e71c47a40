"""Querysets that are compiled once and then run as prepared statements.

Building a queryset costs several times what PostgreSQL needs to answer it. A function under one of
these decorators is ordinary ORM code, so it uses the same `visible_to` as everything else. It is
called once with placeholders for its arguments, and from then on only the values travel. Nothing
that the database answers is cached.

The function may branch on booleans, enums, frozen sets, None and a principal's kind, since each combination
is compiled apart. Looking inside any other argument raises `PlaceholderMisuse`.
"""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from datetime import datetime, timedelta
from enum import Enum
from functools import partial
from itertools import count
from operator import attrgetter
from typing import Any, Generic, ParamSpec, TypeVar, cast
from uuid import UUID

from django.core.exceptions import EmptyResultSet
from django.db import connection, models
from django.db.models.sql import Query, UpdateQuery
from pgvector import Vector

from core.database import batches
from core.database.batches import Rows, Statement
from core.principal import Principal

P = ParamSpec("P")
Row = TypeVar("Row")
T = TypeVar("T")
Changes = tuple[models.QuerySet[Any], dict[str, Any]]

_PLACEHOLDER = re.compile(r"\$(\d+)(?=::)")
# A list stands for a set of ids.
_SLOT_TYPES: dict[type, tuple[str, type[models.Field[Any, Any]]]] = {
    UUID: ("uuid", models.UUIDField),
    list: ("uuid[]", models.UUIDField),
    datetime: ("timestamptz", models.DateTimeField),
    timedelta: ("interval", models.DurationField),
    str: ("text", models.TextField),
    Vector: ("vector", models.BinaryField),
    int: ("bigint", models.BigIntegerField),
}
_unpack_principal = attrgetter(*(field.name for field in fields(Principal)))


class PlaceholderMisuse(TypeError):
    def __init__(self) -> None:
        super().__init__(
            "A prepared queryset is built once, so Python cannot look at this argument's value. "
            "Pass it to a filter, or pass a boolean or an enum in its place."
        )


def _called_by_django() -> bool:
    return bool(sys._getframe(2).f_globals["__name__"].startswith("django."))


def _only_for_django(method: Callable[..., Any]) -> Callable[..., Any]:
    """Django compares and hashes expressions as it builds a query. Other code would get a wrong answer."""

    def guarded(*arguments: Any) -> Any:
        if not _called_by_django():
            raise PlaceholderMisuse
        return method(*arguments)

    return guarded


class Slot(models.Expression):
    """Stands in for one value while a queryset is compiled."""

    __eq__ = _only_for_django(models.Expression.__eq__)
    __hash__ = _only_for_django(models.Expression.__hash__)

    def __init__(self, number: int, kind: type) -> None:
        column_type, field = _SLOT_TYPES[kind]
        super().__init__(output_field=field())
        self._kind = kind
        placeholder = f"${number}::{column_type}"
        self.sql = f"(ANY {placeholder})" if kind is list else placeholder

    def __bool__(self) -> bool:
        # Every id and every moment is true. A text, a number or a list may not be.
        if self._kind not in (UUID, datetime) and not _called_by_django():
            raise PlaceholderMisuse
        return True

    def __str__(self) -> str:
        raise PlaceholderMisuse

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[()]]:
        return self.sql, ()


def _with_slots(arguments: Sequence[Any]) -> list[Any]:
    numbers = count()

    def slot(value: Any) -> Any:
        number = next(numbers)
        return (
            value
            if value is None or isinstance(value, bool | Enum | frozenset)
            else Slot(number, type(value))
        )

    return [
        Principal(*map(slot, _unpack_principal(one))) if isinstance(one, Principal) else slot(one)
        for one in arguments
    ]


class _Prepared(Generic[P]):
    def __init__(self, build: Callable[P, Query]) -> None:
        self._build: Callable[..., Query] = build
        self._compiled: dict[tuple[Any, ...], tuple[str, list[int]]] = {}

    def _statement(
        self, arguments: Sequence[Any], by_name: object, make: Callable[[Rows], T]
    ) -> Statement[T]:
        assert not by_name, "Pass a prepared queryset's arguments by position."
        values: list[Any] = []
        for one in arguments:
            values += _unpack_principal(one) if isinstance(one, Principal) else (one,)
        shape = tuple([type(value) if type(value) in _SLOT_TYPES else value for value in values])
        if shape not in self._compiled:
            self._compiled[shape] = self._compile(arguments)
        sql, used = self._compiled[shape]
        return Statement(sql, [values[number] for number in used], make)

    def _compile(self, arguments: Sequence[Any]) -> tuple[str, list[int]]:
        """Gives the SQL, and which of the arguments' values it takes."""
        try:
            sql, constants = self._build(*_with_slots(arguments)).sql_with_params()
        except EmptyResultSet:  # `none()`, which is what some principals may see
            return "", []
        # Constants go into the text, where the planner can match them with partial indexes.
        sql = connection.ops.compose_sql(sql, constants).replace(" IN (ANY $", " = ANY($")  # type: ignore[attr-defined]
        used = sorted(set(map(int, _PLACEHOLDER.findall(sql))))
        return _PLACEHOLDER.sub(lambda found: f"${used.index(int(found[1])) + 1}", sql), used


class Read(_Prepared[P], Generic[P, Row]):
    def __init__(self, make: Callable[..., Row], function: Callable[P, models.QuerySet[Any, Any]]) -> None:
        super().__init__(lambda *slots, **_: function(*slots, **_).query)
        self.function = function
        self._make: Callable[[Any], Any] = lambda row: make(*row)
        if isinstance(make, type) and issubclass(make, tuple):
            # A named tuple's own constructor is Python code, and a round makes two rows for every key.
            self._make = partial(tuple.__new__, cast("Any", make))

    def __call__(self, *arguments: P.args, **by_name: P.kwargs) -> list[Row]:
        return self.statement(*arguments, **by_name).run()

    def statement(self, *arguments: P.args, **by_name: P.kwargs) -> Statement[list[Row]]:
        """The read, not yet run, for `batches.run_together`."""
        return self._statement(arguments, by_name, lambda rows: list(map(self._make, rows)))


class Update(_Prepared[P]):
    def __init__(self, function: Callable[P, Changes]) -> None:
        def build(*slots: P.args, **_: P.kwargs) -> Query:
            queryset, changes = function(*slots, **_)
            query = queryset.query.chain(UpdateQuery)
            query.add_update_values(changes)  # type: ignore[attr-defined]
            return query

        super().__init__(build)
        self.function = function

    def __call__(self, *arguments: P.args, **by_name: P.kwargs) -> None:
        batches.write(self._statement(arguments, by_name, list))


def rows(make: Callable[..., Row]) -> Callable[[Callable[P, models.QuerySet[Any, Any]]], Read[P, Row]]:
    """For a function that returns a `values_list` queryset: each row's columns are passed to `make`."""
    return partial(Read, make)


def update(function: Callable[P, Changes]) -> Update[P]:
    """For a function that returns a queryset and the changes to make."""
    return Update(function)
