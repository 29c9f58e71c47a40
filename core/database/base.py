"""Django's PostgreSQL backend, which also sends the writes that `core.database.batches` holds back."""

from typing import Any

from django.db.backends.postgresql import base
from pgvector import Vector
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from psycopg.pq import Format
from pydantic_core import from_json

from core.database import batches, deadlines

# Above the number of prepared statements that Sayso has.
MOST_PREPARED = 500


class VectorDumper(Dumper):
    """It names no type, since each database numbers an extension's types differently. The SQL casts it."""

    format = Format.BINARY

    def dump(self, obj: Vector) -> bytes:
        return obj.to_binary()


class JsonLoader(Loader):
    """For prepared statements. A round reads two values for each key, and the standard decoder is slow."""

    format = Format.BINARY

    def load(self, data: Buffer) -> Any:
        return from_json(bytes(data[1:]))  # after the format's version


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, settings_dict: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if pool_options := settings_dict["OPTIONS"].get("pool"):
            pool_options.setdefault("connection_class", deadlines.WatchedConnection)
        super().__init__(settings_dict, *args, **kwargs)
        self.held: list[batches.Statement[Any]] = []
        self.is_holding = False

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        deadlines.refuse_a_second_wait()
        connection = super().get_new_connection(conn_params)
        connection.adapters.register_dumper(Vector, VectorDumper)
        connection.adapters.register_loader("jsonb", JsonLoader)
        connection.prepared_max = MOST_PREPARED
        self.held = []
        return connection

    def _start_transaction_under_autocommit(self) -> None:
        """Django's hook for a backend that sends BEGIN itself. psycopg would spend a trip on that alone."""
        self.held = [batches.Statement("BEGIN", (), list)]

    def create_cursor(self, name: str | None = None) -> Any:
        if self.held:
            batches.send(self, [])
        return super().create_cursor(name)

    def _commit(self) -> None:
        if self.held:
            batches.send(self, [batches.Statement("COMMIT", (), list)])
        super()._commit()  # type: ignore[misc]

    def _rollback(self) -> None:
        self.held = []
        super()._rollback()  # type: ignore[misc]

    def _savepoint_rollback(self, sid: str) -> None:
        self.held = []
        super()._savepoint_rollback(sid)  # type: ignore[misc]
