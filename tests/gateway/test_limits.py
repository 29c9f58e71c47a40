"""Each limit, at its value and just past it. One that is slow to reach is lowered first."""

import resource
import signal
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import pytest

from tests.cast import AGENT
from tests.materials.parsing.files import zip_of

KIB, MIB = 2**10, 2**20


def peak_memory():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * KIB


@pytest.fixture(autouse=True)
def capped(db):
    """Meeting a limit must not hang or balloon. The memory includes the test client's copies of a body."""
    with suppress(OSError):  # some sandboxes cannot reset the peak, and then only a new one counts
        Path("/proc/self/clear_refs").write_text("5")
    before = peak_memory()
    previous = signal.signal(signal.SIGALRM, lambda *_: pytest.fail("Still running after two minutes."))
    signal.alarm(120)
    yield
    signal.alarm(0)
    signal.signal(signal.SIGALRM, previous)
    assert peak_memory() - before < 600 * MIB


def names(refusal, setting):
    return setting in refusal["detail"]


def test_a_json_body(host, ann):
    def body(size):
        return b"{}".ljust(size)

    host.post(f"{ann.path}/rounds", body(MIB))
    assert names(host.post(f"{ann.path}/rounds", body(MIB + 1), expect=413), "SAYSO_MAX_JSON_BYTES")


@pytest.mark.parametrize(("levels", "too_deep"), [(32, False), (33, True), (200_000, True)])
def test_nesting(host, ann, levels, too_deep):
    nested = b'{"unknown":' + b"[" * (levels - 1) + b"]" * (levels - 1) + b"}"
    response = host.send("post", f"{ann.path}/rounds", nested)
    assert response.status_code in (400, 422)
    assert names(response.json(), "SAYSO_MAX_JSON_DEPTH") is too_deep


def test_an_upload(ann):
    ann.upload(b"a" * 50 * MIB, parse=False)
    assert names(ann.upload(b"a" * (50 * MIB + 1), expect=413), "SAYSO_MAX_UPLOAD_BYTES")


def test_what_one_user_stores(ann, bob, settings):
    settings.SAYSO_MAX_STORED_BYTES = 100
    for session in (ann, ann, bob):
        session.upload("a" * 50, parse=False)
    assert names(ann.upload("a", expect=429), "SAYSO_MAX_STORED_BYTES")


def test_extracted_text(ann, settings):
    settings.SAYSO_MAX_TEXT_CHARACTERS = 1000
    assert ann.upload("é" * 1000)["status"] == "complete"
    assert ann.upload("é" * 1001)["failure"]["code"] == "too_large"


@pytest.mark.parametrize(
    ("setting", "needed"),
    [("SAYSO_MAX_ARCHIVE_MEMBERS", 4), ("SAYSO_MAX_ARCHIVE_DEPTH", 2), ("SAYSO_MAX_ARCHIVE_BYTES", None)],
)
def test_an_archive(ann, settings, setting, needed):
    inner = zip_of({"a.txt": "a" * 500, "b.txt": "b" * 500, "c.txt": "c"})
    archive, needed = zip_of({"inner.zip": inner}), needed or len(inner) + 1001
    setattr(settings, setting, needed)
    assert ann.upload(archive)["status"] == "complete"
    setattr(settings, setting, needed - 1)
    assert ann.upload(archive)["failure"]["code"] == "too_large"


@pytest.mark.parametrize(
    ("setting", "tight", "code"),
    [("SAYSO_PARSE_SECONDS", 0.001, "timeout"), ("SAYSO_PARSE_MEMORY_BYTES", MIB, "too_large")],
)
def test_a_parses_time_and_memory(ann, settings, setting, tight, code):
    setattr(settings, setting, tight)
    assert ann.upload("word " * 1_000_000)["failure"]["code"] == code


def test_the_limits_that_these_tests_lower_have_their_promised_defaults(settings):
    promised = {
        "SAYSO_MAX_STORED_BYTES": 2048 * MIB,
        "SAYSO_MAX_TEXT_CHARACTERS": 10_000_000,
        "SAYSO_PARSE_SECONDS": 120,
        "SAYSO_PARSE_MEMORY_BYTES": 2048 * MIB,
        "SAYSO_MAX_ARCHIVE_MEMBERS": 1000,
        "SAYSO_MAX_ARCHIVE_BYTES": 200 * MIB,
        "SAYSO_MAX_ARCHIVE_DEPTH": 3,
        "SAYSO_MAX_SEARCHED_PASSAGES": 100_000,
        "SAYSO_MAX_SAVED_PREFERENCES": 1024,
        "SAYSO_MAX_UNRESOLVED_INTENTIONS": 500,
        "SAYSO_REQUESTS_PER_MINUTE": 3000,
    }
    assert {name: getattr(settings, name) for name in promised} == promised


def test_an_agents_roles(host):
    host.declare(roles={f"r{number}": {} for number in range(256)})
    refusal = host.declare(roles={f"r{number}": {} for number in range(257)}, expect=422)
    assert names(refusal, "SAYSO_MAX_ROLES_PER_AGENT")


@pytest.mark.heavy
def test_the_materials_of_a_round(ann):
    materials = [ann.upload(f"Text {number}", parse=False) for number in range(256)]
    assert len(ann.round(*materials)["checks"]) == 256
    assert names(ann.round(*materials, {"id": str(uuid4())}, expect=422), "SAYSO_MAX_ROUND_MATERIALS")
    ann.upload("One more", parse=False)
    assert [check["count"] for check in ann.round(include=["session"])["checks"]] == [257]


