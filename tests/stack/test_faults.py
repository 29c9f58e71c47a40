"""A short fault run, and then damage that each of its checks has to notice."""

from dataclasses import replace

import pytest

from benchmarks.faults import checks, outages
from benchmarks.faults.ledger import Reading, Version
from benchmarks.faults.run import fault_run, settle
from benchmarks.faults.traffic import connections, documents, history, memories, preferences

pytestmark = [pytest.mark.heavy, pytest.mark.alone]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    faults = dict.fromkeys(outages.PARTS, 1)
    with fault_run(tmp_path_factory.mktemp("faults"), faults, seed=1, users=12) as finished:
        yield finished


@pytest.fixture(scope="module")
def user(run):
    """One who is never erased, and has some of everything whatever the dice said."""
    user = run.users[-1]
    for _ in range(20):  # the person declines some
        if len(user.life.memories) < 3:
            memories.remember_many(user)
    for action in (memories.forget_by_form, memories.replace, preferences.change_many):
        action(user)
    for action in (history.say, history.say, history.delete_message):
        action(user)
    for ending in (connections.revoke, connections.reuse_refresh_token, connections.disconnect):
        for action in (connections.use, connections.refresh, ending):
            action(user)
    for action in (connections.use, documents.read_all):
        action(user)
    settle(run.stack)
    return user


def test_a_short_fault_run_loses_and_leaks_nothing(run, user):
    assert [violation for check in checks.CHECKS for violation in check(run.stack, run.ledger)] == []
    assert len(run.ledger.writes) > 100


@pytest.mark.parametrize(
    ("check", "damage", "noticed"),
    [
        (
            checks.deleted_things_are_gone,
            "UPDATE memories_memoryproposal SET reason = '{forgotten}' WHERE id = '{memory}'",
            "memories_memoryproposal still holds",
        ),
        (
            checks.batches_are_whole,
            "UPDATE preferences_proposal SET status = 'pending', decided_at = NULL WHERE id = '{proposal}'",
            "decided in part",
        ),
        (checks.batches_are_whole, "DELETE FROM preferences_proposal WHERE id = '{proposal}'", "lacks"),
        (
            checks.memories_were_confirmed,
            "UPDATE memories_memoryproposal SET status = 'declined' WHERE id = '{memory}'",
            "never confirmed",
        ),
        (
            checks.writes_are_there_once,
            "DELETE FROM memories_memory WHERE id = '{memory}'",
            "memories_memory lacks",
        ),
        (
            checks.last_versions_are_in_use,
            "UPDATE materials_material SET publication = 'in_review', scope = 'profile'"
            " WHERE id = '{version}'",
            "in_review",
        ),
        (
            checks.events_were_delivered,
            "UPDATE core_event SET id = gen_random_uuid() WHERE subject_id = '{memory}'",
            "never arrived",
        ),
        (
            checks.work_is_finished,
            "DELETE FROM webhooks_webhook; TRUNCATE webhooks_delivery",
            "not delivered",
        ),
    ],
)
def test_damaged_rows_are_noticed(run, user, check, damage, noticed):
    ids = {
        "memory": min(user.life.memories),
        "forgotten": min(user.life.deleted_notes),
        "proposal": min(user.life.proposals),
        "version": run.ledger.documents["acme", "page-0.txt"][-1].id,
    }
    run.stack.sql("SET session_replication_role = replica; " + damage.format(**ids))  # past the triggers
    assert any(noticed in violation for violation in check(run.stack, run.ledger))


def test_an_event_that_the_feed_lost_too_is_noticed(run, user):
    deliveries = [one for one in run.ledger.deliveries if one.type != "memory.saved"]
    found = checks.events_were_delivered(run.stack, replace(run.ledger, deliveries=deliveries))
    assert f"no memory.saved arrived for {min(user.life.memories)}" in found


def test_a_token_that_works_again_or_no_longer_is_noticed(run, user):
    life = user.life
    swapped = replace(life, tokens=life.revoked_tokens[0], revoked_tokens=[life.tokens], rotated_tokens=[])
    ledger = replace(run.ledger, lives=[swapped])

    assert list(checks.granted_tokens_work(run.stack, ledger)) == [
        f"the tokens of {life.mark} got 401 and 400"
    ]
    assert list(checks.revoked_tokens_stay_revoked(run.stack, ledger)) == [
        f"a revoked {kind} token of {life.mark} got 200" for kind in ("access", "refresh")
    ]


@pytest.mark.parametrize(
    ("rounds", "noticed"),
    [
        ([[]], "versions []"),
        ([[0, 1]], "versions [0, 1]"),
        ([[1], [0]], "went back"),
        ([[0, 2]], "never sent"),
    ],
)
def test_a_round_with_neither_version_or_both_is_noticed(run, rounds, noticed):
    versions = [Version(str(number), f"Rule {number}") for number in range(3)]
    readings = [Reading("acme", 0, [versions[number] for number in found], []) for found in rounds]
    ledger = replace(run.ledger, documents={("acme", "rules"): versions[:2]}, readings=readings)
    (violation,) = checks.rounds_had_one_version(run.stack, ledger)
    assert noticed in violation
