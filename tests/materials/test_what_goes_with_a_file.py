"""An agent's words go with a file only if their round was delivered it, and they repeat it."""

from datetime import timedelta

import pytest

from core.models import Tenant
from gateway.actions import sweeping
from materials.actions import publishing
from tests.cast import Agent, work

SHOPPING = "Shopping list for Monday: 2 litres of milk, bread, and quinoa from Okafor. Ask about eggs."
PASSPORT, TAX, QUINOA = "Ask about their passport", "Remind them of the tax return", "See if they got quinoa"


def wants(session):
    return {want["content"] for want in session.call("intention.list")["results"]}


def test_unrelated_wants_stay_and_a_drop_holds(host, ann):
    material = ann.keep(ann.upload(SHOPPING))
    ann.round(material)
    dropped, *_ = [ann.call("intention.log", content=want) for want in (TAX, PASSPORT, QUINOA)]
    ann.call("intention.mark", id=dropped["intention"]["id"], status="dropped")
    browser, path = host.browser("ann"), f"/me/materials/{material['id']}/delete"

    preview = browser.get(path).text
    assert (QUINOA in preview, PASSPORT in preview) == (True, False)
    assert "1 follow-up" in browser.post(path, follow=True).text

    assert wants(ann) == {PASSPORT}
    ann.round()
    assert ann.call("intention.log", content=TAX)["outcome"] == "suppressed"


def test_what_the_round_was_never_given_is_not_repeated(host, ann):
    material = ann.upload(SHOPPING)
    ann.round(material, budget=0)
    ann.call("intention.log", content=QUINOA)
    host.delete(f"/materials/{material['id']}")
    assert wants(ann) == {QUINOA}


@pytest.mark.parametrize("erased", [False, True])
def test_colleagues_lose_only_what_repeats_it_and_are_told(host, ann, bob, operator, sql, erased):
    material, cat = ann.keep(ann.upload(SHOPPING), "shared"), host.session("cat")
    with host.inside():
        publishing.review(operator, material["id"], 1, publish=True)
    for reader in (bob, cat):
        reader.round(include=["knowledge"])
        reader.call("intention.log", content=PASSPORT)
        reader.propose("language", "de", reason="They wrote to me in German.")
    bob.call("intention.log", content=QUINOA)
    bob.propose("emoji", True, reason="Okafor likes them.")
    his, hers = [host.post("/exports", {"user": user}) for user in ("bob", "cat")]
    work()
    assert QUINOA not in host.browser("ann").get(f"/me/materials/{material['id']}/delete").text

    if erased:
        erasure = host.post("/erasures", {"user": "ann"})
        work()
        counts = host.get(f"/erasures/{erasure['id']}")["receipt"]
    else:
        counts = host.delete(f"/materials/{material['id']}")["counts"]

    assert [counts.get(name, 0) for name in ("intentions", "reasons", "exports")] == [0, 0, 0]
    assert wants(bob) == wants(cat) == {PASSPORT}
    reasons = [reason for (reason,) in sql("SELECT reason FROM preferences_proposal ORDER BY reason")]
    assert reasons == ["", *["They wrote to me in German."] * 2]
    host.get(f"/exports/{his['id']}", expect=404)
    assert host.get(f"/exports/{hers['id']}")["status"] == "done"
    told = [
        "repeated a deleted file" in host.browser(user).get("/me/activity/").text for user in ("bob", "cat")
    ]
    assert told == [True, False]


def test_expiry_never_stops_a_round(host, ann, clock):
    material = ann.keep(ann.upload(SHOPPING))
    with host.inside():
        Tenant.objects.update(material_retention_days=1)
    clock.shift(timedelta(days=1, seconds=-30))
    later = host.session("ann")
    later.round(material)
    clock.shift(timedelta(seconds=60))
    sweeping.sweep()
    host.get(f"/materials/{material['id']}", expect=404)

    assert later.call("intention.log", content=QUINOA)["outcome"] == "created"


def test_the_digests_go_once_the_round_has_closed_and_its_token_still_cannot_repeat(host, ann, sql):
    material = ann.upload(SHOPPING)
    opened = ann.round(material)
    host.delete(f"/materials/{material['id']}")
    holding = "SELECT 1 FROM materials_authorisation WHERE trace_digests IS NOT NULL"
    sweeping.sweep()
    assert len(sql(holding)) == 1

    ann.round()
    sweeping.sweep()
    assert sql(holding) == []
    Agent(opened["token"]).propose("emoji", True, reason="Okafor likes them.")
    assert sql("SELECT reason FROM preferences_proposal") == [("",)]
