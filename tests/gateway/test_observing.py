import json
import logging
import re
from datetime import timedelta

import pytest
from django.test import Client

from gateway.monitoring.logs import JsonFormatter
from gateway.rounds import opening
from tests.cast import work
from webhooks.models import Webhook

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


@pytest.fixture
def log_lines(caplog):
    caplog.set_level(logging.INFO, "sayso.requests")
    caplog.handler.setFormatter(JsonFormatter())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def test_a_request_is_one_json_line_with_its_id_and_route_and_without_its_query(host, log_lines):
    response = host.send("get", "/sessions?user=private-id", headers={"X-Request-ID": "trace-7"})
    line = log_lines()[-1]
    assert (line["request_id"], line["route"], line["status"]) == ("trace-7", "api/v1/sessions", 200)
    assert response["X-Request-ID"] == "trace-7"
    assert "private-id" not in json.dumps(line)


def test_an_answer_states_its_length_unless_it_has_no_content(host, ann):
    for answer in (host.send("get", "/sessions"), host.send("get", "/no-such-route")):
        assert int(answer["Content-Length"]) == len(answer.content) > 0
    closed = host.send("delete", f"/rounds/{ann.round()['id']}")
    assert (closed.status_code, closed.has_header("Content-Length")) == (204, False)


def test_a_crash_is_logged_by_its_frames_and_never_by_its_message(ann, log_lines, monkeypatch):
    def crash(*arguments):
        raise ValueError("a person's words")

    monkeypatch.setattr(opening, "open_round", crash)
    problem = ann.round(expect=500)

    (error,) = (line for line in log_lines() if "errors" in line)
    assert (error["errors"][0]["type"], bool(error["request_id"])) == ("ValueError", True)
    assert "a person's words" not in json.dumps([problem, log_lines()])


def test_metrics_take_their_own_token_and_show_requests_and_queues(host, ann, settings):
    def metrics(token):
        return Client().get("/metrics", headers={"Authorization": f"Bearer {token}"})

    settings.SAYSO_METRICS_TOKEN = "for the scraper"
    ann.upload("Waiting.", parse=False)

    assert metrics(host.credential).status_code == 401
    text = metrics("for the scraper").text
    assert 'route="api/v1/sessions/<uuid:session_id>/materials",status="202"' in text
    assert '{queue="parse"} 1.0' in text


def test_lines_carry_the_tenant_and_the_hosts_trace_even_for_a_refusal(host, log_lines):
    host.send("post", "/sessions", {}, headers={"traceparent": f"00-{TRACE}-00f067aa0ba902b7-01"})
    line = log_lines()[-1]
    assert (line["status"], line["tenant_id"], line["trace_id"]) == (422, str(host.tenant.pk), TRACE)

    Client().get("/login", headers={"traceparent": "a person's words"})
    assert (log_lines()[-1]["tenant_id"], log_lines()[-1]["trace_id"]) == (None, None)


def test_gauges_cover_every_tenants_waits_cleanups_and_webhooks(host, other_host, ann, settings, sql, clock):
    def gauges():
        text = Client().get("/metrics", headers={"Authorization": "Bearer scraper"}).text
        return {name: float(value) for name, value in re.findall(r"^sayso_(\S+) (\S+)$", text, re.MULTILINE)}

    settings.SAYSO_METRICS_TOKEN = "scraper"
    parse, retrying = 'oldest_job_seconds{queue="parse"}', 'failing_webhooks{state="retrying"}'
    other_host.session("ann").upload("Waiting.", parse=False)
    clock.shift(timedelta(minutes=5))
    ann.upload("Waiting too.", parse=False)
    assert 290 < gauges()[parse] < 360

    work()
    assert [gauges()[name] for name in (parse, retrying, "pending_cleanups", "database_up")] == [0, 0, 0, 1]

    for one in (host, other_host):
        with one.inside():
            fields = {"read_position": 0, "read_event_id": one.tenant.pk, "failing_since": one.who.now}
            Webhook.objects.create(tenant=one.tenant, **fields)
    sql("UPDATE webhooks_webhook SET disabled_at = now() WHERE tenant_id = %s", [host.tenant.pk])
    sql("UPDATE core_storedfile SET state = 'doomed'")
    found = gauges()
    assert (found[retrying], found['failing_webhooks{state="disabled"}'], found["pending_cleanups"]) == (
        1,
        1,
        2,
    )
