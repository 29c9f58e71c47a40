import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection

from gateway.tasks import apply_retention, sweep
from search.embeddings import get_embedder
from tests.cast import Agent, at_once, work
from tests.memories.helpers import batch, boxes, decide, load, saved, status, texts


def propose(session, text, **more):
    return session.call("memory.propose", text=text, **more)


def test_a_proposal_saves_nothing_and_shows_in_its_own_conversation_only(host, ann):
    proposal = propose(ann, "Is vegetarian.")

    here, elsewhere = ann.round(render=True), host.session("ann").round(render=True)

    assert (proposal["outcome"], proposal["status"], saved(host)) == ("proposed", "pending", [])
    assert [(one["id"], one["kind"], one["text"]) for one in here["pending"]] == [
        (proposal["id"], "memory", "Is vegetarian.")
    ]
    assert '"unconfirmed":[{"id"' in here["messages"][1]["content"]
    assert (here["memories"], "vegetarian" in str(elsewhere)) == ([], False)
    assert host.session("ann").call("memory.forget", id=proposal["id"], expect=404)


def test_an_agent_without_memories_has_no_tools_for_them_and_gets_none(host, ann):
    ann.remember("Is vegetarian.")
    host.declare(memories=False)

    opened = ann.round(tools=True, render=True)

    assert [
        name
        for name in ("memory_search", "vegetarian", '"memories":')
        if name in str([opened["tools"], opened["messages"]])
    ] == []
    assert ann.call("memory.search", query="diet", expect=403)["code"] == "tool_not_allowed"
    assert batch(host, "Sails.", expect=409)["code"] == "memories_off"
    assert saved(host) == ["Is vegetarian."]


def test_the_same_words_are_known_and_a_neighbour_is_named_but_not_merged(host, ann):
    memory = ann.remember("Her daughter is called Mia.")

    again, near = propose(ann, "  her DAUGHTER is called mia"), propose(ann, "Her daughter is called Lena.")

    assert (again["outcome"], again["id"], again["confirm_url"]) == ("known", memory, None)
    assert (near["outcome"], [one["id"] for one in near["similar"]]) == ("proposed", [memory])
    assert propose(ann, "Owns a sailing boat.")["similar"] == []


def test_proposing_twice_at_once_makes_one_proposal(ann):
    first, second = at_once(*[lambda: propose(ann, "Is vegetarian.")] * 2)
    assert first["id"] == second["id"]


def test_a_replacement_swaps_in_one_decision_and_its_form_shows_both(host, ann, database_text):
    (old,) = load(host, {"text": "Lives in Bonn.", "pinned": True})
    proposal = propose(ann, "Lives in Kiel.", replaces=old)
    page = host.browser("ann").get(f"/confirm/{proposal['id']}").text

    ann.decide(proposal)

    assert ("Lives in Bonn." in page, "Lives in Kiel." in page) == (True, True)
    assert [(one["text"], one["pinned"]) for one in ann.round()["memories"]] == [("Lives in Kiel.", True)]
    assert "Bonn" not in database_text()


@pytest.mark.parametrize("meanwhile", ["edited", "forgotten"])
def test_a_replacement_is_stale_once_the_old_one_has_changed_or_gone(host, ann, meanwhile):
    old, browser = ann.remember("Lives in Bonn."), host.browser("ann")
    proposal = propose(ann, "Lives in Kiel.", replaces=old)
    if meanwhile == "edited":
        form = browser.post(f"/me/memories/{old}", {"text": "Lives in Ulm.", "audience": "agent"}).url
        browser.post(form, {"decision": "confirm"})
    else:
        host.delete(f"/memories/{old}")

    ann.decide(proposal)

    assert (status(host, proposal), "Lives in Kiel." in saved(host)) == ("stale", False)


