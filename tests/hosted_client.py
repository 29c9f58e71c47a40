"""A hosted MCP client as plain requests. The journeys use the official SDKs."""

import base64
import hashlib
import json
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.conf import settings
from django.test import Client

from tests.cast import AGENT, answer_of

CALLBACK = "https://chat.example/callback"
VERIFIER = "v" * 50
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")


def register(expect=None, **metadata):
    body = {"client_name": "Chatter", "redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
    response = Client().post("/oauth/register", body | metadata, content_type="application/json")
    return answer_of(response, expect)


def answer_in(response):
    """What a redirect to the client carries."""
    assert response["Location"].startswith(f"{CALLBACK}?")
    return dict(parse_qsl(urlsplit(response["Location"]).query))


class HostedClient:
    def __init__(self, tenant="acme", agent=AGENT, client_id=None):
        self.path, self.id = f"/mcp/{tenant}/{agent}", client_id or register()["client_id"]

    def consent_url(self, **changes):
        query = {
            "response_type": "code",
            "client_id": self.id,
            "redirect_uri": CALLBACK,
            "state": "s&1",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "resource": settings.SAYSO_PUBLIC_URL + self.path,
        }
        return "/connect?" + urlencode({name: value for name, value in (query | changes).items() if value})

    def code(self, browser, role="dev"):
        return answer_in(browser.post(self.consent_url(), {"decision": "confirm", "role": role}))["code"]

    def exchange(self, code, expect=None, **changes):
        form = {"code": code, "code_verifier": VERIFIER, "redirect_uri": CALLBACK} | changes
        return self.token(expect, grant_type="authorization_code", **form)

    def connect(self, browser, role="dev"):
        self.tokens = self.exchange(self.code(browser, role))
        return self

    def refresh(self, expect=None, **changes):
        form = {"grant_type": "refresh_token", "refresh_token": self.tokens["refresh_token"]}
        return self.token(expect, **form | changes)

    def token(self, expect, **form):
        return answer_of(Client().post("/oauth/token", {"client_id": self.id, **form}), expect)

    def send(self, method="tools/list", params=None, *, path=None, **headers):
        return Client().post(
            path or self.path,
            {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}},
            content_type="application/json",
            headers={
                "Authorization": f"Bearer {self.tokens['access_token']}",
                "Accept": "application/json, text/event-stream",
                **headers,
            },
        )

    def tools(self):
        return [tool["name"] for tool in answer_of(self.send())["result"]["tools"]]

    def call(self, name, **arguments):
        """The result, or the refusal."""
        result = answer_of(self.send("tools/call", {"name": name, "arguments": arguments}))["result"]
        return json.loads(result["content"][0]["text"])
