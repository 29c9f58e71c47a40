import json
import re
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.test import Client
from oauth2_provider.models import Application, RefreshToken

from core.actions import administration, people
from core.principal import Actor, Principal, Standing
from core.services import outbound
from gateway.oauth import tokens
from tests.cast import at_once, work
from tests.hosted_client import CALLBACK, VERIFIER, HostedClient, answer_in, register


def test_the_consent_page_names_the_client_its_address_the_agent_and_the_role(host, chat):
    host.declare(title="Concierge")
    hostile = HostedClient(client_id=register(client_name="<script>Bank</script>")["client_id"])
    ann = host.browser("ann")

    page = ann.get(hostile.consent_url(scope="whatever offline_access")).text
    declined = answer_in(ann.post(hostile.consent_url(), {"decision": "decline"}))

    for named in ("&lt;script&gt;Bank", "chat.example", ">Concierge<", 'name="role" value="reader"'):
        assert named in page
    assert (declined["error"], declined["state"], "code" in declined) == ("access_denied", "s&1", False)
    assert ann.post(chat.consent_url(), {"decision": "confirm", "role": "review"}).status_code == 200
    unchecked = host.browser("ann", enforce_csrf_checks=True)
    assert unchecked.post(chat.consent_url(), {"decision": "confirm", "role": "dev"}).status_code == 403


def test_people_read_roles_as_words(host, chat):
    host.declare(roles={"read_only": {"tools": "material.list"}})
    ann = host.browser("ann")

    for url in (chat.consent_url(), "/me/account/keys"):
        offered = re.findall(r'value="(dev|read_only)"[^>]*>(?: <strong>)?([^<]*)', ann.get(url).text)
        assert offered == [("dev", "Standard"), ("read_only", "Read only")]


def test_a_request_that_is_not_valid_is_shown_and_never_redirected(host, other_host, chat):
    ann = host.browser("ann")
    for change in (
        {"redirect_uri": "https://evil.example/callback"},
        {"client_id": "unknown"},
        {"client_id": "\0"},
        {"code_challenge": None},
        {"code_challenge": "x" * 200},
        {"code_challenge_method": "plain"},
        {"response_type": "token"},
        {"resource": f"https://elsewhere.example{chat.path}"},
    ):
        response = ann.post(chat.consent_url(**change), {"decision": "confirm", "role": "dev"})
        assert response.status_code == 400, change

    assert "tenant=acme" in Client().get(chat.consent_url())["Location"]
    namesake = other_host.browser("ann")
    assert namesake.post(chat.consent_url(), {"decision": "confirm", "role": "dev"}).status_code == 403
    assert namesake.get(HostedClient("globex").consent_url()).status_code == 400


def test_a_code_goes_only_to_the_address_that_the_page_showed(host, chat):
    ann, agree = host.browser("ann"), {"decision": "confirm", "role": "dev"}
    registered = register()
    client = HostedClient(client_id=registered["client_id"])
    asked = client.consent_url(redirect_uri=None)
    page = ann.get(asked, follow=True)
    shown_at = page.wsgi_request.get_full_path()
    assert "chat.example" in page.text
    code = answer_in(ann.post(shown_at, agree))["code"]
    assert client.token(200, grant_type="authorization_code", code=code, code_verifier=VERIFIER)

    changed = Client().put(
        f"/oauth/register/{client.id}",
        {"redirect_uris": ["https://evil.example/"], "token_endpoint_auth_method": "none"},
        content_type="application/json",
        headers={"Authorization": f"Bearer {registered['registration_access_token']}"},
    )

    assert changed.status_code == 200
    assert ann.post(shown_at, agree).status_code == 400
    assert ann.post(asked, agree)["Location"].startswith("/connect?")


def test_a_code_needs_its_verifier_client_and_resource_and_works_once(host, chat, database_text):
    code = chat.code(host.browser("ann"))
    assert chat.exchange(code, 400, code_verifier="w" * 50)["error"] == "invalid_grant"
    assert chat.exchange(code, 400, resource="https://elsewhere.example/mcp")["error"] == "invalid_target"
    assert HostedClient().exchange(code, 400)["error"] == "invalid_grant"

    def exchange():
        try:
            return chat.exchange(code)
        except AssertionError:
            return None

    (issued,) = filter(None, at_once(exchange, exchange, exchange))
    assert issued["access_token"] not in (stored := database_text())
    assert issued["refresh_token"] not in stored
    for grant in ("password", "client_credentials", "urn:ietf:params:oauth:grant-type:device_code", "\0"):
        assert "error" in chat.token(400, grant_type=grant)


def test_a_token_is_bound_to_its_agent_and_role_through_every_refresh(host, other_host, chat, clock):
    host.declare("acme/other", hosted_mcp=True)
    other_host.declare(hosted_mcp=True)
    chat.connect(host.browser("ann"), "reader")
    wider = HostedClient(client_id=register(client_name="Other")["client_id"]).connect(host.browser("ann"))

    clock.shift(timedelta(hours=2))
    assert 'error="invalid_token"' in chat.send()["WWW-Authenticate"]
    chat.refresh(400, scope="oauth2_provider:registration")
    chat.tokens, wider.tokens = chat.refresh(), wider.refresh()

    assert chat.tools() == ["context_get", "material_list"]
    assert chat.call("preference_propose", key="emoji", value=True)["code"] == "tool_not_allowed"
    assert "preference_propose" in wider.tools()
    for path in ("/mcp/acme/acme/other", "/mcp/globex/acme/helper", "/mcp", "/api/v1/sessions"):
        assert chat.send(path=path).status_code == 401
    host.declare(hosted_mcp=False)
    assert chat.send().status_code == 404


