"""A request that is out of date can be dismissed or accepted, and every outcome gives its true reason."""

from datetime import timedelta
from urllib.parse import urlencode

import pytest

from core.actions.appearance import set_appearance
from tests.cast import AGENT, KEYS
from tests.memories.helpers import batch, boxes, saved, send, status
from tests.pages.tabs import words

APP = "https://chat.example"


@pytest.fixture(autouse=True)
def _with_memories(host):
    host.declare(memories=True, preferences=KEYS, history="on")


@pytest.fixture
def browser(host):
    return host.browser("ann")


@pytest.fixture(params=["its own page", "the list"])
def form_of(request, browser):
    return lambda asked: browser.get(f"/confirm/{asked['id'] if 'own' in request.param else ''}")


def propose(session, text, **more):
    return session.call("memory.propose", text=text, **more)


def change(browser, path, **fields):
    send(browser, browser.post(f"/me/memories/{path}", fields, follow=True))


def test_pinning_the_old_memory_leaves_its_replacement_good_and_pinned(host, ann, browser, form_of):
    old = ann.remember("Lives in Bonn.")
    asked = propose(ann, "Lives in Kiel.", replaces=old)
    change(browser, f"{old}/pin")

    page = form_of(asked)
    send(browser, page)

    assert (words(page, ".warning"), "Pinned" in words(page, ".badge")) == ("", True)
    assert [(one["text"], one["pinned"]) for one in ann.round()["memories"]] == [("Lives in Kiel.", True)]


@pytest.mark.parametrize(("meanwhile", "said"), [("edited", "has changed since"), ("forgotten", "is gone")])
def test_a_replacement_is_accepted_as_things_now_stand(
    host, ann, browser, form_of, database_text, meanwhile, said
):
    old = ann.remember("Lives in Bonn.")
    asked = propose(ann, "Lives in Kiel.", replaces=old, reason="No longer in Bonn")
    drawn_before = form_of(asked)
    if meanwhile == "edited":
        change(browser, old, text="Lives in Ulm.", audience="agent")
    else:
        browser.post("/me/memories/forget", {"memory": old})
        assert "Bonn" not in database_text()

    assert "Look at it again" in words(send(browser, drawn_before))
    page = form_of(asked)
    assert (said in words(page), "Ulm" in words(page)) == (True, meanwhile == "edited")
    assert not any(boxes(page).values())

    send(browser, page, item=asked["id"])
    assert saved(host) == ["Lives in Kiel."]


def test_what_is_out_of_date_is_dismissed_and_can_be_asked_again(host, ann, browser):
    old = ann.remember("Lives in Bonn.")
    memory, preference = propose(ann, "Lives in Kiel.", replaces=old), ann.propose("language", "de")
    change(browser, old, text="Lives in Ulm.", audience="agent")
    host.put(f"/agents/{AGENT}/policies/language", {"value": "en", "locked": True})

    alone = browser.get(f"/confirm/{preference['id']}")
    assert words(alone, "button") == "Dismiss"
    assert "Dismissed." in words(send(browser, alone, decision="dismiss"))
    assert "Dismissed: 1." in words(send(browser, browser.get("/confirm/"), decline=memory["id"]))

    host.put(f"/agents/{AGENT}/policies/language", {"value": "en"})
    again = propose(ann, "Lives in Kiel.", replaces=old), ann.propose("language", "de")
    assert [status(host, one) for one in (memory, preference, *again)] == ["stale"] * 2 + ["pending"] * 2


def test_what_is_remembered_already_is_said_to_be(host, ann, browser, form_of):
    asked = propose(ann, "Sails.")
    page = form_of(asked)
    host.session("ann").remember("Sails.")

    said = words(send(browser, page))

    assert ("already remembered" in said, "newer request" in said) == (True, False)


def test_a_second_tab_is_told_that_its_correction_was_not_saved(host, ann, browser, form_of):
    asked = propose(ann, "Her daughter is Mira.")
    first, same, corrected = (form_of(asked) for _ in range(3))
    send(browser, first)

    assert words(send(browser, same), ".error, .warning") == ""
    page = send(browser, corrected, **{f"{asked['id']}-text": "Her daughter is Mia."})

    assert ("your version was not saved" in words(page), "Confirmed: 1" in words(page)) == (True, False)
    assert saved(host) == ["Her daughter is Mira."]


def test_an_old_list_names_each_row_on_which_another_tab_answered_otherwise(host, browser):
    kept, refused, _ = (one["id"] for one in batch(host, "Sails.", "Rows.", "Swims.")["results"])
    first, old = browser.get("/confirm/"), browser.get("/confirm/")
    send(browser, first, item=kept, decline=refused)

    page = send(browser, old, decline=kept)

    assert words(page, "[role=status]") == "Confirmed: 1. Not saved: 2."
    assert words(page, ".result > .rows") == (
        "Remember Sails. You had already confirmed this, and it stays confirmed. "
        "Remember Rows. You had already declined this, and it stays declined."
    )
    assert saved(host) == ["Sails.", "Swims."]


def test_a_pin_says_what_it_is_and_does_not_wait_once_abandoned(host, ann, browser, clock):
    memory = ann.remember("Sails.")
    page = browser.post(f"/me/memories/{memory}/pin", follow=True)
    assert (words(page, "h1"), words(page, ".change").count("Sails.")) == ("Pin this memory?", 1)
    browser.post(f"/me/preferences/{AGENT}/nickname", {"value": "Annie"})
    assert len(host.get("/confirmations?status=pending")["results"]) == 2

    assert ["Nothing is waiting" in words(browser.get(path)) for path in ("/confirm/", "/me/")] == [True] * 2
    assert ann.round()["waiting"] == 0
    clock.shift(timedelta(hours=1, seconds=1))
    assert host.get("/confirmations?status=pending")["results"] == []


def test_a_round_gives_the_card_the_words_that_would_go_and_counts_nothing_twice(host, ann):
    sails, leeds = ann.remember("Sails."), ann.remember("Lives in Leeds.")
    ann.call("memory.forget", id=sails)
    propose(ann, "Lives in York.", replaces=leeds)
    ann.call("history.forget", ids=[ann.round(message="I am ill.")["kept_message"]])
    assert [one["old_text"] for one in ann.round()["pending"]] == ["I am ill.", "Lives in Leeds.", "Sails."]

    host.declare(memories=True, history="ask")
    batch(host, "Rows.", user="bob")
    for _ in range(2):
        opened = host.session("bob").round(message="Hello.")
        assert (len(opened["pending"]), opened["waiting"]) == (1, 1)


def test_a_return_address_that_asks_for_outcomes_gets_them_without_words(host, ann, browser):
    with host.inside():
        set_appearance(host.who, app_origins=[APP])
    asked, back = propose(ann, "Sails."), f"{APP}/?chat=7&sayso_decided=%s#end"
    path = f"/confirm/{asked['id']}?{urlencode({'return_to': back % ''})}"

    answer = browser.post(path, {"decision": "confirm", "text": "Rows."})

    assert answer["Location"] == back % f"{asked['id']}.confirmed.corrected"
