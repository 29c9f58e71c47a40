"""Work finds its tenant, and one tenant's load holds up no other."""

from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from core.actions import people
from core.api import views
from core.database import across_tenants
from core.domains import Chore
from core.models import Session, Tenant
from gateway import tasks
from gateway.actions import lifecycle, sweeping
from intentions.tasks import decay
from memories.actions import batches
from tests.cast import AGENT, Host, at_once


def statements_of(call):
    with CaptureQueriesContext(connection) as captured:
        call()
    return len(captured)


def scrape():
    assert b"sayso_database_up 1" in Client().get("/metrics", headers={"Authorization": "Bearer t"}).content


@pytest.mark.parametrize("task", [tasks.sweep.run, tasks.apply_retention.run, decay.run, scrape])
def test_idle_tenants_add_no_statement(ann, task, settings):
    settings.SAYSO_METRICS_TOKEN = "t"
    task()
    alone = statements_of(task)
    for number in range(3):
        Host(f"idle-{number}").session("ann").propose("emoji", True)

    assert statements_of(task) == alone


def test_each_tenant_keeps_its_history_for_its_own_time(host, other_host, sql, clock):
    Tenant.objects.filter(pk=host.tenant.pk).update(history_retention_days=5)
    host.session("ann").round(), other_host.session("ann").round()
    clock.shift(timedelta(days=6))

    sweeping.apply_retention()

    assert sql("SELECT tenant_id FROM core_round") == [(other_host.tenant.pk,)]


def test_looking_across_tenants_writes_nothing_and_ends_with_its_query(host, other_host):
    host.session("ann"), other_host.session("ann")

    assert set(across_tenants.tenants_of(Session.objects.all())) == {host.tenant.pk, other_host.tenant.pk}
    assert not Session.objects.exists()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT set_config(%s, 'on', true)", [across_tenants.SETTING])
        assert Session.objects.update(role="other") == 0
    with host.inside(), pytest.raises(RuntimeError, match="durable"):
        across_tenants.count(Session.objects.all())


def test_a_chore_that_fails_is_logged_unless_its_tenant_was_deleted_meanwhile(host, other_host, caplog):
    host.session("ann"), other_host.session("ann")

    def fail(who):
        if who.tenant_id == host.tenant.pk:
            lifecycle.delete_tenant(host.tenant)
        raise ValueError

    sweeping.run(Chore(due=lambda now: Session.objects.all(), run=fail))

    assert [record.message for record in caplog.records] == ["A chore failed."]


def test_proposing_while_the_tenant_is_deleted_finds_nothing(host, monkeypatch):
    host.declare(memories=True)
    monkeypatch.setattr(batches, "embed_some", lambda *_: lifecycle.delete_tenant(host.tenant))

    host.post(
        "/memory-proposals", {"user": "ann", "agent": AGENT, "memories": [{"text": "Runs."}]}, expect=404
    )


def test_an_agent_whose_tenant_is_deleted_in_mid_call_gets_no_server_error(host, monkeypatch):
    host.declare(memories=True)
    ann, retry_races = host.session("ann"), views.retry_races
    monkeypatch.setattr(
        views, "retry_races", lambda *a: lifecycle.delete_tenant(host.tenant) and retry_races(*a)
    )

    assert ann.send("post", "/tools/memory.propose", {"text": "Runs."}).status_code in (401, 404)


def test_a_large_group_takes_as_many_statements_as_a_small_one(host, sql):
    def put(name, size):
        members = [f"{name}-{number}" for number in range(size)]
        return statements_of(lambda: host.put(f"/groups/{name}", {"members": members}))

    put("first", 1)
    assert put("large", 300) == put("small", 2)
    assert len(host.get("/groups/large")["members"]) == 300
    assert sql("SELECT count(*) FROM core_auditentry WHERE action = 'person.created'") == [(303,)]


def test_a_person_who_is_created_twice_at_once_gets_one_login(host, sql):
    def create():
        with host.inside():
            return {person.pk for person in people.ensure_people(host.who, ["ann", "bob"])}

    first, *others = at_once(*[create] * 4)

    assert others == [first] * 3
    assert sql("SELECT count(*) FROM core_account") == [(2,)]


@pytest.mark.parametrize(("path", "field"), [("/memory-proposals", "memories"), ("/proposals", "changes")])
def test_too_large_a_batch_is_refused_by_its_count_before_its_items_are_read(host, path, field):
    refusal = host.post(path, {"user": "ann", "agent": AGENT, field: [{}] * 5000}, expect=422)

    assert (refusal["field"], refusal["limit"]) == (field, "SAYSO_MAX_BATCH_ITEMS")


def test_a_node_without_its_broker_is_ready_and_says_what_is_degraded(db, settings, tmp_path):
    settings.SAYSO_REDIS_URL = f"unix://{tmp_path}/gone"

    assert Client().get("/readyz").json() == {"status": "ready", "degraded": ["broker_unavailable"]}
    assert Client().get("/readyz?all=1").status_code == 503


def test_the_decay_pass_finds_open_intentions_and_those_past_keeping(ann, sql, clock):
    ann.round()
    ann.call("intention.log", content="Ask about Oslo")
    for days, statuses in ((400, [("dropped",)]), (400, [])):
        clock.shift(timedelta(days=days))
        Tenant.objects.update(intention_retention_days=500)
        decay.run()
        assert sql("SELECT status FROM intentions_intention") == statuses
