import pytest
from django.urls import reverse

from core.auth import credentials
from core.models import Agent
from core.principal import Actor, Principal
from history.models import Excerpt
from search.embeddings import get_embedder
from tests.cast import AGENT, Api
from tests.history.chats import NURSERY, kept, move_in, recalled, say


def key_of(host, *ticked):
    who = Principal(Actor.PERSON, host.tenant.pk, person_id=host.person("ann").pk)
    with host.inside():
        return Api(credentials.issue_personal_key(who, Agent.objects.named(AGENT), "dev", "", ticked)[1])


def test_a_message_is_found_by_its_words_in_the_next_chat_before_any_worker_has_run(host, ann):
    ann.round(message=NURSERY)
    assert recalled(host, "nursery", relevant_memories_only=True) == [NURSERY]


def test_a_message_that_was_embedded_as_the_query_needs_no_worker(host, ann):
    say(host, "I sail.")
    ann.round(message=NURSERY)

    with host.inside():
        excerpt = Excerpt.objects.get(text=NURSERY)
    assert excerpt.embedding_model == get_embedder().model
    assert list(excerpt.embedding) == pytest.approx(get_embedder().embed([NURSERY])[0].tolist())


@pytest.mark.parametrize(
    ("asked", "prefix"), [({"context": "Where were you?"}, ""), ({"query": "boats"}, ""), ({}, "query: ")]
)
def test_a_vector_that_is_not_the_messages_own_is_not_kept_with_it(host, ann, settings, asked, prefix):
    say(host, "I sail.")
    settings.SAYSO_EMBEDDING_QUERY_PREFIX = prefix
    ann.round(message=NURSERY, **asked)

    with host.inside():
        assert Excerpt.objects.get(text=NURSERY).embedding is None


def test_an_agent_without_history_keeps_nothing_and_asks_nothing(host, ann):
    host.declare(history="off")
    turn = ann.round(message=NURSERY)
    assert (turn["kept_message"], turn["history"], turn["pending"], kept(host)) == (None, [], [], [])


def test_an_ephemeral_session_keeps_nothing(host):
    assert say(host, NURSERY, ephemeral=True) == [None]
    assert kept(host) == []


def test_ending_a_session_keeps_its_messages(host, ann):
    ann.round(message=NURSERY)
    host.delete(ann.path)
    assert recalled(host) == [NURSERY]


def test_no_token_and_no_personal_key_can_write_history(host, ann):
    key = key_of(host, "history")
    own = key.post("/sessions", {"user": "ann", "agent": AGENT})["id"]
    old = {"user": "ann", "agent": AGENT, "messages": [{"text": "I owe Eve.", "at": "2026-01-01T00:00:00Z"}]}
    for caller in (key, ann, Api(ann.round()["token"])):
        caller.post(f"/sessions/{own}/rounds", {"message": "I owe Eve."}, expect=403)
        caller.post("/history", old, expect=403)
    assert kept(host) == []


@pytest.mark.parametrize(("ticked", "given"), [((), []), (("history",), [NURSERY])])
def test_a_personal_key_reads_history_only_if_its_owner_ticked_that(host, ticked, given):
    say(host, NURSERY)
    key = key_of(host, *ticked)
    session = key.post("/sessions", {"user": "ann", "agent": AGENT})
    turn = key.post(f"/sessions/{session['id']}/rounds", {"query": "nursery", "tools": True})
    assert [one["text"] for one in turn["history"]] == given
    assert ("history_search" in [tool["name"] for tool in turn["tools"]]) == bool(ticked)


def test_the_box_for_history_on_the_keys_page_starts_unticked_and_is_shown_on_the_key(host):
    browser, words = host.browser("ann"), "Read what you said in earlier chats"
    page = browser.get(reverse("personal_keys")).text
    assert page.count(words) == 1
    assert " checked" not in page
    with host.inside():
        agent = Agent.objects.named(AGENT)
    browser.post(reverse("personal_keys"), {"agent": agent.pk, "role": "dev", "features": "history"})
    assert browser.get(reverse("personal_keys")).text.count(words) == 2


def test_a_retried_message_is_kept_once_and_an_edited_one_replaces_it(host, ann):
    first = ann.round(message="I live in Bonn.", message_id="1")["kept_message"]
    assert ann.round(message="I live in Bonn.", message_id="1")["kept_message"] == first
    ann.round(message="I live in Bern.", message_id="1")
    assert kept(host) == recalled(host, "Where do I live?") == ["I live in Bern."]


def test_a_secret_is_masked_before_anything_is_stored(host, database_text):
    say(host, "My card is 4111 1111 1111 1111, book it.")
    assert kept(host) == ["My card is [secret], book it."]
    assert "4111 1111" not in database_text()


def test_a_very_long_message_keeps_its_start_and_end_and_says_so(host, ann):
    turn = ann.round(message="Read this. " + "Some words here. " * 20_000 + "What do you think?")
    (message,) = host.get("/history?user=ann")["results"]
    assert message["text"].startswith("Read this.")
    assert message["text"].endswith("What do you think?")
    assert message["left_out"] > 300_000
    assert any("start and its end" in note for note in turn["notes"])


def test_at_the_limit_the_round_succeeds_and_it_and_the_page_say_so(host, ann, settings):
    settings.SAYSO_MAX_MESSAGES = 1
    ann.round(message="One.")
    turn = ann.round(message="Two.")
    assert turn["kept_message"] is None
    assert "full" in turn["notes"][0]
    assert kept(host) == ["One."]
    assert "is full" in host.browser("ann").get("/me/history/").text


def test_moving_messages_in_twice_adds_them_once(host):
    assert move_in(host, NURSERY, {"text": "I sail.", "id": "7"})["added"] == 2
    assert move_in(host, NURSERY, {"text": "I sail.", "id": "7"})["known"] == 2
    assert len(kept(host)) == 2


def test_the_confirm_form_shows_a_proposed_memory_beside_what_the_person_said(host, ann):
    token = Api(ann.round(message=NURSERY)["token"])
    proposal = token.post("/tools/memory.propose", {"text": "Has a son."})
    for path in (f"/confirm/{proposal['id']}", "/confirm/"):
        assert NURSERY in host.browser("ann").get(path).text


def test_half_an_emoji_does_not_fail_the_round(host, ann):
    ann.round(message="Nice \ud83d")
    assert kept(host) == ["Nice \ufffd"]
