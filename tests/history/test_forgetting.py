from datetime import timedelta

from django.utils import timezone

from core.principal import Standing
from gateway.actions import sweeping
from history.models import Excerpt
from tests.cast import work
from tests.history.chats import NURSERY, kept, move_in, recalled, say


def test_a_repeated_round_leaves_out_a_message_that_was_edited_since(host, ann):
    earlier = host.session("ann")
    earlier.round(message=NURSERY, message_id="1")
    earlier.round(message="My son is three.", message_id="2")
    first = ann.round(query="my son", key="once")["history"]
    assert (len(first), ann.round(query="my son", key="once")["history"]) == (2, first)

    earlier.round(message="My son is ill.", message_id="2")
    assert ann.round(query="my son", key="once")["history"] == first[:1]


def test_a_deleted_message_leaves_no_text_vector_export_or_replay(host, ann, database_text):
    (message,) = say(host, NURSERY)
    assert ann.round(query="my son", key="once")["history"]
    host.post("/exports", {"user": "ann"})
    work()
    deleted = host.delete(f"/history/{message}")["counts"]
    assert (deleted["messages"], deleted["vectors"], deleted["exports"]) == (1, 1, 1)
    assert ann.round(query="my son", key="once")["history"] == []
    assert "nursery" not in database_text()


def test_no_retry_and_no_import_brings_a_deleted_message_back(host, ann):
    ann.round(message=NURSERY, message_id="1")
    move_in(host, "I sail.")
    host.delete("/history?user=ann")
    assert ann.round(message=NURSERY, message_id="1")["kept_message"] is None
    assert move_in(host, "I sail.")["deleted"] == 1
    assert kept(host) == []


def test_a_retry_without_an_id_does_not_bring_a_deleted_message_back_but_saying_it_anew_does(host, ann):
    for _ in range(2):
        host.delete(f"/history/{ann.round(message=NURSERY)['kept_message']}")
        retry = ann.round(message=NURSERY)
        assert (retry["kept_message"], NURSERY in kept(host)) == (None, False)
        assert "deleted" in retry["notes"][0]
        ann.round(message="I sail.")
        ann.round(message="I row.")
    assert ann.round(message=NURSERY)["kept_message"]


def test_the_person_reads_searches_and_deletes_a_message_a_chat_and_everything(host):
    first, _second = say(host, NURSERY, "<b>Second</b>")
    (third,) = say(host, "Another chat.")
    say(host, "A last chat.")
    say(host, "Bob's own.", user="bob")
    browser = host.browser("ann")
    assert "Another chat." in browser.get("/me/history/").text
    assert "&lt;b&gt;Second" in browser.get(f"/me/history/{first}/chat").text
    found = browser.get("/me/history/", {"q": "nursery"}).text
    assert NURSERY in found
    assert "Another chat." not in found
    browser.post(f"/me/history/{first}/delete")
    browser.post(f"/me/history/{third}/chat/delete")
    assert kept(host) == ["A last chat.", "<b>Second</b>"]
    browser.post("/me/history/delete")
    assert (kept(host), kept(host, "bob")) == ([], ["Bob's own."])


def test_an_agent_can_only_ask_to_forget_and_later_chats_are_told_of_that(host, ann):
    (message,) = say(host, NURSERY)
    request = ann.call("history.forget", ids=[message])
    assert host.session("ann").round()["history"][0]["requested"] == "forget"
    assert NURSERY in host.browser("ann").get(f"/confirm/{request['id']}").text
    ann.decide(request)
    assert kept(host) == []


def test_what_an_exposed_session_asks_to_forget_is_marked_only_there(host):
    (message,) = say(host, NURSERY)
    exposed = host.session("ann", exposed=True)
    exposed.call("history.forget", ids=[message])
    assert exposed.round()["history"][0]["requested"] == "forget"
    assert host.session("ann").round()["history"][0]["requested"] is None


def test_a_decline_takes_the_mark_away(host, ann):
    (message,) = say(host, NURSERY)
    ann.decide(ann.call("history.forget", ids=[message]), "decline")
    assert host.session("ann").round()["history"][0]["requested"] is None


def test_forgetting_a_memory_offers_the_messages_like_it_and_deletes_those_ticked(host, ann):
    message, _other = say(host, NURSERY, "My son likes trains.")
    memory, browser = ann.remember("Has a son at nursery."), host.browser("ann")
    assert f'value="{message}"' in browser.get(f"/me/memories/{memory}").text
    browser.post("/me/memories/forget", {"memory": memory, "message": message})
    assert kept(host) == ["My son likes trains."]


def test_confirming_that_a_memory_be_forgotten_offers_the_same(host, ann):
    message, _other = say(host, NURSERY, "My son likes trains.")
    request = ann.call("memory.forget", id=ann.remember("Has a son at nursery."))
    box = f"{request['id']}-also-{message}"
    assert box in host.browser("ann").get(f"/confirm/{request['id']}").text
    ann.decide(request, **{box: "on"})
    assert kept(host) == ["My son likes trains."]


def test_a_retention_hides_old_messages_at_once_and_the_sweep_frees_them(host):
    move_in(host, NURSERY, at=(timezone.now() - timedelta(days=40)).isoformat())
    say(host, "Today.")
    host.tenant.message_retention_days = 30
    host.tenant.save()
    assert recalled(host, "nursery") == kept(host) == ["Today."]
    sweeping.sweep()
    with host.inside():
        assert [one.text for one in Excerpt.objects.all()] == ["Today."]


def test_an_erasure_removes_the_history(host, database_text):
    say(host, NURSERY)
    host.post("/erasures", {"user": "ann"})
    work()
    assert "nursery" not in database_text()


def test_an_operator_sees_that_there_is_a_message_and_never_its_words(host):
    (message,) = say(host, NURSERY)
    turn = host.session("ann").round(query="my son")
    operator = host.browser("olga", Standing.OPERATOR)
    for path in (
        "history/message/",
        f"history/message/{message}/change/",
        f"core/round/{turn['id']}/change/",
    ):
        page = operator.get(f"/admin/{path}", follow=True).text
        assert message in page
        assert "nursery" not in page


def test_an_import_neither_doubles_nor_brings_back_what_came_with_a_round(host):
    say(host, NURSERY, external_id="chat")
    assert move_in(host, {"text": NURSERY, "chat": "chat"})["known"] == 1
    host.delete("/history?user=ann")
    assert move_in(host, {"text": NURSERY, "chat": "chat"})["deleted"] == 1


def test_the_message_that_asks_to_forget_goes_too(host, ann):
    (message,) = say(host, "I have diabetes.")
    ann.round(message="Please forget that I have diabetes.")
    ann.decide(ann.call("history.forget", ids=[message]))
    assert kept(host) == []


def test_a_form_that_showed_old_words_does_not_delete_the_edited_ones(host, ann):
    message = ann.round(message="Old words.", message_id="1")["kept_message"]
    request = ann.call("history.forget", ids=[message])
    ann.round(message="New words.", message_id="1")
    ann.decide(request)
    assert kept(host) == ["New words."]


def test_deleting_everything_leaves_what_came_after_the_page_was_shown(host):
    (shown,) = say(host, NURSERY)
    browser = host.browser("ann")
    assert f'name="newest" value="{shown}"' in browser.get("/me/history/delete").text
    say(host, "Later.")
    browser.post("/me/history/delete", {"newest": shown})
    assert kept(host) == ["Later."]
