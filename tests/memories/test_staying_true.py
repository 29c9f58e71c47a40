"""Corrections, marks, projects and days: what is remembered stays what the person meant."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from django.db import IntegrityError
from django.utils import timezone

from core import days
from core.models import Agent
from gateway.actions import sweeping
from memories.models import Memory
from tests.cast import AGENT
from tests.memories.helpers import batch, boxes, decide, load, saved, status, texts


def propose(session, text, **more):
    return session.call("memory.propose", text=text, **more)


def data_of(session):
    return json.loads(session.round(render=True)["messages"][1]["content"])


def marks(session):
    return [one["requested"] for one in session.round()["memories"]]


@pytest.mark.parametrize("plain_first", [True, False])
def test_a_replacement_and_the_plain_fact_wait_together_and_the_old_one_goes(host, ann, plain_first):
    leeds = ann.remember("Lives in Leeds.")
    replacement = propose(ann, "Lives in York.", replaces=leeds)
    between = propose(ann, "Plays the oboe.")
    plain = propose(host.session("ann"), "Lives in York.")

    assert list(boxes(host.browser("ann").get("/confirm/"))) == [
        replacement["id"],
        plain["id"],
        between["id"],
    ]
    for one in [plain, replacement] if plain_first else [replacement, plain]:
        ann.decide(one)
    assert saved(host) == ["Lives in York."]


def test_saying_the_new_fact_again_keeps_the_replacement(ann):
    replacement = propose(ann, "Lives in York.", replaces=ann.remember("Lives in Leeds."))

    assert propose(ann, "Lives in York.")["id"] == replacement["id"]


def test_a_fact_is_known_only_if_nothing_would_change(host, ann):
    leeds, _ = ann.remember("Lives in Leeds."), ann.remember("Lives in York.", valid_until="2090-01-01")

    ann.remember("Lives in York.", valid_until="2095-01-01")
    ann.remember("Lives in York.", pinned=True)
    pinned = next(one for one in ann.round()["memories"] if one["pinned"])
    assert pinned["valid_until"].startswith("2095-01-01")
    assert (
        propose(ann, "Lives in York.", pinned=True)["outcome"]
        == propose(ann, "Lives in York.")["outcome"]
        == "known"
    )

    ann.remember("Lives in York.", replaces=leeds)
    assert [(one["text"], one["pinned"]) for one in ann.round()["memories"]] == [("Lives in York.", True)]


def test_correcting_a_proposal_or_proposing_it_again_with_replaces_leaves_one_request(ann):
    leeds = ann.remember("Lives in Leeds.")
    propose(ann, "Lives in York.")
    again = propose(ann, "Lives in York.", replaces=leeds)
    assert [one["id"] for one in ann.round()["pending"]] == [again["id"]]

    propose(ann, "Lives in Hull.", replaces=data_of(ann)["unconfirmed"][0]["id"])

    assert [(one["text"], one["memory"]) for one in ann.round()["pending"]] == [("Lives in Hull.", leeds)]


def test_what_waits_in_other_chats_is_similar_without_its_words_and_the_form_groups_it(host, ann):
    first, other = propose(ann, "Is vegetarian."), propose(ann, "Plays the oboe.")
    second = propose(host.session("ann"), "Follows a vegetarian diet.")

    assert [(one["id"], one["text"], one["pending"]) for one in second["similar"]] == [
        (first["id"], "", True)
    ]
    assert list(boxes(host.browser("ann").get("/confirm/"))) == [first["id"], second["id"], other["id"]]
    assert "Is vegetarian." in [one["text"] for one in propose(ann, "Is a strict vegetarian.")["similar"]]
    propose(host.session("ann"), "Eats fish.", replaces=first["id"], expect=404)


@pytest.mark.parametrize(
    ("declined", "other"),
    [
        ("एक बेटा है", "एक बेटी है"),
        ("Pays 500 € rent.", "Pays 500 £ rent."),
        ("Is allergic to 🥜", "Is allergic to 🦐"),
    ],
)
def test_another_mark_or_symbol_makes_another_fact(ann, declined, other):
    ann.decide(propose(ann, declined), "decline")

    assert propose(ann, other)["outcome"] == "proposed"


def test_a_near_rewording_of_what_was_declined_starts_unticked_and_says_why(host, ann):
    ann.decide(propose(ann, "うつ病で通院している。"), "decline")
    near, other = propose(ann, "うつ病で通院中。"), propose(ann, "猫を飼っている。")

    page = host.browser("ann").get("/confirm/")

    assert boxes(page) == {near["id"]: False, other["id"]: True}
    assert page.text.count("like one that you declined") == 1


def test_the_form_says_that_a_memory_would_be_pinned(host, ann):
    asked = propose(ann, "Is allergic to nuts.", pinned=True)

    for path in ("/confirm/", f"/confirm/{asked['id']}"):
        assert "It would be pinned" in host.browser("ann").get(path).text


@pytest.mark.parametrize(("day", "expected"), [("", None), ("2021-04-05", "2021-04-05")])
def test_new_words_get_todays_date_unless_the_person_gives_another(host, ann, day, expected):
    (leeds,) = load(host, {"text": "Lives in Leeds.", "as_of": "2019-01-01"})
    browser = host.browser("ann")

    form = browser.post(
        f"/me/memories/{leeds}", {"text": "Lives in York.", "audience": "agent", "as_of": day}
    )
    browser.post(form.url, {"decision": "confirm"})

    assert ann.round()["memories"][0]["as_of"] == (expected or str(timezone.now().date()))


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_days_are_the_persons_in_tools_batches_pages_and_messages(host, zone):
    session, browser = host.session("ann", time_zone=zone), host.browser("ann")
    session.remember("Sails.", valid_until="2090-01-05")
    load(host, {"text": "Rows.", "valid_until": "2090-01-05"})
    added = {"text": "Skis.", "audience": "agent", "valid_until": "2090-01-05"}
    with host.inside():
        added["agent"] = Agent.objects.get(name="helper").pk
    browser.post(browser.post("/me/memories/add", added).url, {"decision": "confirm"})

    today, end = (
        str(days.day_of(timezone.now(), zone)),
        datetime(2090, 1, 5, 23, 59, 59, tzinfo=days.zone(zone)),
    )
    found = [
        (one["as_of"], datetime.fromisoformat(one["valid_until"])) for one in session.round()["memories"]
    ]
    assert found == [(today, end.astimezone(UTC))] * 3
    assert today in data_of(session)["now"]


def test_a_request_marks_its_memory_in_later_sessions_until_the_person_keeps_it(host, ann, clock):
    leeds = ann.remember("Lives in Leeds.")
    propose(ann, "Lives in York.", replaces=leeds)
    assert marks(host.session("ann")) == ["change"]
    assert "York" not in json.dumps(data_of(host.session("ann")))

    for _ in range(2):  # it lapses, and then retention passes over it
        clock.shift(timedelta(days=500))
        sweeping.sweep()
        sweeping.apply_retention()
    later, browser = host.session("ann"), host.browser("ann")
    assert '"requested": "change"' in json.dumps(data_of(later))
    assert "Keep it as it is" in browser.get("/me/memories/").text

    asked = later.call("memory.forget", id=leeds)
    assert marks(later) == ["forget"]
    browser.post(f"/me/memories/{leeds}/keep")
    assert (marks(later), status(host, asked)) == ([None], "declined")


def test_an_exposed_session_marks_a_memory_only_for_itself_and_a_pin_marks_none(host, ann):
    nuts, exposed = ann.remember("Is allergic to nuts."), host.session("ann", exposed=True)
    exposed.call("memory.forget", id=nuts)
    propose(ann, "Is allergic to nuts.", pinned=True)

    assert (marks(exposed), marks(ann)) == (["forget"], [None])


def test_projects_keep_their_memories_apart_until_the_person_widens_one(host, ann):
    shop, blog = host.session("ann", project="shop"), host.session("ann", project="blog")
    ann.remember("Likes tea.")
    asked = propose(shop, "Uses PostgreSQL.")
    assert "only in the project" in host.browser("ann").get("/confirm/").text
    assert propose(blog, "Uses PostgreSQL 16.")["similar"] == []
    shop.decide(asked)

    assert {one["text"]: one["project"] for one in shop.round()["memories"]} == {
        "Likes tea.": None,
        "Uses PostgreSQL.": "shop",
    }
    assert texts(blog.round()) == texts(ann.round()) == ["Likes tea."]
    assert propose(blog, "Uses PostgreSQL.")["outcome"] == "proposed"
    assert propose(blog, "Likes tea.")["outcome"] == "known"
    blog.call("memory.forget", id=asked["id"], expect=404)
    with pytest.raises(IntegrityError), host.inside():
        Memory.objects.update(project="")

    browser, widened = (
        host.browser("ann"),
        {"text": "Uses PostgreSQL.", "audience": "agent", "all_projects": "on"},
    )
    browser.post(browser.post(f"/me/memories/{asked['id']}", widened).url, {"decision": "confirm"})
    shop.decide(propose(shop, "Writes Go."), projects="all")
    assert len(texts(ann.round())) == 3


def test_projects_keep_their_intentions_apart(host):
    shop, blog = host.session("ann", project="shop"), host.session("ann", project="blog")
    shop.round()
    logged = shop.call("intention.log", content="Ask how the launch went")["intention"]

    assert blog.round()["intention"] is None
    assert blog.call("intention.list")["results"] == []
    again = blog.call("intention.log", content="Ask how the launch went")
    assert (again["outcome"], again["similar"]) == ("created", [])
    assert "only in the project" in host.browser("ann").get("/me/intentions/").text
    offered = data_of(host.session("ann", project="shop"))["intention"]["id"]
    assert shop.call("intention.mark", id=offered, status="asked")["intention"]["id"] == logged["id"]


def test_forgetting_a_memory_takes_the_intention_that_names_it_by_its_handle(host, ann):
    memory = ann.remember("Is pregnant.")
    ((handle,),) = data_of(ann)["memories"].values()
    ann.call("intention.log", content="Ask how it is going", source_memory_id=handle)

    assert host.delete(f"/memories/{memory}")["counts"]["intentions"] == 1


def test_a_secret_is_refused_from_the_agent_in_a_batch_and_as_a_correction(host, ann):
    secret = "Her password is hunter2!"
    assert propose(ann, secret, expect=422)["code"] == "secret"
    assert [one["outcome"] for one in batch(host, secret, "Sails.")["results"]] == ["secret", "proposed"]
    assert batch(host, secret)["confirm_url"] is None

    ann.decide(propose(ann, "Rows."), text=secret)
    assert saved(host) == []


def test_a_batch_can_come_from_a_session_and_replace_memories(host, ann):
    shop = host.session("ann", project="shop", exposed=True)
    old = shop.remember("Uses MySQL.")
    items = [{"text": "Uses PostgreSQL.", "replaces": old}, {"text": "Writes Go."}]
    body = {"user": "ann", "agent": AGENT, "session": shop.id, "memories": items}

    asked, browser = host.post("/memory-proposals", body), host.browser("ann")

    assert host.post("/memory-proposals", body) == asked
    assert list(boxes(browser.get(f"/confirm/?session={shop.id}")).values()) == [False, False]
    assert (len(shop.round()["pending"]), shop.round()["waiting"], ann.round()["waiting"]) == (2, 0, 2)
    host.post("/memory-proposals", body | {"user": "bob"}, expect=404)
    host.post("/memory-proposals", body | {"project": "blog"}, expect=422)
    host.post("/memory-proposals", body | {"session": ann.id}, expect=404)
    decide(browser, f"/confirm/{asked['id']}", asked["results"])
    assert (sorted(texts(shop.round())), texts(ann.round())) == (["Uses PostgreSQL.", "Writes Go."], [])
    assert {one["outcome"] for one in host.post("/memory-proposals", body)["results"]} == {"known"}


def test_a_round_offers_no_tool_that_can_do_nothing_unless_the_role_names_it(host):
    host.declare("acme/coach", roles={"named": {"tools": "material.list"}})
    session = host.session("ann", "acme/coach")

    def kinds(*materials, **request):
        return {
            one["name"].partition("_")[0] for one in session.round(*materials, tools=True, **request)["tools"]
        }

    assert kinds() == {"memory", "intention"}
    assert kinds(session.upload("A lease.")) == {"memory", "intention", "material"}
    assert kinds(role="named") == {"material"}
    assert len(session.get("/tools")["results"]) == 14