def test_the_passages_that_a_round_searches(ann, settings, sql):
    material = ann.upload("A sentence of some length. " * 100)
    ((settings.SAYSO_MAX_SEARCHED_PASSAGES,),) = sql("SELECT count(*) FROM materials_passage")
    ann.round(material, query="length", budget=100)
    settings.SAYSO_MAX_SEARCHED_PASSAGES -= 1
    assert names(ann.round(material, query="length", budget=100, expect=422), "SAYSO_MAX_SEARCHED_PASSAGES")


@pytest.mark.parametrize(
    ("field", "most", "setting"),
    [
        ("budget", 1_000_000, "SAYSO_MAX_BUDGET"),
        ("read_budget", 1_000_000, "SAYSO_MAX_BUDGET"),
        ("wait", 30, "SAYSO_MAX_WAIT_SECONDS"),
    ],
)
def test_a_rounds_budgets_and_its_wait(ann, field, most, setting):
    ann.round(**{field: most})
    assert names(ann.round(**{field: most + 1}, expect=422), setting)


def declare_keys(host, count, **options):
    return host.declare(preferences={f"k{number}": {"type": "integer"} for number in range(count)}, **options)


def test_an_agents_keys(host):
    declare_keys(host, 256)
    assert names(declare_keys(host, 257, expect=422), "SAYSO_MAX_KEYS_PER_AGENT")


def test_a_value_and_a_reason(ann):
    value = "é" * 2 * KIB
    ann.propose("nickname", value, reason="é" * 280)
    assert names(ann.propose("nickname", f"{value}a", expect=422), "SAYSO_MAX_VALUE_BYTES")
    assert names(ann.propose("nickname", "a", reason="é" * 281, expect=422), "SAYSO_MAX_REASON_CHARACTERS")


def test_saved_preferences_are_refused_and_never_evicted(host, ann, settings):
    settings.SAYSO_MAX_SAVED_PREFERENCES = 2
    early = ann.propose("nickname", "Annie")
    ann.save("language", "de")
    ann.save("emoji", True)

    assert names(ann.propose("verbosity", 1, expect=429), "SAYSO_MAX_SAVED_PREFERENCES")
    ann.decide(early)
    ann.save("emoji", False)
    assert {key for key, one in ann.preferences().items() if one["source"] == "user"} == {"language", "emoji"}


def test_pending_proposals_count_by_origin_and_lapse_after_a_day(host, ann, clock):
    declare_keys(host, 21)
    for number in range(20):
        ann.propose(f"k{number}", 1)
    assert names(ann.propose("k20", 1, expect=429), "SAYSO_MAX_PENDING_PROPOSALS")
    host.post("/proposals", {"user": "ann", "agent": AGENT, "key": "k20", "value": 1})

    clock.shift(timedelta(hours=23, minutes=59))
    host.session("ann").propose("k20", 2, expect=429)
    clock.shift(timedelta(minutes=2))
    host.session("ann").propose("k20", 2)


def test_pending_candidates_and_their_week(host, ann, clock):
    def propose(material, **options):
        return host.post(f"/materials/{material['id']}/candidates", {"target": "profile"}, **options)

    *materials, last = (ann.upload(f"Text {number}", parse=False) for number in range(33))
    for material in materials:
        propose(material)
    clock.shift(timedelta(days=6, hours=23))
    assert names(propose(last, expect=429), "SAYSO_MAX_PENDING_CANDIDATES")
    clock.shift(timedelta(hours=2))
    propose(last)


def test_an_intentions_length_and_how_many_a_round_and_a_user_may_have(ann, settings):
    def log(number, **options):
        return ann.call("intention.log", content=f"Ask about invoice {number}", **options)

    settings.SAYSO_MAX_UNRESOLVED_INTENTIONS = 6
    ann.round()
    ann.call("intention.log", content="é" * 500)
    assert names(ann.call("intention.log", content="é" * 501, expect=422), "SAYSO_MAX_INTENTION_CHARACTERS")
    for number in range(4):
        log(number)
    assert names(log(4, expect=429), "SAYSO_MAX_INTENTIONS_PER_ROUND")
    ann.round()
    log(4)
    assert names(log(5, expect=429), "SAYSO_MAX_UNRESOLVED_INTENTIONS")
    assert log(4)["outcome"] == "refreshed"


@pytest.mark.parametrize("valkey_is_down", [False, True])
def test_requests_a_minute_count_by_token(ann, bob, settings, clock, tmp_path, valkey_is_down):
    if valkey_is_down:
        settings.SAYSO_REDIS_URL = f"unix://{tmp_path}/absent"
    settings.SAYSO_REQUESTS_PER_MINUTE = 5
    clock.move_to((ann.host.tenant.created_at + timedelta(minutes=1)).replace(second=0))
    for _ in range(5):
        ann.get("/tools")

    refusal = ann.send("get", "/tools")

    assert (refusal.status_code, 50 < int(refusal["Retry-After"]) <= 60) == (429, True)
    assert names(refusal.json(), "SAYSO_REQUESTS_PER_MINUTE")
    bob.get("/tools")
    clock.shift(timedelta(minutes=1))
    ann.get("/tools")


def test_a_token_lasts_a_day_and_an_idle_session_thirty(host, ann, bob, clock):
    clock.shift(timedelta(hours=23, minutes=59))
    ann.get("/tools")
    clock.shift(timedelta(minutes=2))
    ann.get("/tools", expect=401)
    clock.shift(timedelta(days=28, hours=23))
    ann.round()
    clock.shift(timedelta(hours=2))
    assert bob.round(expect=409)["code"] == "session_ended"
