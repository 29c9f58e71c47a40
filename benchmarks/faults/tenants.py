"""Setting up a tenant before the faults begin: its agent, collection, webhook and OAuth client."""

import httpx

from benchmarks.faults.ledger import Tenant
from benchmarks.faults.traffic import connections, documents, preferences
from benchmarks.faults.traffic.user import AGENT
from benchmarks.faults.webhooks import Inbox
from tests.journeys.stack import Stack

DECLARATION = {
    "title": "Helper",
    "preferences": {key: {"type": "string"} for key in preferences.KEYS},
    "memories": True,
    "history": "on",
    "hosted_mcp": True,
}


def set_up(stack: Stack, name: str, inbox: Inbox) -> Tenant:
    key = stack.bootstrap(name)["key"]
    with stack.api(key) as api:
        api.put(f"/agents/{AGENT}", json=DECLARATION).raise_for_status()
        api.put(f"/collections/{documents.COLLECTION}", json={}).raise_for_status()
        inbox.subscribe(name, api)
    stack.manage("collection", "trust", "--tenant", name, "--name", documents.COLLECTION)
    with httpx.Client(base_url=stack.url, timeout=60, trust_env=False) as http:
        client = http.post("/oauth/register", json=connections.CLIENT).raise_for_status().json()
        hosted = http.get(f"/.well-known/oauth-protected-resource/mcp/{name}/{AGENT}").raise_for_status()
    return Tenant(name, key, client["client_id"], hosted.json()["resource"])
