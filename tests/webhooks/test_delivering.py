import json
import time
from datetime import timedelta
from functools import partial

import psycopg
import pytest
from django.utils.http import http_date
from standardwebhooks import Webhook as Verifier
from standardwebhooks import WebhookVerificationError

from config.settings.environment import installation
from core.domains import Chore
from core.principal import Standing
from core.records import events
from core.services import jobs, outbound, valkey
from gateway.actions import sweeping
from tests.cast import at_once, work
from webhooks.actions import collecting, sending


def sweep():
    for chore in [*collecting.CHORES, Chore(due=sending.SENDING.lost, run=sending.SENDING.resend_lost)]:
        sweeping.run(chore)
    work("webhooks")


def deliveries(host, webhook):
    return host.get(f"/webhooks/{webhook['id']}/deliveries")["results"][::-1]


@pytest.fixture
def webhook(host, receiver):
    return host.post("/webhooks", {"url": f"{receiver.url}/hook"})


def test_each_event_arrives_signed_and_as_the_feed_has_it(host, ann, other_host, receiver):
    ann.propose("emoji", True)
    before = host.get("/events")["cursor"]
    everything = host.post("/webhooks", {"url": f"{receiver.url}/all"})
    host.post("/webhooks", {"url": f"{receiver.url}/some", "types": ["confirmation.decided"]})
    other_host.post("/webhooks", {"url": f"{receiver.url}/other"})

    ann.save("nickname", "zq9private")
    work("webhooks")

    verified = [Verifier(everything["secret"]).verify(one.body, one.headers) for one in receiver.at("/all")]
    assert verified == host.get(f"/events?after={before}")["results"]
    assert [one["type"] for one in verified] == ["confirmation.created", "confirmation.decided"]
    (only,) = receiver.at("/some")
    assert [json.loads(only.body)] == host.get("/events?types=confirmation.decided,user.erased")["results"]
    with pytest.raises(WebhookVerificationError):
        Verifier(everything["secret"]).verify(only.body, only.headers)
    sweep()
    assert receiver.at("/other") == []
    assert "zq9private" not in str(receiver.received)
    assert "whsec_" not in str(host.get("/webhooks"))


def test_an_event_that_always_fails_holds_no_other_back_and_ends_after_a_day(host, receiver, webhook, clock):
    receiver.answer = lambda received: 500 if json.loads(received.body)["user"] == "ann" else 200
    host.session("ann").propose("emoji", True)
    for number in range(3):
        host.session(f"user{number}").propose("emoji", True)
        sweep()
        clock.shift(timedelta(hours=13))

    assert [one["status"] for one in deliveries(host, webhook)] == ["failed", *["delivered"] * 3]
    assert len({one.headers["webhook-id"] for one in receiver.received}) == 4
    assert host.get("/webhooks")["results"][0]["status"] == "active"


def test_a_dead_receiver_is_tried_for_a_day_then_shown_and_resumed_with_nothing_lost(
    host, receiver, webhook, clock
):
    receiver.answer = lambda received: 503
    host.session("ann").propose("emoji", True)
    tried = []
    for seconds in (0, 1, 5, 5, 5, 23 * 3600, 2 * 3600, 2 * 3600):
        clock.shift(timedelta(seconds=seconds))
        sweep()
        tried.append(len(receiver.received))
    assert (tried[:3], tried[-1] - tried[-2], tried[-2] - tried[-3]) == ([1, 1, 2], 0, 1)
    assert host.get("/webhooks")["results"][0]["status"] == "disabled"
    host.session("bob").propose("emoji", True)
    operator = host.browser("olga", Standing.OPERATOR)
    assert "Disabled webhook" in operator.get("/admin/").text

    receiver.answer = lambda received: 200
    operator.post(f"/admin/webhooks/webhook/{webhook['id']}/resume/")
    work("webhooks")

    assert [one["status"] for one in deliveries(host, webhook)] == ["delivered"] * 2
    assert "Disabled webhook" not in operator.get("/admin/").text


def test_a_receiver_that_fails_at_everything_rests_and_one_that_is_gone_is_disabled(host, receiver, webhook):
    gone = host.post("/webhooks", {"url": f"{receiver.url}/gone"})
    receiver.answer = lambda received: 410 if received.path == "/gone" else 500
    for number in range(8):
        host.session(f"user{number}").propose("emoji", True)
    work("webhooks")

    assert (len(receiver.at("/hook")), len(receiver.at("/gone"))) == (5, 1)
    statuses = {one["id"]: one["status"] for one in host.get("/webhooks")["results"]}
    assert statuses == {webhook["id"]: "failing", gone["id"]: "disabled"}


