import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from core.models import Agent
from core.principal import Actor, Principal
from gateway.actions import sweeping
from preferences.actions import proposals
from tests.cast import AGENT, at_once


def status(session, proposal):
    return session.host.get(f"/confirmations/{proposal['id']}")["status"]


def own_edit(host, key, value):
    who = Principal(Actor.PERSON, host.tenant.pk, person_id=host.person("ann").pk)
    with host.inside():
        return {
            "id": proposals.propose(
                who, who.required_person_id, Agent.objects.get(), proposals.Change(key, value=value)
            ).pk
        }


def test_a_proposal_changes_nothing_and_tells_the_host_what_it_asks(host, ann):
    proposal = ann.propose("language", "de", reason="You wrote in German.")

    assert ann.preferences()["language"]["source"] == "default"
    (listed,) = host.get("/confirmations?user=ann&status=pending")["results"]
    assert listed == listed | proposal | {
        "kind": "proposal",
        "title": "Reply language",
        "old_value": "en",
        "new_value": "de",
        "session": ann.id,
    }


def test_the_same_proposal_fifty_times_is_one(host, ann):
    ids = at_once(*[lambda: ann.propose("language", "de")["id"]] * 8)
    ids += [ann.propose("language", "de")["id"] for _ in range(42)]

    assert len(set(ids)) == len(host.get("/confirmations")["results"]) == 1


def test_a_newer_proposal_supersedes_only_that_of_the_same_origin(host, ann):
    by_host = host.post("/proposals", {"user": "ann", "agent": AGENT, "key": "nickname", "value": "H"})
    by_person, older, newer = (
        own_edit(host, "nickname", "P"),
        ann.propose("nickname", "A"),
        ann.propose("nickname", "B"),
    )
    ann.decide(older)

    assert [status(ann, one) for one in (by_host, by_person, older, newer)] == [
        "pending",
        "pending",
        "superseded",
        "pending",
    ]
    assert ann.preferences()["nickname"]["source"] == "unset"


def test_after_a_refusal_the_same_proposal_is_409_for_a_day_in_any_session(host, ann, clock):
    ann.decide(ann.propose("language", "de"), "decline")

    clock.shift(timedelta(hours=23))
    assert host.session("ann").propose("language", "de", expect=409)["code"] == "recently_declined"
    clock.shift(timedelta(hours=2))
    assert host.session("ann").propose("language", "de")["status"] == "pending"


def test_neither_a_refusal_nor_the_cap_blocks_the_persons_own_edit(host, ann, settings):
    settings.SAYSO_MAX_PENDING_PROPOSALS = 1
    ann.decide(ann.propose("language", "de"), "decline")
    ann.propose("emoji", True)
    ann.propose("nickname", "A", expect=429)
    own_edit(host, "verbosity", 1)

    ann.decide(own_edit(host, "language", "de"))
    assert ann.preferences()["language"]["value"] == "de"


@pytest.mark.parametrize("swept", [False, True])
def test_a_proposal_expires_whether_or_not_the_sweep_has_run(host, ann, clock, sql, swept):
    proposal = ann.propose("language", "de")
    clock.shift(timedelta(hours=24, seconds=1))
    if swept:
        sweeping.sweep()
    ann.decide(proposal)

    assert [one["id"] for one in host.get("/confirmations?status=expired")["results"]] == [proposal["id"]]
    assert host.get("/confirmations?status=pending")["results"] == []
    assert sql("SELECT count(*) FROM preferences_preference") == [(0,)]


def test_an_agent_sees_the_status_of_its_own_proposals_only(host, ann, bob):
    host.declare("acme/other")
    proposal = ann.propose("language", "de")

    bob.call("preference.status", id=proposal["id"], expect=404)
    host.session("ann", "acme/other").call("preference.status", id=proposal["id"], expect=404)


def test_the_command_line_can_only_propose(ann):
    arguments = ["propose", "--tenant=acme", "--user=ann", f"--agent={AGENT}", "--key=language"]
    call_command(*arguments, '--value="de"', stdout=(printed := StringIO()))

    assert ann.preferences()["language"]["source"] == "default"
    ann.decide(json.loads(printed.getvalue()))
    assert (ann.preferences()["language"]["value"], ann.preferences()["language"]["set_via_session"]) == (
        "de",
        None,
    )
    with pytest.raises(CommandError, match="must satisfy enum"):
        call_command(*arguments, '--value="fr"')
