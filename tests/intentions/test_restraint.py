from datetime import timedelta
from threading import Event
from uuid import UUID

from django.utils import timezone

from core.principal import Actor, Principal
from intentions.actions import lifecycle
from intentions.models import IntentionStatus
from tests.cast import at_once
from tests.journeys.stack import eventually

MIGRATION, FERNS = "Ask whether the migration finished", "Remind them to water the ferns"
DAY = timedelta(days=1, seconds=1)


def offered(host, **terms):
    want = host.session("ann", **terms).round()["intention"]
    return want and want["content"]


def held_back(host):
    return {
        want["content"]: want["held_back"] for want in host.session("ann").call("intention.list")["results"]
    }


def test_the_most_salient_comes_first_and_the_next_only_after_the_gap(host, talk, clock):
    for content in (FERNS, MIGRATION, MIGRATION):
        talk().call("intention.log", content=content)

    assert [offered(host), offered(host)] == [MIGRATION, None]
    assert held_back(host) == {MIGRATION: ["cooldown", "min_gap"], FERNS: ["min_gap"]}
    clock.shift(DAY)
    assert offered(host) == FERNS


def test_two_sessions_at_once_get_one_offer_per_cooldown_and_none_after_the_cap(host, talk, clock):
    talk().call("intention.log", content=MIGRATION)
    offers = []
    for _ in range(5):
        sessions = [host.session("ann") for _ in range(2)]
        offers.append(sum(bool(opened["intention"]) for opened in at_once(*[one.round for one in sessions])))
        clock.shift(7 * DAY)

    assert offers == [1, 1, 1, 0, 0]
    assert host.get("/intentions?user=ann")["results"][0]["status"] == "dropped"


def test_an_offer_waits_for_a_change_under_way_and_passes_over_a_want_that_it_dropped(host, talk, sql):
    for content in (FERNS, MIGRATION, MIGRATION):
        talk().call("intention.log", content=content)
    first = talk().call("intention.list")["results"][0]
    session, marked = host.session("ann"), Event()

    def drop():
        with host.inside():
            lifecycle.mark(host.who, host.person("ann").pk, UUID(first["id"]), IntentionStatus.DROPPED)
            marked.set()
            eventually(lambda: sql("SELECT 1 FROM pg_locks WHERE NOT granted"), "the round to wait")

    _, opened = at_once(drop, lambda: marked.wait(60) and session.round())

    assert (first["content"], opened["intention"]["content"]) == (MIGRATION, FERNS)


def test_an_offer_shows_the_want_as_it_is_then_stored(host, talk):
    want = talk().call("intention.log", content=MIGRATION)["intention"]

    now = host.session("ann").round()["intention"]

    assert host.get("/intentions?user=ann")["results"] == [now]
    assert (now["surfacings"], now["date_updated"] > want["date_updated"]) == (1, True)


def test_asking_starts_the_cooldown_and_a_late_answer_to_the_last_offer_still_counts(host, talk, clock):
    host.declare(intentions={"max_surfacings": 1})
    want = talk().call("intention.log", content=MIGRATION)["intention"]
    talk().call("intention.mark", id=want["id"], status="asked")
    assert offered(host) is None
    clock.shift(7 * DAY)
    assert offered(host) == MIGRATION

    clock.shift(6 * DAY)
    assert talk().call("intention.mark", id=want["id"], status="granted")["intention"]["status"] == "granted"


def test_a_want_waits_for_its_day_and_only_then_starts_to_fade(host, talk, clock):
    talk().call("intention.log", content=MIGRATION, not_before=(timezone.now() + 200 * DAY).isoformat())
    clock.shift(199 * DAY)
    assert (offered(host), held_back(host)) == (None, {MIGRATION: ["not_before"]})

    clock.shift(DAY)
    assert host.session("ann").round()["intention"]["salience"] == 0.5


def test_a_pause_a_background_turn_and_a_role_without_the_list_spend_no_offer(host, talk):
    talk().call("intention.log", content=MIGRATION)
    host.declare(roles={"logger": {"tools": "intention.log"}})
    person = Principal(Actor.PERSON, host.tenant.pk, person_id=host.person("ann").pk)

    assert (offered(host, role="logger"), talk().round(intention=False)["intention"]) == (None, None)
    with host.inside():
        lifecycle.set_paused(person, True)
    assert (offered(host), held_back(host)) == (None, {"": ["paused"]})
    with host.inside():
        lifecycle.set_paused(person, False)
    assert offered(host) == MIGRATION


def test_a_wants_text_is_in_no_record_of_the_round(host, talk):
    talk().call("intention.log", content=MIGRATION)
    opened = host.session("ann").round()

    assert opened["intention"]["trust"] == "agent"
    assert "migration" not in str(
        [host.get(path) for path in (f"/rounds/{opened['id']}", "/audit", "/events")]
    )
