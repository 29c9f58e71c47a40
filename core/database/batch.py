"""Several statements in one trip to the database, which costs more than most statements do."""

from collections.abc import Callable
from functools import cache
from typing import ParamSpec, TypeVar

from django.db import models

from core.database.prepared import PLACEHOLDER, Read
from core.database.statements import Statement, inserting

P = ParamSpec("P")
T = TypeVar("T")
Later = Callable[[], T]


class Batch:
    """Collects reads and writes, and sends them as one SQL statement.

    Its parts see the database as it was before any of them, so none may depend on another.
    Calling a read's result sends whatever has been collected. For writes, call `send`.
    """

    def __init__(self) -> None:
        # Each with its number of columns, which for a write is 0.
        self._waiting: list[tuple[Statement, int]] = []
        self._answers: list[str] = []

    def read(self, query: Read[P, T], *arguments: P.args, **unsupported: P.kwargs) -> Later[list[T]]:
        place = len(self._answers) + sum(bool(width) for _, width in self._waiting)
        self._waiting.append((query.statement(*arguments, **unsupported), len(query.make._fields)))  # type: ignore[attr-defined]

        def result() -> list[T]:
            if place >= len(self._answers):
                self.send()
            return query.from_json(self._answers[place])

        return result

    def write(self, statement: Statement) -> None:
        self._waiting.append((statement, 0))

    def insert(self, *new_rows: models.Model) -> None:
        if new_rows:
            self.write(inserting(new_rows))

    def send(self) -> None:
        parts, self._waiting = self._waiting, []
        sql = _combined(*[(part.sql, len(part.values), width) for part, width in parts])
        (answers,) = Statement(sql, [value for part, _ in parts for value in part.values]).run()
        self._answers += answers[1:]


@cache
def _combined(*parts: tuple[str, int, int]) -> str:
    """Writes become common table expressions, and each read one column that holds its rows as JSON."""
    writes, reads, taken = [], ["1"], 0
    for number, (own_sql, values, width) in enumerate(parts):
        sql = _renumbered(own_sql, taken)
        taken += values
        if width:
            columns = ", ".join(f"c{column}" for column in range(width))
            as_json = f"coalesce(json_agg(json_build_array({columns})), '[]')::text"
            reads.append(f"(SELECT {as_json} FROM ({sql}) AS part ({columns}))")
        else:
            writes.append(f"write{number} AS ({sql})")
    return f"{'WITH ' * bool(writes)}{', '.join(writes)} SELECT {', '.join(reads)}"


def _renumbered(sql: str, after: int) -> str:
    return PLACEHOLDER.sub(lambda found: f"${int(found[1]) + after}", sql)
