"""Links with `only_deciding`, for channels that have no web login."""

import json
import re
from datetime import timedelta
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils.html import strip_tags

from core.principal import Standing
from tests.cast import KEYS, Agent
from tests.history.chats import NURSERY, kept, say

A_WEEK = 7 * 86_400


@pytest.fixture
def host(host):
    host.declare(history="on", memories=True)
    return host


def link_to(host, path, *, expect=None, **more):
    body = {"user": "ann", "next": path, "only_deciding": True, **more}
    answer = host.post("/sign-in-links", body, expect=expect)
    return answer if expect else urlsplit(answer["url"]).path


def holder(host, path):
    """A browser that has used a link to this path."""
    browser = Client()
    assert browser.post(link_to(host, path))["Location"] == path
    return browser


def page_of(request):
    return f"/confirm/{request['id']}"


def status_of(host, request):
    return host.get(f"/confirmations/{request['id']}")["status"]


def test_it_survives_previews_for_days_and_then_works_once(host, ann, clock):
    request = ann.call("memory.propose", text="Is vegetarian.")
    link, browser = link_to(host, page_of(request), expires_in=A_WEEK), Client()
    for preview in (Client().head(link), Client().get(link)):
        assert preview.status_code == 200
        assert "vegetarian" not in preview.text
        assert "data-submits-itself" not in preview.text
    clock.shift(timedelta(days=3))

    assert "Is vegetarian." in browser.post(link, follow=True).text
    browser.post(page_of(request), {"decision": "confirm"})

    assert host.get(f"/confirmations/{request['id']}")["signed_in_by"] == "link"
    assert status_of(host, request) == "confirmed"
    assert Client().post(link).status_code == 410
    assert f'href="{page_of(request)}"' in browser.get(link).text


def test_it_ends_when_it_was_told_to_and_its_page_an_hour_after_use(host, clock):
    late, browser = link_to(host, "/confirm/", expires_in=3000), holder(host, "/confirm/")
    clock.shift(timedelta(seconds=3001))
    assert (Client().post(late).status_code, browser.get("/confirm/").status_code) == (410, 200)
    clock.shift(timedelta(seconds=600))
    assert browser.get("/confirm/").status_code == 302


def test_turning_links_off_closes_its_page(host, sql):
    browser = holder(host, "/confirm/")
    sql("UPDATE core_tenant SET sign_in_links = false")
    assert browser.get("/confirm/").status_code == 302


def _plain_paths(patterns, prefix="/"):
    for pattern in patterns:
        path = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from _plain_paths(pattern.url_patterns, path) if path != "/admin/" else [path]
        elif "<" not in path and not path.startswith(("/api/", "/readyz", "/metrics")):
            yield path


def test_on_every_other_page_its_holder_is_a_stranger(host, ann):
    host.person("ann", Standing.ADMIN)
    host.declare(hosted_mcp=True)
    request, other = ann.propose("language", "de"), ann.propose("emoji", True)
    browser = holder(host, page_of(request))
    paths = {*_plain_paths(get_resolver().url_patterns), page_of(other)}
    assert {"/me/", "/confirm/", "/connect", "/admin/", "/me/account/keys"} < paths

    for path in sorted(paths - {"/logout"}):
        for method in ("GET", "POST"):
            held, stranger = browser.generic(method, path), Client().generic(method, path)
            assert held.status_code == stranger.status_code, (method, path)
            assert held.get("Location") == stranger.get("Location"), (method, path)
    assert browser.get(page_of(request)).status_code == 200


def test_it_covers_only_what_waited_when_it_was_made(host, ann):
    declined, waiting = (ann.call("memory.propose", text=text) for text in ("Keeps bees.", "Is vegetarian."))
    ann.decide(declined, "decline")
    link, browser = link_to(host, "/confirm/"), Client()
    later = ann.call("memory.propose", text="Plays the tuba.")

    page = browser.post(link, follow=True).text
    browser.post("/confirm/", {"decision": "undo", "item": declined["id"]})
    page += browser.post(
        "/confirm/", {"decision": "confirm", "item": [waiting["id"], later["id"]]}, follow=True
    ).text

    assert ("vegetarian" in page, "tuba" in page, "bees" in page) == (True, False, False)
    assert [status_of(host, one) for one in (waiting, later, declined)] == [
        "confirmed",
        "pending",
        "declined",
    ]


def test_a_link_for_one_conversation_covers_no_other(host, ann):
    ann.call("memory.propose", text="Is vegetarian.")
    host.session("ann").call("memory.propose", text="Plays the tuba.")
    page = holder(host, f"/confirm/?session={ann.id}").get("/confirm/").text
    assert ("vegetarian" in page, "tuba" in page) == (True, False)


def test_two_links_work_side_by_side_in_one_browser(host, ann):
    first, second = ann.propose("language", "de"), ann.propose("emoji", True)
    browser = holder(host, page_of(first))
    browser.post(link_to(host, page_of(second)))
    assert [browser.get(page_of(one)).status_code for one in (first, second)] == [200, 200]


def test_it_leaves_its_owners_login_alone_and_ends_anyone_elses(host):
    own, others = host.browser("ann"), host.browser("bob")
    for browser in (own, others):
        browser.post(link_to(host, "/confirm/"))
    assert [browser.get("/me/").status_code for browser in (own, others)] == [200, 302]