def test_a_refresh_token_that_is_used_again_minutes_later_ends_the_connection(host, chat, clock):
    newer = chat.connect(host.browser("ann")).refresh()
    clock.shift(timedelta(seconds=121))
    chat.refresh(400)
    chat.tokens = newer
    assert chat.send().status_code == 401
    assert "Chatter" not in host.browser("ann").get("/me/account/").text


def test_activity_names_a_connection_and_leads_to_where_it_is_listed(host, chat):
    chat.connect(ann := host.browser("ann"))
    page = ann.get("/me/activity/").text
    assert re.search(r'href="/me/account/">(<bdi>)?Chatter \(chat\.example\)<', page)


def disconnect(host):
    ann = host.browser("ann")
    page = ann.get("/me/account/").text
    assert "Chatter" in page
    assert "Chatter" not in ann.get("/me/account/keys").text
    ann.post(re.search(r"/me/account/connections/[\w-]+/revoke", page)[0])


def reset_password(host):
    admin = Principal(Actor.OPERATOR, host.tenant.pk, standing=Standing.ADMIN)
    with host.inside():
        administration.reset_password(admin, host.person("ann"))


def change_password(host):
    with host.inside():
        people.change_password(host.who, host.person("ann"), "a new long password")


def erase(host):
    host.post("/erasures", {"user": "ann"})


@pytest.mark.parametrize("end", [disconnect, reset_password, change_password, erase])
def test_what_ends_a_connection_ends_its_tokens_and_nobody_elses(host, chat, end):
    chat.connect(host.browser("ann")).call("context_get")
    bobs = HostedClient(client_id=chat.id).connect(host.browser("bob"))

    end(host)

    assert (chat.send().status_code, chat.refresh(400)["error"]) == (401, "invalid_grant")
    work()
    tokens.clear_unused()
    assert (bobs.send().status_code, RefreshToken.objects.count()) == (200, 1)


def test_the_context_is_the_persons_own_and_rounds_follow_the_conversation(host, chat, clock):
    ann = host.session("ann")
    ann.save("language", "de")
    ann.remember("Is vegetarian.")
    ann.keep(ann.upload("The rent is 900 a month."))
    chat.connect(host.browser("ann"))

    context = chat.call("context_get", query="rent")
    bobs = HostedClient().connect(host.browser("bob")).call("context_get", query="rent")

    assert context["preferences"]["language"] == "de"
    assert [list(of_day.values()) for of_day in context["memories"].values()] == [["Is vegetarian."]]
    assert [one["text"] for one in context["fragments"]] == ["The rent is 900 a month."]
    assert not {"memories", "fragments"} & set(bobs)
    assert chat.call("context_get", query=7)["field"] == "query"
    opened = []
    for seconds in (50, 50, 70, 3700):
        clock.shift(timedelta(seconds=seconds))
        chat.tokens = chat.refresh()
        assert len(chat.call("material_list")["results"]) == 1
        opened.append(sum(one["action"] == "round.opened" for one in host.get("/audit?user=ann")["results"]))
    assert opened == [1, 1, 2, 3]


def test_registration_is_checked_and_limited_and_clients_never_connected_expire(host, chat, settings, clock):
    for bad in (
        {"redirect_uris": ["http://chat.example/cb"]},
        {"redirect_uris": ["javascript:alert(1)"]},
        {"redirect_uris": ["https://bank.example@evil.example/"]},
        {"redirect_uris": [f"{CALLBACK} http://evil.example/"]},
        {"redirect_uris": ["https://["]},
        {"grant_types": ["client_credentials"]},
        {"client_name": "\0"},
    ):
        assert register(400, **bad)["error"] == "invalid_client_metadata"
    register(redirect_uris=["http://localhost:3334/cb"])
    chat.connect(host.browser("ann"))
    settings.SAYSO_OAUTH_CLIENTS_PER_MINUTE = 0
    assert "SAYSO_OAUTH_CLIENTS_PER_MINUTE" in register(429)["error_description"]

    for days, left in ((0, 2), (2, 1), (100, 1)):
        clock.shift(timedelta(days=days))
        tokens.clear_unused()
        assert Application.objects.count() == left


def test_a_client_may_be_a_metadata_document_but_not_at_a_private_address(host, chat, receiver, monkeypatch):
    ann, client_id = host.browser("ann"), f"https://receiver.test:{receiver.port}/client.json"
    document = {"client_id": client_id, "client_name": "Published", "redirect_uris": [CALLBACK]}
    published = HostedClient(client_id=client_id)
    rebound = HostedClient(client_id=client_id.replace("receiver", "rebound"))
    assert (ann.get(rebound.consent_url()).status_code, receiver.connections) == (400, 0)

    request = outbound.request  # the receiver has no certificate
    monkeypatch.setattr(
        outbound, "request", lambda method, url, *a, **k: request(method, url.replace("s:", ":", 1), *a, **k)
    )
    receiver.answer = lambda received: (302, {"Location": f"{receiver.url}/moved"}, b"")
    assert (ann.get(published.consent_url()).status_code, len(receiver.received)) == (400, 1)
    cache.clear()  # the toolkit remembers a failure for a minute
    receiver.answer = lambda received: (200, {}, json.dumps(document).encode())

    assert "Published" in ann.get(published.consent_url()).text
    assert "context_get" in published.connect(ann).tools()