def test_threads_that_wake_at_once_do_not_race_for_the_same_webhook(host, ann, receiver, monkeypatch):
    ids = [host.post("/webhooks", {"url": f"{receiver.url}/hook"})["id"] for _ in range(6)]
    ann.propose("emoji", True)
    collecting.collect(host.who)
    claims, claim = [], jobs._claim
    monkeypatch.setattr(jobs, "_claim", lambda *a, **k: claims.append(k) or claim(*a, **k))

    at_once(*[partial(sending.SENDING.work, host.tenant.pk, pk) for pk in ids])

    assert (len(receiver.received), len(claims)) == (6, 6)


def test_a_worker_that_dies_after_sending_sends_again(host, ann, receiver, webhook, clock, monkeypatch):
    def send_and_die(*arguments, request=outbound.request, **options):
        request(*arguments, **options)
        raise SystemExit

    ann.propose("emoji", True)
    with monkeypatch.context() as patch:
        patch.setattr(outbound, "request", send_and_die)
        with pytest.raises(SystemExit):
            work("webhooks")
    clock.shift(timedelta(minutes=1))
    sweep()

    first, second = receiver.received
    assert (first.body, first.headers["webhook-id"]) == (second.body, second.headers["webhook-id"])
    assert deliveries(host, webhook)[0]["status"] == "delivered"


def test_a_name_that_turns_out_private_fails_its_deliveries(host, ann, receiver):
    webhook = host.post("/webhooks", {"url": f"https://rebound.test:{receiver.port}/"})
    ann.propose("emoji", True)
    work("webhooks")
    assert (deliveries(host, webhook)[0]["error"], receiver.connections) == ("private_address", 0)


def test_bad_requests_are_refused_by_name_and_a_repeat_makes_one_webhook(host, receiver, settings):
    at = f"127.0.0.1:{receiver.port}"
    codes = {f"http://{at}": "not_https", f"https://{at}": "private_address", f"https://a:b@{at}": "bad_url"}
    for url, code in (codes | {"": "bad_url", "https://[": "bad_url", f"ftp://{at}": "bad_url"}).items():
        assert host.post("/webhooks", {"url": url}, expect=422)["code"] == code
    assert host.post("/webhooks", {"url": receiver.url, "types": ["x"]}, expect=422)["field"] == "types.0"
    assert host.get("/events?types=x", expect=422)["field"] == "types"

    settings.SAYSO_MAX_WEBHOOKS = 1
    first, second = (host.post("/webhooks", {"url": receiver.url}, key="once") for _ in range(2))
    assert first == second
    assert host.post("/webhooks", {"url": receiver.url}, expect=429)["limit"] == "SAYSO_MAX_WEBHOOKS"


def test_many_events_in_one_transaction_wake_few_workers(host, receiver):
    host.post("/webhooks", {"url": f"{receiver.url}/hook"})
    with host.inside():
        for _ in range(300):
            events.publish(host.who, "memory.saved", events.NOBODY, events.NOBODY)

    assert 1 <= valkey.client().llen("webhooks") < 30


def test_an_event_behind_a_running_transaction_does_not_wait_for_the_sweep(host, ann, receiver, webhook):
    work("webhooks")
    with psycopg.connect(installation.superuser_database_url) as slow:
        slow.execute("SELECT pg_current_xact_id()")
        ann.propose("emoji", True)
        valkey.client().flushall()
        collecting.collect(host.who)

    work("webhooks")

    assert len(receiver.received) == 1


@pytest.mark.parametrize("as_a_date", [False, True])
def test_a_receiver_that_sends_retry_after_gets_nothing_until_then(host, receiver, webhook, clock, as_a_date):
    asked = http_date(time.time() + 600) if as_a_date else "600"
    receiver.answer = lambda received: (429, {"Retry-After": asked}, b"")
    for user in ("ann", "bob"):
        host.session(user).propose("emoji", True)
    tried = []
    for seconds in (0, 500, 110):
        clock.shift(timedelta(seconds=seconds))
        sweep()
        tried.append(len(receiver.received))
        receiver.answer = lambda received: 200

    assert tried == [1, 1, 3]
