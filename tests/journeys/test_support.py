"""A support engineer explains a turn from the admin alone, and finds out where its time went."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from sayso_client import Host

from tests.cast import AGENT, KEYS
from tests.journeys.browser import (
    arrive,
    assert_accessible,
    follow,
    photograph,
    press,
    sign_in_with_password,
)
from tests.journeys.stack import Stack, eventually

pytestmark = pytest.mark.heavy


def look(page, name):
    photograph(page, f"support-{name}")
    assert_accessible(page)


def test_four_missing_files_are_explained_from_the_admin_alone(new_page, stack, tenant, operator):
    page = new_page(timezone_id="Asia/Kolkata")
    sign_in_with_password(page, f"{stack.url}/admin/", operator["username"], operator["password"])
    expect(page.get_by_role("link", name="Add an agent")).to_be_visible()
    look(page, "home-empty")
    follow(page, "Collections")
    look(page, "collections-empty")

    with Host(stack.url, tenant["key"]) as sayso:
        sayso.put_agent(AGENT, title="Helper", preferences=KEYS, memories=True)
        sayso.put_group("hr", ["bob"])
        for name, groups in (("salaries", ["hr"]), ("handbook", None)):
            sayso.put_collection(name, groups=groups)
            stack.manage("collection", "trust", "--tenant", tenant["tenant"], "--name", name)
            text = f"The {name} say that leave is 25 days, and pay comes monthly. " * 40
            sayso.wait_for_parse(sayso.put_document(name, f"{name}.txt", text.encode())["id"])
        first, other, ended, chat = (sayso.open_session("ann", AGENT)["id"] for _ in range(4))
        kept, elsewhere, expired = (
            sayso.wait_for_parse(sayso.upload_material(session, b"The rent is 900.", "lease.txt")["id"])
            for session in (first, other, ended)
        )
        candidate = sayso.create_candidate(kept["id"], "profile")
        press(arrive(new_page(), sayso, "ann", f"/confirm/{candidate['id']}"), "Confirm")
        sayso.wait_for_decision(candidate["id"])
        sayso.end_session(ended)
        sayso.open_round(chat).agent.call("intention_log", content="Ask about the flat")
        turn = sayso.open_round(chat, include=["session", "knowledge"], query="How much leave?", budget=1000)
        turn.agent.call("preference_propose", key="language", value="de")
    with stack.api(tenant["key"]) as api:
        assert api.post(f"/sessions/{chat}/rounds", json={"materials": [expired["id"]]}).status_code == 404

    page.get_by_role("search").get_by_role("searchbox").fill("ann")
    press(page, "Find")
    look(page, "person")
    page.locator(f"a[href*='{turn.id}']").click()

    for file, reason in (
        (kept, "not asked for"),
        (elsewhere, "in another session"),
        (expired, "had expired"),
    ):
        expect(page.locator("#files tr", has_text=file["id"][:18])).to_contain_text(reason)
    expect(page.locator("time").first).to_contain_text("GMT+5:30")
    look(page, "inspector")
    page.get_by_label("Ask about another file").fill("salaries")
    press(page.locator("#files"), "Explain")
    expect(page.locator("#files tr", has_text="salaries.txt")).to_contain_text("outside the person's groups")

    for link in ("handbook", "Collections", "Refused rounds", "Audit trail", "Home"):
        page.get_by_role("link", name=link, exact=True).first.click()
        look(page, link.lower().replace(" ", "-"))


@pytest.fixture
def collector():
    """An OTLP receiver on the loopback. Gives its address, and the bodies that it has been sent."""
    bodies = []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            bodies.extend([body] if self.path == "/v1/traces" else [])
            self.send_response(200)
            self.send_header("Content-Length", "0")
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", bodies
        server.shutdown()


def test_the_hosts_trace_goes_through_rounds_and_tasks_and_holds_nobodys_text(tmp_path, collector):
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    address, bodies = collector
    traces = {name: os.urandom(16).hex() for name in ("one", "two", "round", "want")}
    markers = {name: f"zq9{name}" for name in ("query", "value", "memory", "file", "name", "user", "want")}

    def parent(name):
        return {"traceparent": f"00-{traces[name]}-00f067aa0ba902b7-01"}

    def spans(name):
        sent = map(ExportTraceServiceRequest.FromString, list(bodies))
        scopes = [scope for one in sent for resource in one.resource_spans for scope in resource.scope_spans]
        return {
            span.name: span for one in scopes for span in one.spans if span.trace_id.hex() == traces[name]
        }

    settings = {"OTEL_EXPORTER_OTLP_ENDPOINT": address, "OTEL_BSP_SCHEDULE_DELAY": "100", "no_proxy": "*"}
    settings |= {"OTEL_SERVICE_NAME": "our-sayso", "SAYSO_WEBHOOK_ALLOWED_HOSTS": address.rpartition("/")[2]}
    with Stack(tmp_path / "data", settings).migrated() as stack:
        key = stack.bootstrap("acme")["key"]
        with Host(stack.url, key) as sayso, stack.api(key) as api:
            sayso.put_agent(AGENT, preferences=KEYS, memories=True)
            session = sayso.open_session(markers["user"], AGENT)
            path, file = (
                f"/sessions/{session['id']}",
                (f"{markers['name']}.txt", f"{markers['file']}. " * 500),
            )
            uploads = {
                name: api.post(f"{path}/materials", files={"file": file}, headers=parent(name)).json()["id"]
                for name in ("one", "two")
            }
            asked = {"include": ["session"], "query": markers["query"], "budget": 500, "wait": 30}
            opened = api.post(f"{path}/rounds", json=asked, headers=parent("round")).json()
            assert markers["file"] in opened["fragments"][0]["text"]
            with stack.api(opened["token"]) as agent:
                for tool, arguments, status in (
                    ("preference.propose", {"key": "nickname", "value": markers["value"]}, 200),
                    ("preference.propose", {"key": "language", "value": markers["value"]}, 422),
                    ("memory.propose", {"text": f"Likes {markers['memory']}."}, 200),
                    ("intention.log", {"content": f"Ask about {markers['want']}"}, 200),
                ):
                    answer = agent.post(f"/tools/{tool}", json=arguments, headers=parent("want"))
                    assert answer.status_code == status
            api.post(f"{path}/rounds", json=asked | {"render": True}, headers=parent("want"))
            api.post("/webhooks", json={"url": f"{address}/events"}).raise_for_status()
            api.delete(f"/materials/{uploads['one']}", headers=parent("want"))
        eventually(lambda: any(name.startswith("DELETE") for name in spans("want")), "the last span")
        eventually(lambda: "task webhooks.collect" in spans("want"), "a plain task's span")
        eventually(lambda: all("task materials.embed" in spans(name) for name in uploads), "the tasks' spans")

    stages = spans("round")
    request = stages.pop("POST /api/v1/sessions/<uuid:session_id>/rounds")
    assert request.parent_span_id.hex() == "00f067aa0ba902b7"
    for name in ("wait", "session", "gather", "scan", "choose", "record"):
        assert stages[f"round.{name}"].parent_span_id == request.span_id
    assert stages["embed query"].parent_span_id == stages["round.scan"].span_id
    for name, material_id in uploads.items():
        assert material_id in str(spans(name)["task materials.parse"].attributes)
    assert f'"trace_id": "{traces["round"]}"' in stack.log
    everything = b"".join(bodies)
    assert b"our-sayso" in everything
    assert [name for name, marker in markers.items() if marker.encode() in everything] == []
