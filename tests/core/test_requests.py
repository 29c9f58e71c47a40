"""What every route has in common: bodies, problem documents, paging and idempotency keys."""

import pytest
from django.test import Client

from tests.cast import AGENT, Agent, at_once

SESSION = {"user": "ann", "agent": AGENT}


def test_a_refusal_is_a_problem_document(host):
    response = host.send("post", "/sessions", SESSION | {"colour": "red"})

    assert response["Content-Type"] == "application/problem+json"
    assert {"type", "title", "status", "code", "detail"} <= response.json().keys()
    assert (response.json()["status"], response.json()["field"]) == (422, "colour")


@pytest.mark.parametrize("body", [b"{", b"\xff\xfe{}", b'{"user": NaN}', b"[" * 100_000, b"1" * 5000])
def test_a_body_that_is_not_json_is_400(host, body):
    host.post("/sessions", body, expect=400)


@pytest.mark.parametrize("user", ["", "a\0b", "\ud800", 7, ["ann"]])
def test_an_unusable_value_is_422_and_names_its_field(host, user):
    assert host.post("/sessions", SESSION | {"user": user}, expect=422)["field"] == "user"


def test_a_body_with_a_byte_order_mark_reads_like_a_clean_one(host):
    assert host.post("/sessions", b'\xef\xbb\xbf{"user": "ann", "agent": "acme/helper"}')["user"] == "ann"


def test_a_form_where_json_is_wanted_is_415(host):
    headers = {"Authorization": f"Bearer {host.credential}"}

    assert Client().post("/api/v1/sessions", SESSION, headers=headers).status_code == 415


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("get", "/agents/", 404),
        ("get", "/sessions/7", 404),
        ("get", "/agents/a%00/b", 404),
        ("delete", "/agents", 405),
        ("get", "/sessions?user=a&user=b", 422),
        ("get", "/sessions?user=%00", 422),
        ("get", "/sessions?cursor=7", 422),
        ("get", "/confirmations?status=maybe", 422),
    ],
)
def test_a_wrong_address_gets_a_problem_document(host, method, path, status):
    assert host.request(method, path, expect=status)["status"] == status


def test_following_next_gives_every_row_once(host):
    opened = [host.session("ann").id for _ in range(7)]
    seen, path = [], "/sessions?user=ann&limit=3"
    while path:
        page = host.get(path)
        seen += [session["id"] for session in page["results"]]
        path = page["next"] and page["next"].partition("/api/v1")[2]
        host.session("ann")  # rows that arrive meanwhile shift nothing

    assert sorted(seen) == sorted(opened)


def test_a_repeat_has_the_same_id_a_fresh_token_and_no_second_effect(host):
    first, second = (host.post("/sessions", SESSION, key="k", expect=201) for _ in range(2))

    assert first["id"] == second["id"]
    assert first["token"] != second["token"]
    assert Agent(second["token"]).get("/tools")["results"]
    assert len(host.get("/sessions")["results"]) == 1


def test_parallel_repeats_have_one_effect(host):
    assert len(set(at_once(*[lambda: host.post("/sessions", SESSION, key="k")["id"]] * 6))) == 1


def test_the_same_key_with_another_body_is_409(host):
    host.post("/sessions", SESSION, key="k")

    assert (
        host.post("/sessions", SESSION | {"user": "bob"}, key="k", expect=409)["code"]
        == "idempotency_conflict"
    )


def test_a_refused_request_does_not_use_up_its_key(host):
    host.post("/sessions", SESSION | {"agent": "acme/later"}, key="k", expect=404)
    host.declare("acme/later")

    host.post("/sessions", SESSION | {"agent": "acme/later"}, key="k", expect=201)


def test_one_callers_key_never_replays_anothers_answer(host, other_host, ann, bob):
    assert (
        host.post("/sessions", SESSION, key="k")["id"] != other_host.post("/sessions", SESSION, key="k")["id"]
    )
    change = {"key": "language", "value": "de"}
    assert len({one.post("/tools/preference.propose", change, key="k")["id"] for one in (ann, bob)}) == 2


def test_every_post_route_replays(host, ann, sql):
    material = ann.upload("The lease ends in March.")
    ann.round(material)
    want = ann.call("intention.log", content="Ask about the move")["intention"]
    posts = [
        (host, f"{ann.path}/tokens", {}),
        (host, f"/materials/{material['id']}/candidates", {"target": "profile"}),
        (host, "/proposals", SESSION | {"key": "language", "value": "de"}),
        (host, "/sign-in-links", {"user": "ann"}),
        (host, "/exports", {"user": "ann"}),
        (ann, "/tools/preference.propose", {"key": "language", "value": "de"}),
        (ann, "/tools/material.propose", {"id": material["id"], "target": "shared"}),
        (ann, "/tools/intention.log", {"content": "Remind them to water the ferns"}),
        (ann, "/tools/intention.mark", {"id": want["id"], "status": "asked"}),
        (host, f"{ann.path}/rounds", {"materials": [material["id"]]}),
        (host, f"/materials/{material['id']}/reparse", {}),
        (host, "/erasures", {"user": "ann"}),
    ]

    def without_secrets(answer):
        return {name: value for name, value in answer.items() if name not in ("token", "url", "expires_at")}

    for caller, path, body in posts:
        first = caller.post(path, body, key="k")
        audited = sql("SELECT count(*) FROM core_auditentry")
        assert without_secrets(caller.post(path, body, key="k")) == without_secrets(first), path
        assert sql("SELECT count(*) FROM core_auditentry") == audited, path


def test_a_text_that_is_no_id_is_404_like_any_unknown_id(ann):
    assert "nope" in ann.round({"id": "nope"}, expect=404)["detail"]
    ann.round()
    ann.call("material.read", id="nope", expect=404)
    ann.call("material.read", id=7, expect=422)


def test_null_for_an_optional_field_leaves_it_out(ann):
    assert ann.round(budget=None, include=None)["budget"]["limit"] == 32_000
    ann.round(include=[None], expect=422)
    ann.call("intention.log", content=None, expect=422)


@pytest.mark.parametrize("given", ["2030-01-04", "2030-01-04T00:00", "2030-01-04T01:00:00+01:00"])
def test_a_time_without_a_zone_is_utc(ann, given):
    ann.round()
    logged = ann.call("intention.log", content="Ask on Friday", not_before=given)
    assert logged["intention"]["not_before"] == "2030-01-04T00:00:00Z"
