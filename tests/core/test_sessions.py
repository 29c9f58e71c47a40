from datetime import timedelta

import pytest

from core.auth import credentials
from core.models import HostKey
from gateway.actions import sweeping
from tests.cast import AGENT, Agent, Api, at_once


def test_a_session_opens_in_the_dev_role(host):
    opened = host.post("/sessions", {"user": "ann", "agent": AGENT, "project_path": "/srv/shop"}, expect=201)

    assert (opened["role"], opened["project_path"], opened["live"]) == ("dev", "/srv/shop", True)
    assert Agent(opened["token"]).get("/tools")["results"]


def test_an_undeclared_agent_has_no_sessions(host):
    host.post("/sessions", {"user": "ann", "agent": "acme/nobody"}, expect=404)


def test_the_same_external_id_resumes_a_session_with_a_fresh_token(host):
    terms = {"user": "ann", "agent": AGENT, "external_id": "chat-1"}
    first, second = host.post("/sessions", terms, expect=201), host.post("/sessions", terms, expect=200)

    assert (second["id"], second["token"] != first["token"]) == (first["id"], True)
    assert host.post("/sessions", terms | {"user": "bob"}, expect=201)["id"] != first["id"]


def test_parallel_opens_of_one_external_id_give_one_session(host):
    assert len(set(at_once(*[lambda: host.session("ann", external_id="chat-1").id] * 6))) == 1


@pytest.mark.parametrize("ending", ["deleted", "idle"])
def test_an_ended_session_is_not_resumed_and_its_tokens_say_why(host, clock, ending):
    session = host.session("ann", external_id="chat-1", idle_seconds=600)
    if ending == "deleted":
        host.delete(session.path, expect=204)
    else:
        clock.shift(timedelta(seconds=601))

    assert session.get("/tools", expect=401)["code"] == "session_ended"
    assert session.round(expect=409)["code"] == "session_ended"
    assert host.post(f"{session.path}/tokens", expect=409)["code"] == "session_ended"
    assert host.session("ann", external_id="chat-1").id != session.id


def test_each_round_puts_off_idling(host, clock):
    session = host.session("ann", idle_seconds=600)
    for _ in range(3):
        clock.shift(timedelta(seconds=500))
        session.round()

    assert host.get(session.path)["live"]


def test_a_session_with_null_idle_seconds_never_ends(host, ann, clock):
    lasting = host.session("ann", idle_seconds=None)
    clock.shift(timedelta(days=400))
    sweeping.sweep()

    assert [host.get(session.path)["live"] for session in (ann, lasting)] == [False, True]


def test_an_expired_token_says_so_and_the_host_can_get_another(host, ann, clock):
    clock.shift(timedelta(hours=24, seconds=1))

    assert ann.get("/tools", expect=401)["code"] == "token_expired"
    assert Agent(host.post(f"{ann.path}/tokens", expect=201)["token"]).get("/tools")["results"]


def test_a_revoked_host_key_stops_working_at_once(host):
    with host.inside():
        credentials.revoke_host_key(host.who, HostKey.objects.get().pk)

    host.get("/agents", expect=401)


@pytest.mark.parametrize(
    "credential", ["", "nonsense", "sayso_hk_", "sayso_st_x", "sayso_pk_x", "sayso_hk_é"]
)
def test_an_unknown_credential_is_401(db, credential):
    response = Api(credential).send("get", "/agents")

    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_no_secret_is_stored(host, ann, database_text):
    link = host.post("/sign-in-links", {"user": "ann"}, key="link")["url"].rpartition("/")[2]
    secrets = [host.credential, ann.credential, ann.round(key="round")["token"], link]

    assert [secret for secret in secrets if secret in database_text()] == []


def test_a_keys_last_use_is_written_at_most_once_a_minute(host, sql, clock):
    before = sql("SELECT last_used_at FROM core_hostkey")
    host.get("/agents")
    assert sql("SELECT last_used_at FROM core_hostkey") == before

    clock.shift(timedelta(minutes=2))
    host.get("/agents")
    assert sql("SELECT last_used_at FROM core_hostkey") > before


@pytest.mark.parametrize(
    "path",
    ["https://elsewhere.example/", "//elsewhere.example", "/\\elsewhere.example", "me", "/\t/x.example", ""],
)
def test_a_sign_in_link_leads_only_to_a_local_path(host, path):
    assert host.post("/sign-in-links", {"user": "ann", "next": path}, expect=422)["field"] == "next"


def test_an_ephemeral_session_reads_preferences_and_keeps_nothing(host, ann, database_text):
    ann.save("language", "de")
    ann.round()
    ann.call("intention.log", content="Ask about the move")
    private = host.session("ann", ephemeral=True, project_path="/marker-path", external_id="marker-id")
    material = private.upload("marker-text", name="marker-name.txt")
    opened = private.round(material, query="marker-query")

    assert (opened["preferences"]["language"]["value"], opened["intention"]) == ("de", None)
    refusals = [
        private.propose("language", "en", expect=403),
        private.call("material.propose", id=material["id"], target="profile", expect=403),
        host.post(f"/materials/{material['id']}/candidates", {"target": "profile"}, expect=403),
        private.call("intention.log", content="marker-want", expect=403),
        private.call("intention.list", expect=403),
    ]
    assert {refusal["code"] for refusal in refusals} == {"ephemeral_session"}

    host.delete(private.path)
    assert "marker-" not in database_text()
