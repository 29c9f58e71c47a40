"""A round's row is also its token and its entry in the audit trail."""

from datetime import timedelta
from uuid import UUID

import pytest

from core.auth import credentials
from core.models import Agent, AuditEntry, Round, Tenant
from core.records import audit
from core.records.activity import CoreActivity
from gateway.actions import lifecycle, sweeping
from tests.cast import AGENT, Api, work
from tests.history.chats import move_in

TABLES = ["core_round", "core_sessiontoken", "core_auditentry"]


def openings(host, query=""):
    return [one for one in host.get(f"/audit{query}")["results"] if one["action"] == "round.opened"]


def refusal_of(token):
    return Api(token).get("/tools", expect=401)["code"]


def test_opening_a_round_adds_one_row(ann, sql):
    def counts():
        return [sql(f"SELECT count(*) FROM {table}")[0][0] for table in TABLES]

    rounds, tokens, entries = counts()
    ann.round()

    assert counts() == [rounds + 1, tokens, entries]


def test_the_trail_shows_a_round_among_the_other_entries(host, ann, bob, sql):
    opened = ann.round()
    bob.round()
    host.delete(f"/rounds/{opened['id']}")
    [(key,)], [(person,)] = (
        sql("SELECT id FROM core_hostkey"),
        sql("SELECT id FROM core_person WHERE external_id = 'ann'"),
    )

    first = host.get("/audit?user=ann&limit=1")
    (entry,) = host.get(f"/audit?user=ann&limit=1&cursor={first['results'][0]['id']}")["results"]

    assert first["results"][0]["action"] == "round.closed"
    assert entry | {"created_at": None} == {
        **dict.fromkeys(["id", "round", "target"], opened["id"]),
        "created_at": None,
        "action": "round.opened",
        "kind": "round",
        "details": {},
        "actor": "host",
        "actor_id": str(key),
        "person": str(person),
    }


def test_row_security_binds_the_trail(host, ann, other_host):
    ann.round()

    with other_host.inside():
        assert not AuditEntry.objects.filter(tenant=host.tenant).exists()
    with host.inside():
        assert AuditEntry.objects.filter(action=CoreActivity.ROUND_OPENED).count() == 1


@pytest.mark.parametrize("cause", ["retention", "erasure", "agent"])
def test_a_rounds_entry_outlives_its_record_unchanged(host, ann, sql, clock, cause):
    ann.round()
    ann.round()
    before = openings(host)
    if cause == "retention":
        clock.shift(timedelta(days=364))
        sweeping.apply_retention()
    elif cause == "erasure":
        host.post("/erasures", {"user": "ann"})
        work()
    else:
        with host.inside():
            lifecycle.delete_agent(host.who, Agent.objects.named(AGENT))

    assert sql("SELECT id FROM core_round") == []
    assert (len(before), openings(host)) == (2, before)


def test_a_shorter_audit_retention_ends_the_entry_and_leaves_the_record(host, ann, clock):
    Tenant.objects.update(audit_retention_days=7)
    opened = ann.round()

    clock.shift(timedelta(days=6))
    assert len(openings(host)) == 1
    clock.shift(timedelta(days=2))
    sweeping.apply_retention()
    assert openings(host) == []
    assert host.get(f"/rounds/{opened['id']}")["id"] == opened["id"]


def test_a_round_from_before_the_upgrade_keeps_its_token_and_shows_once(host, ann, sql, clock):
    opened = ann.round()
    sql("UPDATE core_round SET actor = DEFAULT, actor_id = NULL, token_digest = DEFAULT")
    with host.inside():
        row = Round.objects.get()
        audit.record(host.who, CoreActivity.ROUND_OPENED, row)
        token = credentials.issue_token(host.who, row.session_id, row.role, row.pk, row.expires_at)

    assert Api(token.secret).get("/tools")
    assert refusal_of(opened["token"]) == refusal_of("nonsense")
    assert len(openings(host)) == 1
    clock.shift(timedelta(days=31))
    sweeping.apply_retention()
    assert (sql("SELECT id FROM core_round"), len(openings(host))) == ([], 1)


def test_a_repeat_gets_a_token_of_its_own_and_both_end_with_the_session(host, ann):
    tokens = {ann.round(key="once")["token"] for _ in range(2)}

    assert [bool(Api(token).get("/tools")) for token in tokens] == [True, True]
    assert len(openings(host)) == 1
    host.delete(ann.path)
    assert [refusal_of(token) for token in tokens] == ["session_ended"] * 2


def test_a_rounds_token_expires_with_it(ann, clock, settings):
    token = ann.round()["token"]
    clock.shift(timedelta(seconds=settings.SAYSO_ROUND_SECONDS + 1))

    assert refusal_of(token) == "token_expired"


def test_a_token_works_only_whole_and_is_not_stored(host, ann, bob, other_host, database_text):
    opened, bobs = ann.round(), bob.round()
    token = opened["token"]
    altered = [
        token[:-1],
        token[:-43],
        token.replace(UUID(opened["id"]).hex, UUID(bobs["id"]).hex),
        token.replace(host.tenant.pk.hex, other_host.tenant.pk.hex),
    ]

    assert set(map(refusal_of, altered)) == {refusal_of("nonsense")}
    assert token[-43:] not in database_text()


def test_a_record_is_stored_compressed_and_reads_back_whole(host, ann, sql):
    host.put(f"/agents/{AGENT}", {"history": "on"})
    move_in(host, *(f"My cat number {number} is black." for number in range(50)))
    opened = ann.round(message="Which cats do I have?")

    record = host.get(f"/rounds/{opened['id']}")
    assert {one["message"] for one in record["history"]} == {one["id"] for one in opened["history"]}
    assert (len(record["history"]), record["kept_message"]) == (50, opened["kept_message"])
    assert sql("SELECT pg_column_size(compressed_record) + pg_column_size(record) FROM core_round") < [
        (2000,)
    ]
