from datetime import timedelta

import pytest

from tests.cast import AGENT

CHANGES = [
    {"key": "language", "value": "de"},
    {"key": "verbosity", "value": 2},
    {"key": "emoji", "action": "clear"},
]


def ask(host, changes=CHANGES, **options):
    return host.post("/proposals", {"user": "ann", "agent": AGENT, "changes": changes}, **options)


def decide(host, batch, results, decision="confirm"):
    form = {"decision": decision, "item": [one["id"] for one in results]}
    return host.browser("ann").post(f"/confirm/{batch['id']}", form)


def test_a_batch_waits_90_days_and_is_decided_on_one_form(host, clock):
    batch = ask(host, key="once")
    assert batch == ask(host) == ask(host, key="once")
    clock.shift(timedelta(days=89))

    decide(host, batch, batch["results"][1:])

    sources = {key: one["source"] for key, one in host.session("ann").preferences().items()}
    assert [sources[one["key"]] for one in CHANGES] == ["default", "user", "cleared"]
    clock.shift(timedelta(days=2))
    assert host.get(f"/confirmations/{batch['results'][0]['id']}")["status"] == "expired"


def test_declining_in_an_old_tab_says_that_it_changed_nothing(host):
    batch, browser = ask(host), host.browser("ann")
    ids = [one["id"] for one in batch["results"]]

    def warned(decision, items):
        page = browser.post(f"/confirm/{batch['id']}", {"decision": decision, "item": items}, follow=True)
        return page.text.count("You had already confirmed this")

    assert warned("confirm", ids[:2]) == 0
    assert warned("confirm", ids[:2]) == 0
    assert warned("decline", ids[:2]) == 2
    assert warned("decline", ids) == 2  # this does decline the last


def test_what_is_saved_declined_or_locked_is_not_asked(host, ann):
    first = ask(host)
    decide(host, first, first["results"][:1])
    decide(host, first, first["results"][1:2], "decline")
    host.put(f"/agents/{AGENT}/policies/emoji", {"value": True, "locked": True})

    again = ask(host)

    assert [one["outcome"] for one in again["results"]] == ["known", "recently_declined", "locked"]
    assert again["confirm_url"] is None


@pytest.mark.parametrize(
    ("wrong", "field"),
    [({"key": "nickname", "value": 1}, "value"), ({"key": "none", "value": 1}, "key"), (CHANGES[0], "key")],
)
def test_one_wrong_change_is_named_and_nothing_is_proposed(host, wrong, field):
    assert ask(host, [*CHANGES, wrong], expect=422)["field"] == f"changes.3.{field}"
    assert host.get("/confirmations")["results"] == []


def test_a_body_has_a_key_or_changes(host):
    for more in ({}, {"key": "emoji", "changes": CHANGES}, {"changes": []}):
        host.post("/proposals", {"user": "ann", "agent": AGENT, **more}, expect=422)


def test_a_batch_of_every_key_is_outside_the_cap_and_drawn_in_few_queries(
    host, django_assert_max_num_queries
):
    host.declare(preferences={f"k{number}": {"type": "integer"} for number in range(256)})
    batch = ask(host, [{"key": f"k{number}", "value": number} for number in range(255)])
    host.post("/proposals", {"user": "ann", "agent": AGENT, "key": "k255", "value": 1})
    browser = host.browser("ann")

    with django_assert_max_num_queries(40):
        assert browser.get(f"/confirm/{batch['id']}").text.count('name="item"') == 30
