"""Querysets that are compiled once and then run as prepared statements.

Building a queryset costs several times what PostgreSQL needs to answer it. A function under one of
these decorators is ordinary ORM code, so it uses the same `visible_to` as everything else. It is
called once with placeholders for its arguments, and from then on only the values travel. Nothing
that the database answers is cached.

The function may branch on booleans, enums, None and a principal's kind, since each combination is
compiled apart. It must not look inside any other argument.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from datetime import datetime, timedelta
from enum import Enum
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.sql import UpdateQuery
from pydantic_core import to_json

from core.principal import Principal

P = ParamSpec("P")
Row = TypeVar("Row")
M = TypeVar("M", bound=models.Model)
Changes = tuple[models.QuerySet[Any], dict[str, Any]]

_COLUMN_TYPES: dict[type, tuple[str, type[models.Field[Any, Any]]]] = {
    UUID: ("uuid", models.UUIDField),
    datetime: ("timestamptz", models.DateTimeField),
    timedelta: ("interval", models.DurationField),
    str: ("text", models.TextField),
    int: ("bigint", models.BigIntegerField),
}
_PRINCIPAL_FIELDS = tuple(field.name for field in fields(Principal))


def execute(sql: str, params: Mapping[str, Any] | Sequence[Any]) -> list[tuple[Any, ...]]:
    """Run one statement with server-side parameters, and return its rows."""
    connection = connections[DEFAULT_DB_ALIAS]
    connection.ensure_connection()
    wrap = connection.make_debug_cursor if connection.queries_logged else connection.make_cursor
    with connection.wrap_database_errors:
        raw = psycopg.Cursor(connection.connection)
        raw.format = psycopg.pq.Format.BINARY
        with wrap(raw) as cursor:  # type: ignore[arg-type]
            cursor.execute(sql, params)
            return raw.fetchall() if raw.rownumber is not None else []


class Slot(models.Expression):
    """Stands in for one argument while a queryset is compiled. A list stands for a set of ids."""

    def __init__(self, name: str, kind: type) -> None:
        column_type, field = _COLUMN_TYPES[UUID if kind is list else kind]
        super().__init__(output_field=field())
        placeholder = f"%%({name})s::{column_type}"
        self.sql = f"(SELECT unnest({placeholder}[]))" if kind is list else placeholder

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[()]]:
        return self.sql, ()


def _is_shape(value: object) -> bool:
    return value is None or isinstance(value, bool | Enum)


def _flatten(arguments: Sequence[Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for position, argument in enumerate(arguments):
        if isinstance(argument, Principal):
            values |= {f"{name}{position}": getattr(argument, name) for name in _PRINCIPAL_FIELDS}
        else:
            values[f"value{position}"] = argument
    return values


def _with_slots(arguments: Sequence[Any]) -> list[Any]:
    def slot(name: str, value: Any) -> Any:
        return value if _is_shape(value) else Slot(name, type(value))

    return [
        replace(
            argument,
            **{name: slot(f"{name}{position}", getattr(argument, name)) for name in _PRINCIPAL_FIELDS},
        )
        if isinstance(argument, Principal)
        else slot(f"value{position}", argument)
        for position, argument in enumerate(arguments)
    ]


def _statement(build: Callable[..., tuple[str, Sequence[Any]]]) -> Callable[..., list[tuple[Any, ...]]]:
    compiled: dict[tuple[Any, ...], str] = {}

    def run(*arguments: Any) -> list[tuple[Any, ...]]:
        values = _flatten(arguments)
        shape = tuple([value if _is_shape(value) else type(value) for value in values.values()])
        if shape not in compiled:
            sql, constants = build(*_with_slots(arguments))
            # Constants go into the text, where the planner can match them with partial indexes.
            escaped = [one.replace("%", "%%") if isinstance(one, str) else one for one in constants]
            compiled[shape] = connections[DEFAULT_DB_ALIAS].ops.compose_sql(sql, escaped)  # type: ignore[attr-defined]
        return execute(compiled[shape], values)

    return run


def rows(
    make: Callable[..., Row],
) -> Callable[[Callable[P, models.QuerySet[Any, Any]]], Callable[P, list[Row]]]:
    """For a function that returns a `values_list` queryset: each row's columns are passed to `make`."""

    def decorate(function: Callable[P, models.QuerySet[Any, Any]]) -> Callable[P, list[Row]]:
        run = _statement(lambda *slots: function(*slots).query.sql_with_params())  # type: ignore[call-arg]

        @wraps(function)
        def fetch(*arguments: P.args, **by_name: P.kwargs) -> list[Row]:
            return [make(*row) for row in run(*arguments, **by_name)]

        return fetch

    return decorate


def update(function: Callable[P, Changes]) -> Callable[P, int]:
    """For a function that returns a queryset and the changes to make. Gives the number of rows changed."""

    def build(*slots: Any) -> tuple[str, Sequence[Any]]:
        queryset, changes = function(*slots)  # type: ignore[call-arg]
        query = queryset.query.chain(UpdateQuery)
        query.add_update_values(changes)  # type: ignore[attr-defined]
        sql, constants = query.sql_with_params()
        return f"{sql} RETURNING true", constants

    run = _statement(build)

    @wraps(function)
    def change(*arguments: P.args, **by_name: P.kwargs) -> int:
        return len(run(*arguments, **by_name))

    return change


def insert(row: M) -> M:
    """Store a new row that carries its own id."""
    sql, columns = _insert_statement(type(row))
    connection = connections[DEFAULT_DB_ALIAS]
    execute(sql, [column.get_db_prep_save(getattr(row, column.attname), connection) for column in columns])
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


@cache
def _insert_statement(model: type[models.Model]) -> tuple[str, Sequence[models.Field[Any, Any]]]:
    columns = model._meta.concrete_fields
    names = ", ".join(f'"{column.column}"' for column in columns)
    return (
        f'INSERT INTO "{model._meta.db_table}" ({names}) VALUES ({", ".join(["%s"] * len(columns))})',
        columns,
    )


def insert_many(new_rows: Sequence[models.Model]) -> None:
    """Store any number of new rows of one model, whose values JSON can carry, in one statement."""
    if new_rows:
        table, columns = new_rows[0]._meta.db_table, new_rows[0]._meta.concrete_fields
        values = [{column.column: getattr(row, column.attname) for column in columns} for row in new_rows]
        sql = f'INSERT INTO "{table}" SELECT * FROM jsonb_populate_recordset(NULL::"{table}", %s::jsonb)'
        execute(sql, [to_json(values).decode()])
