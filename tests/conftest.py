"""A test with `db` runs on the embedded PostgreSQL and Valkey, as the serving role, and really commits."""

import shutil
import zlib

import psycopg
import pytest
import time_machine
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.utils import timezone

from config.settings.environment import installation
from core.services import valkey
from sayso.stack import embedded_postgres, embedded_valkey
from search.embeddings import prepare_embedder
from tests.cast import Host
from tests.receiver import receiver  # noqa: F401  a fixture

_KEPT_TABLES = ["django_migrations", "django_content_type", "auth_permission"]


def pytest_unconfigure():
    shutil.rmtree(installation.data_dir, ignore_errors=True)


@pytest.fixture(scope="session")
def django_db_setup(django_db_blocker):
    with embedded_postgres(installation, durable=False), embedded_valkey(installation):
        with django_db_blocker.unblock():
            call_command("migrate", verbosity=0)
        prepare_embedder()
        yield
        with django_db_blocker.unblock():
            connections.close_all()
            connections["default"].close_pool()


@pytest.fixture(scope="session")
def superuser_connection(django_db_setup):
    with psycopg.connect(installation.superuser_database_url, autocommit=True) as connection:
        yield connection


@pytest.fixture
def db(superuser_connection, django_db_blocker):
    with django_db_blocker.unblock():
        yield
        connections["default"].close()
    tables = superuser_connection.execute(
        "SELECT relname FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace"
        " AND pg_relation_size(oid) > 0 AND relname <> ALL(%s)",
        [_KEPT_TABLES],
    ).fetchall()
    # The replica role skips triggers and foreign keys, and this is far quicker than TRUNCATE.
    deletions = "".join(f"DELETE FROM {table};" for (table,) in tables)
    superuser_connection.execute(f"SET LOCAL session_replication_role = replica; {deletions}")
    valkey.client().flushall()
    for folder in settings.STORAGES["default"]["OPTIONS"]["location"].iterdir():
        shutil.rmtree(folder)


@pytest.fixture
def sql(db, superuser_connection):
    """Runs one statement as the superuser, who sees every tenant, and gives its rows."""

    def run(statement, parameters=None):
        cursor = superuser_connection.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else []

    return run


@pytest.fixture
def host(db):
    """The tenant `acme`, which has declared the agent `acme/helper`."""
    return Host("acme")


@pytest.fixture
def other_host(db):
    """Another tenant, with an agent of the same name."""
    return Host("globex")


@pytest.fixture
def ann(host):
    """A session of the owner."""
    return host.session("ann")


@pytest.fixture
def bob(host):
    """A session of her colleague."""
    return host.session("bob")


@pytest.fixture
def clock():
    """`clock.shift(timedelta)` moves the present."""
    with time_machine.travel(timezone.now()) as traveller:
        yield traveller


@pytest.fixture
def database_text(sql):
    """Gives every row of every table as text, to look for what must not be there."""

    def dump():
        tables = sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        every_row = " UNION ALL ".join(f"SELECT t::text FROM {table} AS t" for (table,) in tables)
        sql("SET bytea_output = 'escape'")
        compressed = sql("SELECT compressed_record FROM core_round WHERE compressed_record IS NOT NULL")
        records = [zlib.decompress(one).decode() for (one,) in compressed]
        return "\n".join([*(row for (row,) in sql(every_row)), *records])

    return dump
