"""Running SQL as prepared statements, with their values bound on the server."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections, models
from pydantic_core import to_json

Rows = list[tuple[Any, ...]]


class Statement(NamedTuple):
    """SQL whose placeholders are numbered and typed, like `$1::uuid`, and the values for them."""

    sql: str
    values: Sequence[Any]

    def run(self) -> Rows:
        return _execute(psycopg.RawCursor, self.sql, self.values)


def execute(sql: str, params: Mapping[str, Any] | Sequence[Any]) -> Rows:
    """Run SQL that has psycopg's usual placeholders."""
    return _execute(psycopg.Cursor, sql, params)


def _execute(cursor_class: type[psycopg.Cursor[Any]], sql: str, params: Any) -> Rows:
    connection = connections[DEFAULT_DB_ALIAS]
    connection.ensure_connection()
    wrap = connection.make_debug_cursor if connection.queries_logged else connection.make_cursor
    with connection.wrap_database_errors:
        cursor = cursor_class(connection.connection)
        cursor.format = psycopg.pq.Format.BINARY
        wrap(cursor).execute(sql, params)  # type: ignore[arg-type]
        return cursor.fetchall() if cursor.rownumber is not None else []


def begin_with(commands: str) -> None:
    """Run commands inside an atomic block, in the same trip as the BEGIN that psycopg would send first."""
    connection = connections[DEFAULT_DB_ALIAS]
    connection.validate_no_broken_transaction()
    with connection.wrap_database_errors:
        server = connection.connection.pgconn
        has_begun = server.transaction_status != psycopg.pq.TransactionStatus.IDLE
        result = server.exec_((commands if has_begun else f"BEGIN; {commands}").encode())
        if result.status != psycopg.pq.ExecStatus.COMMAND_OK:
            raise psycopg.OperationalError(result.get_error_message())


def inserting(new_rows: Sequence[models.Model]) -> Statement:
    """For rows of one model that carry their own ids, and whose values JSON can hold."""
    sql, columns = _insertion(type(new_rows[0]))
    values = [{column: held[name] for name, column in columns} for held in map(vars, new_rows)]
    return Statement(sql, [to_json(values).decode()])


@cache
def _insertion(model: type[models.Model]) -> tuple[str, list[tuple[str, str | None]]]:
    table = f'"{model._meta.db_table}"'
    sql = f"INSERT INTO {table} SELECT * FROM jsonb_populate_recordset(NULL::{table}, $1::jsonb)"
    return sql, [(field.attname, field.column) for field in model._meta.concrete_fields]


def insert(*new_rows: models.Model) -> None:
    if new_rows:
        inserting(new_rows).run()
