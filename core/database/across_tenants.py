"""Finds the tenants that have work, in one query however many tenants there are.

Only here does row-level security let a statement read every tenant's rows. It can write none, and only tenant
ids and counts come out. The work itself is then done in each tenant's own transaction.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet

SETTING = "sayso.across_tenants"


def tenants_of(rows: QuerySet[Any]) -> list[UUID]:
    """The tenants that have any of these rows."""
    with _reading_all():
        return list(rows.order_by().values_list("tenant_id", flat=True).distinct())


def count(rows: QuerySet[Any]) -> int:
    """How many of these rows all tenants have together."""
    with _reading_all():
        return rows.count()


@contextmanager
def _reading_all() -> Iterator[None]:
    # The setting lasts until the transaction ends, so `durable` refuses to make it part of another.
    with transaction.atomic(durable=True), connection.cursor() as cursor:
        cursor.execute("SELECT set_config(%s, 'on', true)", [SETTING])
        yield