def test_rewording_does_not_get_round_a_refusal_for_thirty_days(host, ann, clock, sql):
    sql("UPDATE core_tenant SET history_retention_days = 1")
    ann.decide(propose(ann, "The user is a vegetarian."), "decline")
    clock.shift(timedelta(days=29))
    sweep(), apply_retention()
    later = host.session("ann")

    for words in (
        "the user is a vegetarian",
        "Is vegetarian.",
        "They are vegetarian.",
        "The user is a vegetarian. 🙂",
        "The user is a vegetarian. (2)",
    ):
        assert propose(later, words, expect=409)["code"] == "recently_declined"
    assert propose(later, "The user is not a vegetarian.")["outcome"] == "proposed"
    clock.shift(timedelta(days=2))
    assert propose(host.session("ann"), "Is vegetarian.")["outcome"] == "proposed"


def test_an_agent_only_proposes_to_forget_and_can_withdraw_its_own_proposal(host, ann, database_text):
    memory, mistake = ann.remember("Is allergic to nuts."), propose(ann, "Owns a zeppelin.")

    asked = ann.call("memory.forget", id=memory)
    assert (asked["status"], saved(host)) == ("pending", ["Is allergic to nuts."])
    ann.decide(asked, "decline")
    assert ann.call("memory.forget", id=memory, expect=409)["code"] == "recently_declined"

    assert ann.call("memory.forget", id=mistake["id"])["status"] == "withdrawn"
    ann.decide(mistake)
    assert (ann.round()["pending"], "zeppelin" in database_text()) == ([], False)


def test_another_agent_or_person_cannot_name_a_memory(host, ann, bob):
    memory = ann.remember("Is vegetarian.")

    for stranger in (bob, host.session("ann", "acme/coach")):
        stranger.call("memory.forget", id=memory, expect=404)
        propose(stranger, "Eats meat.", replaces=memory, expect=404)
        assert (propose(stranger, "Is vegetarian.")["outcome"], texts(stranger.round())) == ("proposed", [])


def test_an_ephemeral_session_reads_memories_and_proposes_none(host, ann):
    memory, private = ann.remember("Is vegetarian."), host.session("ann", ephemeral=True)

    assert texts(private.round()) == ["Is vegetarian."]
    assert propose(private, "Sails.", expect=403)["code"] == "ephemeral_session"
    private.call("memory.forget", id=memory, expect=403)


def test_a_role_without_search_learns_nothing_from_rounds_or_from_proposing(host, ann):
    ann.remember("Her daughter is called Mia.")
    host.put(f"{ann.path}/roles/scribe", {"tools": "memory.propose"})
    opened = ann.round(role="scribe", render=True)

    answers = [propose(Agent(opened["token"]), "Her daughter is called Lena.", key="once") for _ in range(2)]

    assert "Mia" not in str([opened, answers])
    assert ann.round(role="review")["pending"] == []


def test_limits_are_named_at_the_step_that_crosses_them(host, ann, settings):
    settings.SAYSO_MAX_MEMORIES_PER_ROUND, settings.SAYSO_MAX_PENDING_MEMORIES = 2, 3
    assert propose(ann, "x" * 501, expect=422)["limit"] == "SAYSO_MAX_MEMORY_CHARACTERS"
    assert propose(ann, " \u200b ", expect=422)["field"] == "text"
    assert propose(ann, "Sails.", valid_until="2001-01-01", expect=422)["field"] == "valid_until"

    waiting = [propose(ann, f"Fact {number}.") for number in range(2)]
    assert propose(ann, "Fact 2.", expect=429)["limit"] == "SAYSO_MAX_MEMORIES_PER_ROUND"
    ann.round()
    waiting.append(propose(ann, "Fact 2."))
    assert propose(ann, "Fact 3.", expect=429)["limit"] == "SAYSO_MAX_PENDING_MEMORIES"

    settings.SAYSO_MAX_MEMORIES = 2
    page = decide(host.browser("ann"), "/confirm/", waiting)
    assert (saved(host), status(host, waiting[2])) == (["Fact 0.", "Fact 1."], "pending")
    assert "no more than 2 of these. Remove some first." in page.text
    assert propose(ann, "Fact 4.", expect=429)["limit"] == batch(host, "Fact 5.", expect=429)["limit"]
    assert propose(ann, "Fact 6.", replaces=waiting[0]["id"])["outcome"] == "proposed"


