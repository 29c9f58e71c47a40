"""Deleting a file deletes no note on a guess. Its owner's unconfirmed ones reach no agent any more."""

import pytest

from materials.actions import publishing
from tests.cast import work

NOTES = "The Berlin office opens in March."
SURGERY, OFFICE, FERNS = "Ask how the surgery in Berlin went", "Ask about the new office", "Water the ferns"


def wants(session):
    return {want["content"] for want in session.call("intention.list")["results"]}


@pytest.mark.parametrize("erased", [False, True])
def test_a_colleague_loses_nothing(host, ann, bob, operator, erased):
    host.declare(memories=True)
    material = ann.keep(ann.upload(NOTES), "shared")
    with host.inside():
        publishing.review(operator, material["id"], 1, publish=True)
    bob.round(include=["knowledge"])
    bob.call("intention.log", content=SURGERY)
    bob.call("memory.propose", text="His mother lives in Berlin.", reason="He mentioned Berlin.")
    export = host.post("/exports", {"user": "bob"})
    work()
    waiting = bob.round(intention=False)["pending"]
    assert SURGERY not in host.browser("ann").get(f"/me/materials/{material['id']}/delete").text

    if erased:
        host.post("/erasures", {"user": "ann"})
        work()
    else:
        assert host.delete(f"/materials/{material['id']}")["withheld"] == []

    assert (wants(bob), bob.round()["pending"], len(waiting)) == ({SURGERY}, waiting, 2)
    assert host.get(f"/exports/{export['id']}")["status"] == "done"


def test_the_owners_unconfirmed_notes_reach_no_agent_and_stay_listed(host, ann):
    host.declare(memories=True)
    material = ann.upload(NOTES)
    ann.round(material, budget=0)
    ann.call("intention.log", content=FERNS)
    ann.round(material, intention=False)
    ann.decide(ann.call("intention.log", content=SURGERY)["intention"])
    want = ann.call("intention.log", content=OFFICE)["intention"]
    memory = ann.call("memory.propose", text="Works in the new office.")

    receipt = host.delete(f"/materials/{material['id']}")

    assert set(receipt["withheld"]) == {want["id"], memory["id"]}
    assert wants(ann) == {FERNS, SURGERY}
    assert "office" not in str(ann.round(render=True))
    assert host.browser("ann").get("/confirm/").text.count("the new office") >= 2
    ann.decide(want)
    assert OFFICE in wants(host.session("ann"))


def test_the_delete_page_offers_them_unticked_and_deletes_only_what_is_ticked(host, ann, database_text):
    material = ann.upload(NOTES)
    ann.round(material)
    ticked, _ = (ann.call("intention.log", content=text)["intention"] for text in (OFFICE, SURGERY))
    browser, path = host.browser("ann"), f"/me/materials/{material['id']}/delete"

    page = browser.get(path).text
    assert (OFFICE in page, SURGERY in page, "checked" in page) == (True, True, False)
    assert "1 follow-up" in browser.post(path, {"forget": ticked["id"]}, follow=True).text
    assert (OFFICE in database_text(), SURGERY in browser.get("/me/intentions/").text) == (False, True)
