"""Row-level security, and the serving role's rights.

Both follow from the models after every migration, so a new table cannot be left out: the serving
role gets no right to it until its policy stands.
"""

from typing import Any

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.utils import CursorWrapper

from core.database import across_tenants
from core.database.tenancy import TENANT_SETTING
from core.models import AuditEntry, Round, StoredEntry, TenantRow

OWNER_DB_ALIAS = "owner"

_POLICIES = {
    "one_tenant": f"USING (tenant_id = NULLIF(current_setting('{TENANT_SETTING}', true), '')::uuid)",
    # As a subquery it is evaluated once for a statement, and not for each row.
    "across_tenants": f"FOR SELECT USING ((SELECT current_setting('{across_tenants.SETTING}', true) = 'on'))",
}
# Where the serving role may do less than everything. It can rewrite no entry of the audit trail.
_RIGHTS = {
    AuditEntry._meta.db_table: "SELECT",
    StoredEntry._meta.db_table: "SELECT, INSERT, DELETE",
    Round._meta.db_table: "SELECT, INSERT, DELETE, UPDATE (closed_at, read_used)",
    "django_migrations": "SELECT",
}


def protected_tables() -> list[str]:
    """A view is not among them: it runs with its reader's rights, under the policies of its tables."""
    return [
        model._meta.db_table
        for model in apps.get_models()
        if issubclass(model, TenantRow) and not model.read_before_tenant_is_known
        if model._meta.managed and not model._meta.proxy
    ]


def apply_after_migrating(using: str, **_: Any) -> None:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute("SELECT current_user")
        (serving_role,) = cursor.fetchone()
    with transaction.atomic(using), connections[using].cursor() as cursor:
        cursor.execute("SELECT current_user")
        serves_as_owner = cursor.fetchone()[0] == serving_role
        _add_policies(cursor, force=serves_as_owner)
        if not serves_as_owner:
            _grant(cursor, serving_role)


def _add_policies(cursor: CursorWrapper, *, force: bool) -> None:
    cursor.execute(
        "SELECT oid::regclass::text, relrowsecurity, relforcerowsecurity,"
        " ARRAY(SELECT polname::text FROM pg_policy WHERE polrelid = pg_class.oid)"
        " FROM pg_class WHERE relname = ANY(%s) AND pg_table_is_visible(oid)",
        [protected_tables()],
    )
    for table, enabled, forced, policies in cursor.fetchall():
        for name in _POLICIES.keys() - policies:
            cursor.execute(f"CREATE POLICY {name} ON {table} {_POLICIES[name]}")
        if not enabled:
            cursor.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY")
        if forced != force:
            cursor.execute(f"ALTER TABLE {table} {'' if force else 'NO'} FORCE ROW LEVEL SECURITY")


def _grant(cursor: CursorWrapper, role: str) -> None:
    # A partition has no policy of its own, so it is reachable through its parent only.
    cursor.execute(
        "SELECT relname, oid::regclass::text, relkind, quote_ident(%s) FROM pg_class"
        " WHERE relkind IN ('r', 'p', 'v', 'S') AND NOT relispartition"
        " AND relnamespace = current_schema()::regnamespace AND relowner = current_user::regrole",
        [role],
    )
    for name, relation, kind, grantee in cursor.fetchall():
        granted = "USAGE, SELECT" if kind == "S" else _RIGHTS.get(name, "SELECT, INSERT, UPDATE, DELETE")
        if name in _RIGHTS:
            cursor.execute(f"REVOKE ALL ON {relation} FROM {grantee}")
        cursor.execute(f"GRANT {granted} ON {relation} TO {grantee}")


def refuse_bypassing_role() -> None:
    """Stop unless row-level security binds the serving role on every table that should have it."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(
            "SELECT current_user, count(*) FROM unnest(%s::text[]) AS name"
            " WHERE NOT coalesce(row_security_active(to_regclass(name)), false)",
            [protected_tables()],
        )
        role, unguarded = cursor.fetchone()
    if unguarded:
        raise ImproperlyConfigured(
            f"Row-level security does not bind the database role {role!r} on {unguarded} tables. Set "
            "DATABASE_URL to a role that is neither a superuser nor BYPASSRLS, then `sayso manage migrate`."
        )
