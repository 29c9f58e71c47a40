"""Only what was deliberately chosen is declined, and a decline can be undone."""

from gateway.pages import confirm_list
from tests.memories.helpers import batch, boxes, decide, send, status


def test_one_submit_confirms_the_ticked_declines_the_crossed_and_touches_no_other_page(host, monkeypatch):
    host.declare(memories=True)
    monkeypatch.setattr(confirm_list, "ROWS_A_PAGE", 3)
    asked = batch(host, *(f"Fact {number}." for number in range(5)))
    browser, rows = host.browser("ann"), asked["results"]
    page = browser.get(f"/confirm/{asked['id']}")

    # Without a script, a crossed row is still ticked.
    page = send(browser, page, item=[rows[0]["id"], rows[1]["id"]], decline=rows[1]["id"])

    assert [status(host, row) for row in rows] == ["confirmed", "declined", *["pending"] * 3]
    assert "Undo declining (1)" in page.text
    send(browser, page, decline_all="1")
    assert [status(host, row) for row in rows] == ["confirmed", *["declined"] * 4]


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

    assert list(boxes(decide(browser, "/confirm/", asked, "undo")).values()) == [False] * 4
    decide(browser, "/confirm/", asked)
    assert {status(host, one) for one in asked} == {"confirmed"}


def test_a_decline_stays_if_the_same_session_has_asked_something_newer(host, ann):
    declined = ann.propose("language", "de")
    ann.decide(declined, "decline")
    ann.propose("language", "en")
    page = host.browser("ann").post(f"/confirm/{declined['id']}", {"decision": "undo"}, follow=True)
    assert ("A newer request about the same thing" in page.text, status(host, declined)) == (True, "declined")
