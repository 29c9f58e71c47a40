"""Running several prepared statements in one trip to PostgreSQL, since a trip costs more than most of them.

This is psycopg's pipeline mode. The statements run in order, and each sees the effects of those before it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import psycopg
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from psycopg.pq import Format

T = TypeVar("T")
Rows = list[tuple[Any, ...]]


@dataclass(eq=False, slots=True)
class Statement(Generic[T]):
    """SQL with numbered, typed placeholders such as `$1::uuid`. Empty SQL finds no rows, without a trip."""

    sql: str
    values: Sequence[Any]
    # Turns its rows into its result.
    make: Callable[[Rows], T]
    # Set once it has run.
    result: T = field(init=False, repr=False)

    def run(self) -> T:
        run_together([self])
        return self.result


def nothing() -> Statement[list[Any]]:
    """Stands in for a read that is not needed."""
    return Statement("", (), list)


def run_together(statements: Iterable[Statement[Any]]) -> None:
    """Run the statements in one trip, and set the `result` of each. Raises the first failure."""
    given = list(statements)
    sent = [statement for statement in given if statement.sql]
    rows = dict(zip(sent, send(connections[DEFAULT_DB_ALIAS], sent), strict=True)) if sent else {}
    for statement in given:
        statement.result = statement.make(rows.get(statement, []))


def write(statement: Statement[Any]) -> None:
    """Run a statement whose rows nobody needs, or inside `with_next_trip` keep it for then."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.is_holding and statement.sql:
        database.held.append(statement)
    else:
        statement.run()


@contextmanager
def with_next_trip() -> Iterator[None]:
    """Let the block's prepared writes travel ahead of the transaction's next statement, or with its commit.

    That is also where a failure of theirs is raised, so use this only for writes that nothing should refuse.
    """
    database: Any = connections[DEFAULT_DB_ALIAS]
    was_holding, database.is_holding = database.is_holding, database.in_atomic_block
    try:
        yield
    finally:
        database.is_holding = was_holding


def send(database: Any, statements: Sequence[Statement[Any]]) -> list[Rows]:
    """Make the trip for these statements and for those held back, and give the rows of the former."""
    database.ensure_connection()
    held, database.held = database.held, []
    connection: psycopg.Connection[Any] = database.connection
    batch = [*held, *statements]
    # Only for this trip: Django's own SQL holds its values, and psycopg would keep a copy to count it.
    connection.prepare_threshold = 0 if settings.SAYSO_PREPARED_STATEMENTS else None
    try:
        with database.wrap_database_errors, connection.pipeline() if len(batch) > 1 else nullcontext():
            cursors = [_execute(database, statement) for statement in batch]
    finally:
        connection.prepare_threshold = None
    return [cursor.fetchall() if cursor.rownumber is not None else [] for cursor in cursors[len(held) :]]


def _execute(database: Any, statement: Statement[Any]) -> psycopg.RawCursor[Any]:
    cursor = psycopg.RawCursor(database.connection)
    cursor.format = Format.BINARY
    if database.queries_logged:
        database.queries_log.append({"sql": statement.sql, "time": "0"})
    database.make_cursor(cursor).execute(statement.sql, statement.values)  # through any `execute_wrapper`
    return cursor
