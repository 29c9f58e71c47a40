"""Only what was deliberately chosen is declined, and a decline can be undone."""

import re

from gateway.pages import confirm_rows
from tests.memories.helpers import batch, boxes, decide, status


def test_rows_that_started_ticked_are_not_declined_with_those_ticked_by_hand(host, monkeypatch):
    host.declare(memories=True)
    monkeypatch.setattr(confirm_rows, "ROWS_A_PAGE", 4)
    asked = batch(host, *(f"Fact {number}." for number in range(6)))
    browser, rows = host.browser("ann"), asked["results"]
    page = decide(browser, f"/confirm/{asked['id']}", rows[1:4])
    assert list(boxes(page).values()) == [False, True, True]
    assert page.text.count(">(2)</span></button>") == 2

    preset = re.search(r'name="preset" value="([^"]*)"', page.text)[1]
    page = decide(browser, f"/confirm/{asked['id']}", boxes(page), "decline", preset=preset)

    assert [status(host, row) for row in rows] == ["declined", *["confirmed"] * 3, "pending", "pending"]
    assert "Undo declining (1)" in page.text


def test_a_decline_of_any_kind_can_be_undone_and_then_confirmed(host, ann, bob):
    host.declare(memories=True)
    material = ann.upload("The lease ends in March.")
    ann.round(material)
    asked = [
        ann.propose("language", "de"),
        ann.call("memory.propose", text="Sails."),
        ann.call("material.propose", id=material["id"], target="profile"),
        ann.call("intention.log", content="Ask about the boat")["intention"],
    ]
    browser = host.browser("ann")
    decide(browser, "/confirm/", asked, "decline")
    decide(host.browser("bob"), "/confirm/", asked, "undo")
    assert {status(host, one) for one in asked} == {"declined"}

    assert len(boxes(decide(browser, "/confirm/", asked, "undo"))) == 4
    decide(browser, "/confirm/", asked)
    assert {status(host, one) for one in asked} == {"confirmed"}


def test_a_decline_stays_if_the_same_session_has_asked_something_newer(host, ann):
    declined = ann.propose("language", "de")
    ann.decide(declined, "decline")
    ann.propose("language", "en")
    page = host.browser("ann").post(f"/confirm/{declined['id']}", {"decision": "undo"}, follow=True)
    assert ("A newer request about the same thing" in page.text, status(host, declined)) == (True, "declined")
