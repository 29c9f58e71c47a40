"""Statements in one trip keep the order, the errors and the atomicity of those that run one by one."""

from contextlib import suppress
from uuid import uuid4

import pytest
from django.db import DataError, IntegrityError, InterfaceError, OperationalError, connection, transaction

from core.database import statements
from core.database.batches import Statement, run_together, with_next_trip
from core.database.statements import run
from core.models import Agent, AuditEntry
from core.records import audit
from core.records.activity import CoreActivity

FAILING = "SELECT 1 / $1::int"


def new_agent(host, name):
    return Agent(tenant=host.tenant, namespace="acme", name=name)


def names(host):
    with host.inside():
        return set(Agent.objects.values_list("name", flat=True)) - {"helper"}


def prepared_sql():
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        return [sql for (sql,) in cursor.fetchall()]


def test_each_statement_of_a_trip_sees_those_before_it(host):
    before, after = (Statement("SELECT count(*) FROM core_agent", (), list) for _ in "12")
    with host.inside():
        run_together([before, Statement("DELETE FROM core_agent", (), len), after])
        transaction.set_rollback(True)
    assert (before.result, after.result) == ([(1,)], [(0,)])


def test_a_write_raises_its_own_error(host):
    with host.inside():
        with pytest.raises(IntegrityError), transaction.atomic():
            statements.insert(new_agent(host, "helper"))
        statements.insert(new_agent(host, "kept"))
    assert names(host) == {"kept"}


def test_a_held_write_goes_ahead_of_the_next_query_or_with_the_commit_unless_it_is_rolled_back(host):
    def hold(name):
        with with_next_trip():
            statements.insert(new_agent(host, name))

    with host.inside():
        hold("first")
        assert Agent.objects.count() == 2
        with suppress(KeyError), transaction.atomic():
            hold("inner")
            raise KeyError
        hold("last")
    with suppress(KeyError), host.inside():
        hold("outer")
        raise KeyError

    assert names(host) == {"first", "last"}


@pytest.mark.parametrize("afterwards", [list, lambda: run("SELECT 1"), Agent.objects.count])
def test_a_held_write_that_fails_fails_its_transaction(host, afterwards):
    def write():
        with host.inside():
            with with_next_trip():
                statements.insert(new_agent(host, "innocent"))
                statements.insert(new_agent(host, "helper"))
            afterwards()

    with pytest.raises(IntegrityError):
        write()
    assert names(host) == set()


def test_what_a_failure_cut_off_can_be_sent_again(host):
    cut_off = Statement(f"SELECT '{uuid4()}' IS NULL", (), list)
    with host.inside():
        with pytest.raises(DataError), transaction.atomic():
            run_together([Statement(FAILING, [0], list), cut_off])
        assert cut_off.run() == [(False,)]


@pytest.mark.parametrize("prepares", [True, False])
def test_a_statement_is_prepared_once_and_for_a_pooler_never(host, settings, prepares):
    settings.SAYSO_PREPARED_STATEMENTS = prepares
    sql = f"SELECT '{uuid4()}' = $1::text"
    run_together(Statement(sql, [value], list) for value in "ab")
    assert run(sql, "c") == [(False,)]
    assert prepared_sql().count(sql) == prepares


def test_a_batch_larger_than_the_sockets_buffers_gets_through_both_ways(host):
    text = "é" * 1_000_000
    run_together(echoes := [Statement("SELECT $1::text", [text], list) for _ in range(4)])
    assert all(echo.result == [(text,)] for echo in echoes)


def test_a_lost_connection_is_an_error_and_the_next_transaction_gets_another(host):
    def write():
        with host.inside(), with_next_trip():
            statements.insert(new_agent(host, "lost"))
            statements.write("SELECT pg_terminate_backend(pg_backend_pid())")

    with pytest.raises((OperationalError, InterfaceError)):
        write()
    connection.close()
    assert names(host) == set()


def test_rows_are_inserted_as_the_orm_would_save_them(host):
    awkward = '\'; -- $1 %s \\ "é" {NULL}'
    who = host.who
    entries = [
        audit.entry(
            who, CoreActivity.TOOL_CALLED, awkward, "", person_id=None, text=awkward, list=[1.5, None]
        )
        for _ in range(4)
    ]
    with host.inside():
        entries[0].save()
        statements.insert(entries[1])
        statements.insert_many(entries[2:])
        stored = [row | {"id": None} for row in AuditEntry.objects.filter(action="tool.called").values()]

    assert stored == [stored[0]] * 4
