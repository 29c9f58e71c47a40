import pytest

from tests.cast import AGENT, KEYS

POLICY = f"/agents/{AGENT}/policies/language"


def read(session, key="language"):
    value = session.preferences()[key]
    return value["value"], value["source"]


def test_a_key_never_set_reads_as_the_tenants_value_else_the_default_else_unset(host, ann):
    assert (read(ann), read(ann, "nickname")) == (("en", "default"), (None, "unset"))
    host.put(POLICY, {"value": "de"})
    assert read(ann) == ("de", "tenant")
    host.delete(POLICY, expect=204)
    assert read(ann) == ("en", "default")


def test_a_cleared_key_does_not_fall_back_until_it_is_reset(host, ann):
    host.put(POLICY, {"value": "de"})
    ann.save("language", "en")
    assert read(ann) == ("en", "user")
    ann.save("language", action="clear")
    assert read(ann) == (None, "cleared")
    ann.save("language", action="reset")
    assert read(ann) == ("de", "tenant")


@pytest.mark.parametrize("change", [{"value": "en"}, {"action": "clear"}, {"action": "reset"}])
def test_a_locked_value_beats_every_state_and_refuses_proposals(host, ann, change):
    ann.save("language", **change)
    before = read(ann)
    host.put(POLICY, {"value": "de", "locked": True})

    assert read(ann) == ("de", "locked")
    assert ann.propose("language", "en", expect=409)["code"] == "locked"
    host.delete(POLICY)
    assert read(ann) == before


@pytest.mark.parametrize(
    ("key", "value"), [("emoji", False), ("verbosity", 0), ("nickname", ""), ("topics", [])]
)
def test_an_empty_value_is_saved_as_itself(ann, key, value):
    ann.save(key, value)

    assert repr(read(ann, key)) == repr((value, "user"))


@pytest.mark.parametrize("value", ["null", "5", '"x"', "[1]"])
def test_a_string_that_looks_like_json_stays_a_string(ann, value):
    ann.save("nickname", value)

    assert read(ann, "nickname") == (value, "user")


def test_the_last_confirmed_write_wins_in_one_row(host, ann, sql):
    ann.save("nickname", "A")
    later = host.session("ann")
    later.save("nickname", "B")

    assert (ann.preferences()["nickname"]["value"], ann.preferences()["nickname"]["set_via_session"]) == (
        "B",
        later.id,
    )
    assert sql("SELECT count(*) FROM preferences_preference") == [(1,)]


def test_a_hosts_proposal_names_no_session(host, ann):
    ann.decide(
        host.post("/proposals", {"user": "ann", "agent": AGENT, "key": "language", "value": "de"}, expect=201)
    )

    assert ann.preferences()["language"]["set_via_session"] is None


def test_the_id_follows_from_namespace_name_and_key(host):
    host.declare("ns/reviewbot", preferences=KEYS)
    session = host.session("ann", "ns/reviewbot")
    session.save("language", "de")

    expected = "upref-38fa28dd0998149673f7b3bcd8d237c0"
    assert session.preferences()["language"]["id"] == expected
    assert ("user_preference", expected) in [
        (one["kind"], one["target"]) for one in host.get("/audit")["results"]
    ]
    assert read(host.session("ann")) == ("en", "default")


@pytest.mark.parametrize("narrowed", [{"language": {"type": "string", "enum": ["en"], "default": "en"}}, {}])
def test_a_value_that_the_schema_no_longer_admits_is_kept_but_skipped_with_a_note(host, ann, narrowed):
    ann.save("language", "de")
    host.declare(preferences=narrowed)

    opened = ann.round()
    assert "de" not in [value["value"] for value in opened["preferences"].values()]
    assert [note.partition(":")[0] for note in opened["notes"]] == ["language"]
    host.declare(preferences=KEYS)
    assert read(ann) == ("de", "user")


def test_reading_an_unknown_user_gives_the_defaults_and_creates_nobody(host, sql):
    assert host.get(f"/preferences?user=zed&agent={AGENT}")["preferences"]["language"]["source"] == "default"
    assert sql("SELECT count(*) FROM core_person") == [(0,)]
