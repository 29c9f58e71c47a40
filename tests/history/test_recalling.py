import json

from history.actions import packing
from history.models import Pack
from tests.cast import work
from tests.history.chats import NURSERY, kept, move_in, recalled, say

SMALL_TALK = [f"The train on line {number} was late again this morning." for number in range(40)]


def test_what_was_said_in_passing_is_found_by_meaning_within_the_budget(host):
    move_in(host, NURSERY, *SMALL_TALK)
    work()
    found = recalled(host, "Do I have any children?", history_budget=120)
    assert NURSERY in found
    assert sum(map(len, found)) <= 120


def test_without_a_query_the_most_recent_comes(host):
    say(host, "First.", "Second.", "Third.")
    assert recalled(host, history_budget=14) == ["Second.", "Third."]


def test_a_round_leaves_out_what_its_own_chat_has_just_said(host, ann):
    ann.round(message=NURSERY)
    assert ann.round(message="About the nursery again.")["history"] == []


def test_history_stays_with_its_person_its_agent_and_its_project(host):
    host.declare("acme/other", history="on")
    say(host, NURSERY, project="home")
    assert recalled(host, "nursery", terms={"project": "home"}) == [NURSERY]
    assert recalled(host, "nursery") == recalled(host, "nursery", terms={"project": "work"}) == []
    assert recalled(host, "nursery", user="bob", terms={"project": "home"}) == []
    assert recalled(host, "nursery", agent="acme/other", terms={"project": "home"}) == []


def test_a_role_without_the_search_tool_gets_no_history(host):
    host.declare(roles={"plain": {"tools": "preference.get"}})
    say(host, NURSERY)
    assert recalled(host, "nursery", role="plain") == []


def test_relevant_only_gives_nothing_for_an_unrelated_question(host):
    move_in(host, NURSERY, *SMALL_TALK)
    work()
    assert recalled(host, "Integrate x squared by parts.", relevant_memories_only=True) == []


def test_the_model_reads_the_words_by_date_as_data_and_never_in_the_system_message(host, ann):
    move_in(host, NURSERY)
    system, data = (one["content"] for one in ann.round(query="nursery", render=True)["messages"])
    assert json.loads(data)["history"]["2026-03-01"][0]["text"] == NURSERY
    assert "the later holds" in system
    assert NURSERY not in system


def test_the_tool_lists_what_was_said_on_some_days(host, ann):
    move_in(host, NURSERY, {"text": "I sail.", "at": "2026-03-05T10:00:00Z"})
    found = ann.call("history.search", since="2026-03-01", until="2026-03-02")
    assert [one["text"] for one in found["results"]] == [NURSERY]


def test_a_packed_history_is_searched_alike_and_a_deleted_message_leaves_its_pack(host, monkeypatch):
    monkeypatch.setattr(packing, "SMALLEST", 8)
    move_in(host, NURSERY, *SMALL_TALK)
    work()
    recalled(host, "trains")
    work()
    with host.inside():
        assert Pack.objects.count() == 1
    (found, *_) = host.session("ann").call("history.search", query="Do I have any children?")["results"]
    assert found["text"] == NURSERY
    host.delete(f"/history/{found['id']}")
    with host.inside():
        assert not Pack.objects.exists()
    assert len(recalled(host, "nursery", history_budget=5000)) == len(kept(host)) == 40


def test_one_pasted_text_does_not_hide_what_was_said_before_it(host, ann):
    ann.round(message=NURSERY)
    ann.round(message=" ".join(SMALL_TALK * 2))
    assert NURSERY in recalled(host)


def test_the_page_reads_a_day_in_the_browsers_time_zone(host):
    move_in(host, NURSERY, at="2026-03-02T03:00:00Z")
    page = host.browser("ann").get("/me/history/", {"day": "2026-03-01", "zone": "America/Los_Angeles"})
    assert NURSERY in page.text
