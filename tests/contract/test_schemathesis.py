"""Generated requests, valid and not, against a real server: no 5xx, and no answer outside the schema."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from sayso_client import Host, Installation
from sayso_client.testing import Person

from tests.cast import AGENT, KEYS
from tests.journeys.stack import Stack

pytestmark = pytest.mark.heavy

SEED = os.environ.get("SAYSO_SCHEMATHESIS_SEED", "1")
EXAMPLES = os.environ.get("SAYSO_SCHEMATHESIS_EXAMPLES", "30")
CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)
TOOL_PATHS = "^/api/v1/tools"
WEBHOOK_PATHS, TENANT_PATHS = "^/api/v1/webhooks", "^/api/v1/tenants"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    settings = {"SAYSO_REQUESTS_PER_MINUTE": "1000000"}
    with Stack(tmp_path_factory.mktemp("schemathesis") / "data", settings).migrated() as stack:
        yield stack


def conversation(host, user):
    """Gives a session's token, and the ids of one thing of each kind."""
    session = host.open_session(user, AGENT)
    material = host.upload_material(session["id"], b"The rent is 900 a month.", "lease.txt")
    turn = host.open_round(session["id"], materials=[material["id"]], wait=30)
    return session["token"], {
        "user": user,
        "session_id": session["id"],
        "material_id": material["id"],
        "round_id": turn.id,
        "confirmation_id": turn.agent.call("preference_propose", key="language", value="de")["id"],
        "memory_id": turn.agent.call("memory_propose", text="Is vegetarian.")["id"],
        "intention_id": turn.agent.call("intention_log", content="Ask about the garden.")["intention"]["id"],
    }


def populate(server, tenant):
    key = server.bootstrap(tenant)["key"]
    with Host(server.url, key) as host:
        host.put_agent(AGENT, preferences=KEYS, memories=True)
        (token, ids), (_, spare), _ = (conversation(host, user) for user in ("ann", "bob", "cy"))
        ids["export_id"] = host.wait_for_export(host.create_export("cy")["id"])["id"]
        ids["erasure_id"] = host.create_erasure("nobody")["id"]
    material = {"id": ids["material_id"], "material": ids["material_id"]}
    real = {
        "any": {**ids, **material, "agent": AGENT, "namespace": "acme", "name": "helper", "key": "nickname"},
        "DELETE": spare,
        "put_agent": {"name": "spare"},
        "create_erasure": {"user": None},
        "preference_status": {"id": ids["confirmation_id"]},
        "memory_forget": {"id": ids["memory_id"]},
        "intention_mark": {"id": ids["intention_id"]},
    }
    return key, token, real


def run_schemathesis(server, folder, credential, real, *selection):
    result = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{server.url}/api/v1/schema",
            f"--header=Authorization: Bearer {credential}",
            f"--checks={','.join(CHECKS)}",
            f"--seed={SEED}",
            f"--max-examples={EXAMPLES}",
            "--phases=coverage,fuzzing",
            "--generation-database=none",
            "--suppress-health-check=all",
            "--request-timeout=60",
            "--continue-on-failure",
            *selection,
        ],
        cwd=folder,
        env=os.environ
        | {"SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("real_ids.py")), "REAL_IDS": json.dumps(real)},
        capture_output=True,
        text=True,
    )
    print(result.stdout, result.stderr)
    assert result.returncode == 0


def routes_with_success(log):
    lines = (json.loads(line) for line in log.splitlines() if '"sayso.requests"' in line)
    return {(line["method"], line["route"]) for line in lines if line["status"] < 300}


def test_a_host_key_gets_only_what_the_schema_describes(server, tmp_path):
    key, _, real = populate(server, "hosts")
    with Host(server.url, key) as host:
        host.put_agent(AGENT, history="on")
        said = host.open_round(real["any"]["session_id"], message="I sail.", concurrent=True)
        Person(host, "bob").confirm(real["DELETE"]["memory_id"])
    with server.api(key) as api:
        api.put(f"/agents/{AGENT}/policies/emoji", json={"value": True}).raise_for_status()
        api.put("/collections/old", json={}).raise_for_status()
        api.put("/collections/old/documents/hours.txt", content=b"We open at nine.").raise_for_status()
    real["delete_message"] = {"message_id": said.kept_message}
    real["delete_policy"] = {"key": "emoji"}
    real["delete_document"] = {"name": "old", "external_id": "hours.txt"}
    before = len(server.log)

    run_schemathesis(server, tmp_path, key, real, f"--exclude-path-regex={WEBHOOK_PATHS}")

    with server.api(key) as api:
        paths = api.get("/schema").json()["paths"]
    elsewhere = f"{TOOL_PATHS}|{WEBHOOK_PATHS}|{TENANT_PATHS}"
    host_operations = [
        one for path, methods in paths.items() if not re.match(elsewhere, path) for one in methods
    ]
    reached = {one for one in routes_with_success(server.log[before:]) if not one[1].endswith("schema")}
    print(sorted(reached))
    assert len(reached) >= 0.9 * len(host_operations), "The cases must get past the 404s to prove anything."


def test_a_session_token_gets_only_what_the_schema_describes(server, tmp_path):
    _, token, real = populate(server, "agents")
    called = "SELECT DISTINCT target_id FROM core_auditentry WHERE action = 'tool.called'"

    run_schemathesis(server, tmp_path, token, real, f"--include-path-regex={TOOL_PATHS}")

    with server.api(token) as api:
        assert len(server.sql(called)) == len(api.get("/tools").json()["results"])


def test_the_webhook_routes_give_only_what_the_schema_describes(server, tmp_path):
    """Their tenant never has an event, so nothing is sent to the addresses that are generated."""
    key, before = server.bootstrap("quiet")["key"], len(server.log)
    with Host(server.url, key) as host:
        kept, spare = (
            {"webhook_id": host.create_webhook("https://receiver.invalid/")["id"]} for _ in range(2)
        )

        run_schemathesis(
            server, tmp_path, key, {"any": kept, "DELETE": spare}, f"--include-path-regex={WEBHOOK_PATHS}"
        )

        assert list(host.list_events()) == []
    assert len([one for one in routes_with_success(server.log[before:]) if "webhooks" in one[1]]) == 5


def test_an_installation_key_gets_only_what_the_schema_describes(server, tmp_path):
    key = server.installation_key
    with Installation(server.url, key) as installation:
        for name in ("kept", "spare"):
            installation.put_tenant(name)
        real = {
            "any": {"name": "kept", "key_id": installation.create_host_key("kept")["id"]},
            "delete_tenant": {"name": "spare", "confirm": "spare"},
        }
    before = len(server.log)

    run_schemathesis(server, tmp_path, key, real, f"--include-path-regex={TENANT_PATHS}")

    assert len([one for one in routes_with_success(server.log[before:]) if "tenants" in one[1]]) == 7
