"""Transactions that row-level security confines to one tenant."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar
from uuid import UUID

from django.db import DatabaseError, connection, transaction
from psycopg.errors import DeadlockDetected, ForeignKeyViolation

from core.database import batches, deadlines, statements
from core.errors import Unavailable
from core.monitoring import log_context
from core.principal import Principal

T = TypeVar("T")

TENANT_SETTING = "sayso.tenant"
ATTEMPTS = 3

_current: ContextVar[UUID | None] = ContextVar("tenant", default=None)


@contextmanager
def in_tenant(tenant_id: UUID) -> Iterator[None]:
    """Open a transaction (or a savepoint) in which only this tenant's rows exist."""
    outer = _current.get() if connection.in_atomic_block else None
    token = _current.set(tenant_id)
    log_context.current().tenant_id = outer or tenant_id
    try:
        with transaction.atomic():
            if outer != tenant_id:
                _enter(tenant_id)
            yield
            if outer not in (None, tenant_id):
                _enter(outer)
    finally:
        _current.reset(token)


def _enter(tenant_id: UUID | None) -> None:
    # These settings end with the transaction, which keeps pooled connections and PgBouncer safe.
    # Prepared statements select by key, so planning them again for each value gains nothing.
    with batches.with_next_trip():
        statements.write(
            f"SELECT set_config('{TENANT_SETTING}', $1::uuid::text, true),"
            " set_config('plan_cache_mode', 'force_generic_plan', true),"
            " set_config('lock_timeout', $2::text, true)",
            tenant_id,
            deadlines.lock_timeout(),
        )


class Overtaken(Unavailable):
    """Rows that this transaction had found were deleted before it had read them all."""

    def __init__(self) -> None:
        super().__init__("Something was deleted while it was being read. Try again.")


def retry_races(tenant_id: UUID, work: Callable[[], T]) -> T:
    """Run `work` in a transaction, and again if it lost to a deletion or a deadlock."""
    for _ in range(ATTEMPTS - 1):
        try:
            with in_tenant(tenant_id):
                return work()
        except Overtaken:
            continue
        except DatabaseError as error:
            if not isinstance(error.__cause__, DeadlockDetected | ForeignKeyViolation):
                raise
    with in_tenant(tenant_id):
        return work()


def in_own_transaction(chore: Callable[[Principal], T]) -> Callable[[Principal], T]:
    """Run a background chore under `retry_races`, in its principal's tenant."""

    @wraps(chore)
    def run(who: Principal) -> T:
        return retry_races(who.tenant_id, lambda: chore(who))

    return run


def advisory_lock(*subject: object) -> None:
    """Wait for any other transaction about the same subject to end, and keep others waiting for this one."""
    locking(*subject).run()


def locking(*subject: object) -> batches.Statement[Any]:
    """`advisory_lock` as a statement, to go in one trip with the reads that it protects."""
    digest = hashlib.blake2b("\x1f".join(map(str, subject)).encode(), digest_size=8).digest()
    return batches.Statement(
        "SELECT pg_advisory_xact_lock($1::bigint)", [int.from_bytes(digest, signed=True)], list
    )
