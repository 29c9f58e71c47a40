from datetime import timedelta
from importlib import import_module

import pytest

from core.actions import people
from core.errors import Conflict, Forbidden, NotFound
from core.models import Tenant
from gateway.actions import sweeping
from materials.actions import deletion, publishing, sharing
from tests.cast import stored_files, work


def texts(session, *include):
    return [fragment["text"] for fragment in session.round(include=list(include))["fragments"]]


def test_a_candidate_keeps_nothing_until_the_person_confirms_it(host, ann):
    kept, proposed, declined = (ann.upload(text) for text in ("Kept.", "Proposed.", "Declined."))
    ann.round(kept, proposed, declined)
    candidates = [
        ann.call("material.propose", id=one["id"], target="profile") for one in (kept, proposed, declined)
    ]
    ann.decide(candidates[0])
    ann.decide(candidates[2], "decline")
    assert (
        ann.call("material.propose", id=declined["id"], target="profile", expect=409)["code"]
        == "recently_declined"
    )
    host.delete(ann.path)

    later = host.session("ann")
    assert (texts(later), texts(later, "profile"), len(stored_files())) == ([], ["Kept."], 1)
    assert later.decide(candidates[1]).status_code == 404


def test_an_agent_proposes_only_what_its_round_may_read(ann):
    material = ann.upload("Not authorised.", parse=False)
    ann.round()

    ann.call("material.propose", id=material["id"], target="profile", expect=404)


def test_a_candidate_lasts_no_longer_than_its_material(host, ann):
    material = ann.upload("Brief.", lifetime="round", parse=False)

    assert (
        host.post(f"/materials/{material['id']}/candidates", {"target": "profile"})["expires_at"]
        == material["expires_at"]
    )


@pytest.mark.parametrize(
    ("lifetime", "life"),
    [("round", timedelta(hours=24)), ("session", timedelta(days=30)), ("kept", timedelta(days=90))],
)
def test_expiry_is_checked_on_reading_and_the_sweep_frees_the_space(host, ann, clock, lifetime, life):
    Tenant.objects.update(material_retention_days=90)
    material = ann.keep(ann.upload("Text.")) if lifetime == "kept" else ann.upload("Text.", lifetime=lifetime)
    clock.shift(life - timedelta(minutes=1))
    sweeping.sweep()
    host.get(f"/materials/{material['id']}/text")

    clock.shift(timedelta(minutes=2))
    host.get(f"/materials/{material['id']}/text", expect=404)
    sweeping.sweep()
    assert stored_files() == []


@pytest.mark.parametrize("through", ["name", "group"])
def test_a_share_reaches_a_colleagues_agents_from_accepting_until_revoking_or_removing(
    host, ann, bob, as_person, through
):
    material, owner, grantee = ann.keep(ann.upload("For Bob.")), as_person("ann"), host.person("bob")
    with host.inside():
        if through == "group":
            account, grantee = grantee.account, people.create_group(host.who, "Legal")
            grantee.auth_group.user_set.add(account)
        sharing.share(owner, material["id"], grantee)
    browser, page = host.browser("bob"), f"/me/materials/{material['id']}"
    assert "For Bob." in browser.get(f"{page}/text").text
    assert "not accepted" in browser.get("/me/materials/").text
    assert texts(bob, "profile") == []
    bob.round(material, expect=404)

    browser.post(f"{page}/accept")
    assert (texts(bob, "profile"), texts(host.session("cy"), "profile")) == (["For Bob."], [])
    bob.call("material.propose", id=material["id"], target="shared", expect=404)

    with host.inside():
        sharing.revoke(owner, material["id"], grantee)
    bob.call("material.read", id=material["id"], expect=404)

    with host.inside():
        sharing.share(owner, material["id"], grantee)
    assert texts(bob, "profile") == []
    browser.post(f"{page}/accept")
    assert texts(bob, "profile") == ["For Bob."]
    browser.post(f"{page}/remove")
    assert texts(bob, "profile") == []
    assert browser.get(page).status_code == (200 if through == "group" else 404)


def test_the_upgrade_leaves_earlier_shares_in_force(host, ann, bob, as_person, sql):
    material, cy = ann.keep(ann.upload("For both.")), host.session("cy")
    with host.inside():
        group = people.create_group(host.who, "Legal")
        group.auth_group.user_set.add(host.person("bob").account, host.person("cy").account)
        for grantee in (host.person("bob"), group):
            sharing.share(as_person("ann"), material["id"], grantee)

    sql(import_module("materials.migrations.0004_acceptances").ACCEPT_EARLIER_SHARES)

    assert [texts(one, "profile") for one in (bob, cy, host.session("di"))] == [["For both."]] * 2 + [[]]


def test_only_the_owner_shares_or_deletes_and_only_what_is_kept_is_shared(host, ann, as_person, operator):
    material, owner, grantee, third = (
        ann.upload("Text."),
        as_person("ann"),
        as_person("bob"),
        host.person("cy"),
    )
    with pytest.raises(Conflict), host.inside():
        sharing.share(owner, material["id"], third)
    ann.keep(material)
    with host.inside():
        sharing.share(owner, material["id"], host.person("bob"))

    for someone in (grantee, operator):
        with pytest.raises(NotFound), host.inside():
            sharing.share(someone, material["id"], third)
    with pytest.raises(NotFound), host.inside():
        deletion.delete_material(grantee, material["id"])


def test_knowledge_takes_the_owners_consent_and_then_a_review(
    host, ann, bob, other_host, operator, as_person
):
    material, owner = ann.keep(ann.upload("House rules.")), as_person("ann")
    with pytest.raises(Conflict), host.inside():
        publishing.review(operator, material["id"], 1, publish=True)
    assert ann.keep(material, "shared")["publication"] == "in_review"
    assert texts(bob, "knowledge") == []
    with pytest.raises(Forbidden), host.inside():
        publishing.review(owner, material["id"], 1, publish=True)

    with host.inside():
        publishing.review(operator, material["id"], 1, publish=True)
    assert (texts(bob, "profile"), texts(other_host.session("bob"), "knowledge")) == ([], [])
    (fragment,) = bob.round(include=["knowledge"])["fragments"]
    assert (fragment["text"], fragment["trust"], fragment["source"]["id"]) == (
        "House rules.",
        "user",
        material["id"],
    )

    with host.inside():
        publishing.withdraw(owner, material["id"])
    bob.call("material.read", id=material["id"], expect=404)
    assert texts(ann, "profile") == ["House rules."]


def test_a_review_covers_one_exact_version(host, ann, bob, operator, sql):
    material = ann.keep(ann.upload("House rules."), "shared")
    with host.inside():
        publishing.review(operator, material["id"], 1, publish=True)
    sql("UPDATE materials_passage SET text = 'Mouse rules.'")  # as an older parser read it
    host.post(f"/materials/{material['id']}/reparse")
    work()

    assert texts(bob, "knowledge") == []
    with pytest.raises(Conflict, match="parsed again"), host.inside():
        publishing.review(operator, material["id"], 1, publish=True)
    with host.inside():
        publishing.review(operator, material["id"], 2, publish=False)
    assert host.get(f"/materials/{material['id']}")["publication"] == "rejected"
