"""The list puts first what matters most, comes in short pages, and keeps the person's choices."""

import pytest

from gateway.pages import confirm_list
from tests.memories.helpers import batch, boxes, saved, send, status
from tests.pages.tabs import words


@pytest.fixture(autouse=True)
def _with_memories(host, ann):
    host.declare(memories=True)


def propose(session, text, **more):
    return session.call("memory.propose", text=text, **more)


def facts(host, count):
    return [one["id"] for one in batch(host, *(f"Read book {n}." for n in range(count)))["results"]]


def test_changes_come_first_then_chats_then_an_imports_essentials_and_each_source_is_named_once(host, ann):
    leeds = ann.remember("Lives in Leeds.")
    batch(host, "Likes jazz.", "Collects stamps.", "Is severely allergic to peanuts.")
    propose(ann, "Sails.")
    ann.propose("language", "de")
    propose(ann, "Lives in York.", replaces=leeds)

    page = host.browser("ann").get("/confirm/")

    assert words(page, ".what") == (
        "Lives in York. Reply language Sails. Is severely allergic to peanuts. Likes jazz. Collects stamps."
    )
    assert words(page, "h2") == "Change a memory Change a preference Remember Remember"
    assert page.text.count("Asked by <strong>") == 3


def test_what_was_left_out_goes_last_and_stays_unticked_in_any_browser(host, monkeypatch):
    monkeypatch.setattr(confirm_list, "ROWS_A_PAGE", 3)
    ids, browser = facts(host, 5), host.browser("ann")
    first = browser.get("/confirm/")

    second = send(browser, first, item=ids[1:3])

    assert [words(page, ".progress") for page in (first, second)] == ["0 of 5 done", "3 of 5 done"]
    for page in (second, host.browser("ann").get("/confirm/")):
        assert list(boxes(page).items()) == [(ids[3], True), (ids[4], True), (ids[0], False)]


def test_a_page_can_be_skipped_and_so_can_one_of_what_was_skipped(host, monkeypatch):
    monkeypatch.setattr(confirm_list, "ROWS_A_PAGE", 2)
    ids, browser = facts(host, 4), host.browser("ann")
    page, seen = browser.get("/confirm/"), []
    for _ in range(4):
        seen += boxes(page)
        page = send(browser, page, item=[])
    assert (seen, saved(host)) == (ids * 2, [])


def test_a_rival_from_a_later_page_is_brought_forward(host, ann, monkeypatch):
    monkeypatch.setattr(confirm_list, "ROWS_A_PAGE", 2)
    first, _, _ = (propose(ann, text) for text in ("Is vegetarian.", "Sails.", "Plays the oboe."))
    rival = propose(host.session("ann"), "Follows a vegetarian diet.")

    assert boxes(host.browser("ann").get("/confirm/")) == {first["id"]: False, rival["id"]: False}


def test_a_correction_is_saved_by_itself_and_the_other_choices_stand(host):
    (corrected, unticked, crossed, ticked), browser = facts(host, 4), host.browser("ann")
    choices = {"item": [ticked], "decline": crossed, f"{corrected}-text": "Read no book."}

    page = send(browser, browser.get("/confirm/"), only=corrected, decision=[], **choices)

    assert (saved(host), status(host, {"id": crossed})) == (["Read no book."], "pending")
    assert boxes(page) == {unticked: False, crossed: False, ticked: True}
    send(browser, page)
    outcomes = [status(host, {"id": one}) for one in (unticked, crossed, ticked)]
    assert outcomes == ["pending", "declined", "confirmed"]


def test_each_row_commits_by_itself_so_that_no_tenants_feed_waits_for_a_whole_list(host, sql):
    facts(host, 3)
    browser = host.browser("ann")

    send(browser, browser.get("/confirm/"))

    assert sql("SELECT count(DISTINCT position) FROM core_event WHERE type = 'memory.saved'") == [(3,)]


def test_nobody_postpones_or_dismisses_anothers_request(host, ann, sql):
    asked = propose(ann, "Sails.")["id"]
    for fields in ({"shown": asked}, {"decline": asked, "outdated": asked}):
        host.browser("bob").post("/confirm/", {"decision": "confirm", **fields})
    assert sql("SELECT status, postponed_at FROM memories_memoryproposal") == [("pending", None)]