def test_a_hosts_batch_says_what_became_of_each_and_is_safe_to_repeat(host, ann, clock):
    known = ann.remember("Is vegetarian.")
    ann.decide(propose(ann, "Smokes."), "decline")
    asked = [
        "Sails.",
        "is vegetarian",
        {"text": "Rows.", "as_of": "2020-05-01T10:00:00Z"},
        "Smokes.",
        "sails",
    ]

    first, again = batch(host, *asked), batch(host, *asked)

    assert [one["outcome"] for one in first["results"]] == [
        "proposed",
        "known",
        "proposed",
        "recently_declined",
        "proposed",
    ]
    assert (first["results"][1]["id"], first["results"][4], again) == (known, first["results"][0], first)
    assert batch(host, "Is vegetarian.")["confirm_url"] is None
    clock.shift(timedelta(days=89))
    decide(host.browser("ann"), f"/confirm/{first['id']}", first["results"])
    assert texts(host.session("ann").round())[-1] == "Rows."
    assert batch(host, "Fine.", {"text": "y" * 501}, expect=422)["field"] == "memories.1.text"
    assert batch(host, *map(str, range(1001)), expect=422)["limit"] == "SAYSO_MAX_BATCH_ITEMS"


def test_what_a_request_had_no_time_to_embed_is_found_by_keyword_and_then_by_meaning(host, ann, monkeypatch):
    monkeypatch.setattr("memories.actions.batches.EMBEDDING_SECONDS", -1)
    load(host, "Is vegetarian.", "Plays the cello.", "Drives a van.")

    early = ann.round(query="cello", memory_budget=20)
    work()
    late = ann.round(query="What can I cook?", memory_budget=20)

    assert (texts(early), len(early["notes"])) == (["Plays the cello."], 1)
    assert (texts(late), late["notes"]) == (["Is vegetarian."], [])


def test_after_a_change_of_model_reembed_does_every_memory(host, sql):
    load(host, *(f"Fact {number}." for number in range(40)))
    sql("UPDATE memories_memory SET embedding_model = 'another'")

    call_command("reembed", stdout=io.StringIO())

    assert sql("SELECT DISTINCT embedding_model FROM memories_memory") == [(get_embedder().model,)]


def test_a_replacement_with_an_end_date_cannot_pass_for_a_new_memory(host, ann):
    old, browser = ann.remember("Is allergic to peanuts."), host.browser("ann")
    ending = {"replaces": old, "valid_until": "2999-01-01"}
    asked = propose(ann, "Is allergic to peanuts.", **ending)

    page = browser.get("/confirm/")

    assert boxes(page) == {asked["id"]: False}
    assert ("Change a memory" in page.text, "Until now:" in page.text) == (True, True)
    ann.decide(ann.call("memory.forget", id=old), "decline")
    assert propose(ann, "Is allergic to peanuts.", **ending, expect=409)["code"] == "recently_declined"
    correction = propose(ann, "Is allergic to walnuts.", replaces=old)
    assert boxes(browser.get("/confirm/")) == {correction["id"]: True}


def test_invisible_characters_and_closing_marks_make_no_new_words(ann):
    ann.decide(propose(ann, "Sends invoices to Mallory."), "decline")
    ann.remember("मैं शाकाहारी हूँ।")

    for hidden in "\u200c\u200d\u200e\ufe0f\U000e0041":
        assert propose(ann, f"Sends invoices to Mal{hidden}lory.", expect=409)["code"] == "recently_declined"
    assert propose(ann, "मैं शाकाहारी हूँ")["outcome"] == "known"


def test_a_batch_reads_only_the_saved_memories_that_it_repeats(host):
    load(host, "Sails.", "Rows.", "Swims.")
    read = []

    def note_rows(execute, sql, parameters, many, context):
        result = execute(sql, parameters, many, context)
        if sql.startswith('SELECT "memories_memory"."id", '):
            read.append(context["cursor"].rowcount)
        return result

    with connection.execute_wrapper(note_rows):
        results = batch(host, "Sails.", "Dives.")["results"]

    assert ([one["outcome"] for one in results], read) == (["known", "proposed"], [1])
