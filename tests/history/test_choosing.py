import pytest

from tests.cast import AGENT
from tests.history.chats import NURSERY, kept, move_in, recalled, say


@pytest.fixture
def question(host, ann):
    host.declare(history="ask")
    (asked,) = ann.round(message="Before the yes.")["pending"]
    return asked


def test_nothing_is_kept_before_the_yes_and_everything_after_it(host, ann, question):
    assert (question["kind"], question["action"], kept(host)) == ("history", "keep", [])
    assert move_in(host, NURSERY, expect=409)["code"] == "history_off"
    assert host.browser("ann").get(f"/confirm/{question['id']}").status_code == 200
    ann.decide(question)
    assert ann.round(message=NURSERY)["pending"] == []
    assert kept(host) == [NURSERY]


def test_someone_who_never_answers_has_one_question_in_all_their_chats(host, question):
    assert [one["id"] for one in host.session("ann").round(message="Again.")["pending"]] == [question["id"]]
    assert host.browser("ann").get("/confirm/").text.count('type="checkbox" name="item"') == 1


def test_a_no_is_not_asked_again_and_no_declaration_overrides_it(host, ann, question):
    ann.decide(question, "decline")
    assert ann.round(message=NURSERY)["pending"] == []
    for mode in ("off", "on"):
        host.declare(history=mode)
    assert say(host, NURSERY) == [None]


def test_turning_it_off_hides_what_is_kept_until_the_person_turns_it_on(host):
    say(host, NURSERY)
    browser = host.browser("ann")
    browser.post("/me/history/off")
    assert (say(host, "Later."), recalled(host), kept(host)) == ([None], [], [NURSERY])
    browser.post("/me/history/on", {"agent": AGENT})
    assert recalled(host) == [NURSERY]


def test_turning_it_off_offers_to_delete_what_is_there(host):
    say(host, NURSERY)
    browser = host.browser("ann")
    assert 'name="delete"' in browser.get("/me/history/off").text
    browser.post("/me/history/off", {"delete": "yes"})
    assert kept(host) == []


def test_off_for_all_holds_for_an_agent_that_is_declared_later(host):
    host.browser("ann").post("/me/history/off")
    host.declare("acme/new", history="on")
    assert say(host, NURSERY, agent="acme/new") == [None]
    assert say(host, NURSERY, agent="acme/new", user="bob") != [None]
