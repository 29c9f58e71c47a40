"""Nothing that looks across a tenant reads all of its people's rows."""

from datetime import timedelta

import psycopg
import pytest
from django.db import connection
from django.utils import timezone

from benchmarks.people import loading, reading
from config.settings.environment import installation
from core.admin import windows
from core.records import round_counts
from gateway.actions import sweeping

PEOPLE = 6000


@pytest.fixture
def crowd(host, ann, sql):
    # An idle connection reports what it read up to ten seconds late, which would count against a probe.
    sql("SELECT pg_stat_force_next_flush()")
    connection.close()
    connection.close_pool()
    host.declare(memories=True)
    host.post("/sign-in-links", {"user": "ann"})
    ann.round(key="first")
    ann.save("language", "de")
    ann.remember("Is vegetarian.")
    ann.keep(ann.upload("Kept."))
    next_month = (timezone.now() + timedelta(days=30)).isoformat()
    ann.call("intention.log", content="Ask about Oslo", not_before=next_month)
    shares = dict.fromkeys(loading.ONE_IN, 1) | {"core_auditentry": 5, "core_event": 5}
    with psycopg.connect(installation.superuser_database_url, autocommit=True) as server:
        loading.copy_original(server, PEOPLE, shares)
    sweeping.sweep()
    round_counts.add_new_rounds(host.who)


@pytest.mark.heavy
def test_no_chore_list_or_erasure_reads_as_many_rows_as_there_are_people(host, crowd, monkeypatch):
    monkeypatch.setattr(windows, "SIZE", 60)

    read = {probe.name: reading.cost_of(probe.call).rows for probe in reading.probes(host, "user0")}

    assert len(read) > 200
    assert {name: rows for name, rows in read.items() if rows > PEOPLE / 2} == {}
