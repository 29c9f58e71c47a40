"""Plain SQL and inserts that run prepared, which costs a fraction of what building a queryset does."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import models
from pydantic_core import to_json

from core.database import batches
from core.database.batches import Rows, Statement


def run(sql: str, *values: Any) -> Rows:
    """Run a statement and give its rows. Its placeholders are numbered and typed, like `$1::uuid`."""
    return Statement(sql, values, list).run()


def write(sql: str, *values: Any) -> None:
    """Like `run`, for a statement whose rows nobody needs."""
    batches.write(Statement(sql, values, list))


def insert(row: models.Model) -> None:
    """Insert a new row that carries its own id, and whose values are plain ones or JSON."""
    sql, fields = _inserting_one(type(row))
    held = vars(row)
    write(sql, *[to_json(held[name]).decode() if is_json else held[name] for name, is_json in fields])


@cache
def _inserting_one(model: type[models.Model]) -> tuple[str, list[tuple[str, bool]]]:
    fields = model._meta.concrete_fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    places = ", ".join(f"${number + 1}" for number in range(len(fields)))
    sql = f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({places})'
    return sql, [(field.attname, isinstance(field, models.JSONField)) for field in fields]


def insert_many(rows: Sequence[models.Model]) -> None:
    """Like `insert`, for rows of one model. They travel as JSON, so one statement fits any number."""
    if not rows:
        return
    table = f'"{rows[0]._meta.db_table}"'
    columns = [(field.attname, field.column) for field in rows[0]._meta.concrete_fields]
    records = [{column: _as_json(held[name]) for name, column in columns} for held in map(vars, rows)]
    write(
        f"INSERT INTO {table} SELECT * FROM jsonb_populate_recordset(NULL::{table}, $1::jsonb)",
        to_json(records).decode(),
    )


def _as_json(value: object) -> object:
    return f"\\x{value.hex()}" if isinstance(value, bytes) else value