def test_it_shows_no_history_on_any_form(host, ann):
    (message,) = say(host, NURSERY)
    memory = ann.remember("Has a son at nursery.")
    turn = ann.round(message="By the way, I gave up meat in Lent.")
    in_round = Agent(turn["token"])
    requests = {
        "in Lent": in_round.call("memory.propose", text="Is vegetarian."),
        NURSERY: ann.call("memory.forget", id=memory),
        "gave up meat": ann.call("history.forget", ids=[message], reason="Said they gave up meat."),
    }
    for said, request in requests.items():
        assert said in host.browser("ann").get(page_of(request)).text
        for path in (page_of(request), "/confirm/"):
            page = holder(host, path).get(path)
            assert page.status_code == 200
            assert said not in page.text


def test_it_deletes_the_messages_that_a_request_names_and_no_others(host, ann):
    first, second = say(host, NURSERY, "I sail.")
    forget = ann.call("memory.forget", id=ann.remember("Sails."))
    holder(host, page_of(forget)).post(page_of(forget), {"decision": "confirm", f"also-{second}": "on"})
    request = ann.call("history.forget", ids=[first])
    holder(host, page_of(request)).post(page_of(request), {"decision": "confirm"})
    assert (status_of(host, forget), kept(host)) == ("confirmed", ["I sail."])


def test_messages_that_it_does_not_show_start_unticked(host, ann):
    ann.call("history.forget", ids=say(host, NURSERY))
    page = holder(host, "/confirm/").get("/confirm/").text
    assert "does not show what you said" in page
    assert not re.search(r'name="item"[^>]* checked', page)


def test_a_form_to_forget_lists_a_later_note_about_that_memory_without_its_words(host, ann):
    memory = ann.remember("Lives in Bonn.")
    path = page_of(ann.call("memory.forget", id=memory))
    browser = holder(host, path)
    ann.round()
    ann.call("intention.log", content="Ask about Graz.", source_memory_id=memory)
    assert ("Graz" in host.browser("ann").get(path).text, "Graz" in browser.get(path).text) == (True, False)
    assert "Follow-up: (added after this link was sent)" in " ".join(
        strip_tags(browser.get(path).text).split()
    )


def test_its_pages_offer_no_page_that_it_cannot_open(host, ann):
    keep = host.post(f"/materials/{ann.upload('Some text.')['id']}/candidates", {"target": "profile"})
    requests = [keep, ann.call("memory.propose", text="Sails."), ann.propose("language", "de")]
    for path in [*map(page_of, requests), "/confirm/"]:
        browser = holder(host, path)
        pages = browser.get(path).text + browser.post(path, {"decision": "confirm"}, follow=True).text
        assert re.findall(r'<a [^>]*href="(/[^"]*)"', pages) == []


def test_it_confirms_no_sensitive_key(host, ann):
    host.declare(preferences=KEYS | {"iban": {"type": "string", "sensitive": True}})
    request = ann.propose("iban", "DE02")
    for path in (page_of(request), "/confirm/"):
        holder(host, path).post(path, {"decision": "confirm", "item": request["id"]})
    assert status_of(host, request) == "pending"
    assert "Sign in to confirm it." in holder(host, "/confirm/").get("/confirm/").text


def test_it_shows_no_value_of_a_sensitive_key(host, ann):
    host.declare(preferences={"iban": {"type": "string", "sensitive": True, "default": "FR76"}})
    request = ann.propose("iban", "DE02")
    own_page = holder(host, page_of(request))
    pages = [own_page.get(page_of(request)), holder(host, "/confirm/").get("/confirm/")]
    pages.append(own_page.post(page_of(request), {"decision": "decline"}, follow=True))

    assert [("iban" in page.text.lower(), "DE02" in page.text, "FR76" in page.text) for page in pages] == [
        (True, False, False)
    ] * 3
    assert "DE02" in host.browser("ann").get(page_of(request)).text


def test_no_model_is_given_it_even_if_the_person_quotes_it(host, ann):
    ann.call("memory.propose", text="Is vegetarian.")
    link = link_to(host, "/confirm/", expires_in=A_WEEK)
    ann.post("/sign-in-links", {"user": "ann", "next": "/confirm/", "only_deciding": True}, expect=403)
    say(host, f"What is this link for? https://sayso.example{link}")

    turn = host.session("ann").round(message="That link?")

    assert "What is this link for?" in json.dumps(turn)
    assert link.rpartition("_li_")[2] not in json.dumps([turn, ann.round()])


def test_a_wrong_field_is_named(host, ann, bob):
    for field, path, more in [
        *(("next", path, {}) for path in ("/me/", "/connect?x=1", "/confirm/../me/", "/confirm/?session=x")),
        *(("next", path, {}) for path in ("https://a.test/confirm/", "//[", f"/confirm/{uuid4()}")),
        ("next", page_of(bob.propose("language", "de")), {}),
        ("expires_in", "/confirm/", {"expires_in": A_WEEK + 1}),
        ("expires_in", "/confirm/", {"expires_in": 0}),
        ("expires_in", "/confirm/", {"expires_in": 60, "only_deciding": False}),
        ("auto", "/confirm/", {"expires_in": 60, "auto": True}),
    ]:
        assert link_to(host, path, expect=422, **more)["field"] == field
