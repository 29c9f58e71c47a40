"""What real chat products send, going by their published metadata and by reports of their requests."""

import json
import logging
import re
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.test import Client
from oauth2_provider.models import RefreshToken

from core.services import outbound
from gateway.oauth import tokens
from tests.cast import at_once
from tests.hosted_client import CALLBACK, HostedClient, answer_in, register

AGREE = {"decision": "confirm", "role": "dev"}


@pytest.fixture
def publish(receiver, monkeypatch):
    """Serves a client's metadata document, and gives that client."""
    request = outbound.request  # the receiver has no certificate
    monkeypatch.setattr(
        outbound, "request", lambda method, url, *a, **k: request(method, url.replace("s:", ":", 1), *a, **k)
    )

    def publish(**metadata):
        client_id = f"https://receiver.test:{receiver.port}/client.json"
        document = {"client_id": client_id, "client_name": "Published", "redirect_uris": [CALLBACK]}
        receiver.answer = lambda received: (200, {}, json.dumps(document | metadata).encode())
        return HostedClient(client_id=client_id)

    return publish


def test_chatgpt_prefers_to_sign_its_requests_and_connects_as_a_public_client(host, chat, publish):
    chatgpt = publish(
        token_endpoint_auth_method="private_key_jwt",
        token_endpoint_auth_methods_supported=["none", "private_key_jwt"],
        token_endpoint_auth_signing_alg="RS256",
        jwks_uri="https://chat.example/oauth/jwks.json",
    )
    assert "context_get" in chatgpt.connect(host.browser("ann")).tools()


def test_a_client_that_can_only_sign_is_refused_and_the_log_says_why(host, chat, publish, caplog):
    signing = publish(token_endpoint_auth_method="private_key_jwt")
    assert logging.getLogger("oauth2_provider.cimd").isEnabledFor(logging.INFO)
    assert host.browser("ann").get(signing.consent_url()).status_code == 400
    assert "private_key_jwt" in caplog.text


def test_cursor_registers_and_no_code_goes_to_its_private_scheme(host, chat):
    private, local = "cursor://anysphere.cursor-mcp/oauth/callback", "http://localhost:8787/callback"
    registered = register(201, redirect_uris=[private, CALLBACK, local])
    cursor, ann = HostedClient(client_id=registered["client_id"]), host.browser("ann")

    assert registered["redirect_uris"] == [CALLBACK, local]
    assert ann.post(cursor.consent_url(redirect_uri=private), AGREE).status_code == 400
    assert ann.post(cursor.consent_url(redirect_uri=local), AGREE)["Location"].startswith(f"{local}?code=")
    assert "https" in register(400, redirect_uris=[private])["error_description"]


def test_claudes_parallel_refreshes_all_get_the_one_new_pair(host, chat, database_text):
    chat.connect(host.browser("ann"))

    answers = at_once(chat.refresh, chat.refresh, chat.refresh)

    ((access, refresh),) = {(one["access_token"], one["refresh_token"]) for one in answers}
    assert refresh != chat.tokens["refresh_token"]
    assert access not in (stored := database_text())
    assert refresh not in stored
    chat.tokens = answers[0]
    assert (chat.send().status_code, RefreshToken.objects.filter(revoked=None).count()) == (200, 1)


def test_a_late_repeat_gets_the_newest_pair_but_only_for_its_own_client(host, chat, clock):
    first = chat.connect(host.browser("ann")).tokens["refresh_token"]
    for _ in range(3):
        chat.tokens = chat.refresh()
    clock.shift(timedelta(seconds=100))

    again = chat.refresh(refresh_token=first)

    assert again["refresh_token"] == chat.tokens["refresh_token"]
    assert again["expires_in"] <= 3500
    assert (
        chat.refresh(400, refresh_token=first, client_id=register()["client_id"])["error"] == "invalid_grant"
    )
    Client().post("/oauth/revoke", {"client_id": chat.id, "token": again["refresh_token"]})
    assert chat.refresh(400, refresh_token=first)["error"] == "invalid_grant"


def test_a_refresh_may_repeat_offline_access(host, chat):
    assert chat.connect(host.browser("ann")).refresh(scope="sayso offline_access")["scope"] == "sayso"


def test_without_a_resource_the_person_connects_the_only_hosted_agent_or_chooses_one(host, chat):
    ann, asked = host.browser("ann"), chat.consent_url(resource=None)
    assert Client().get(asked)["Location"].startswith("/login")
    chat.tokens = chat.exchange(answer_in(ann.post(asked, AGREE))["code"])
    assert chat.send().status_code == 200

    host.declare("acme/other", hosted_mcp=True)
    _, other = re.findall(r'<a href="(\?[^"]+)"', ann.get(asked).text)
    chat.tokens = chat.exchange(answer_in(ann.post(f"/connect{other.replace('&amp;', '&')}", AGREE))["code"])
    assert (chat.send().status_code, chat.send(path="/mcp/acme/acme/other").status_code) == (401, 200)


def test_a_client_may_call_from_the_origin_that_it_redirects_to_and_no_other(host, chat):
    chat.connect(host.browser("ann"))
    origins = ("https://chat.example", "https://elsewhere.example")
    assert [chat.send(Origin=origin).status_code for origin in origins] == [200, 403]


def test_a_long_state_and_a_popups_opener_survive_signing_in_through_the_host(host, chat):
    host.tenant.login_url = "https://app.example/sayso"
    host.tenant.save()
    browser, state = Client(), "Ab1-" * 750

    away = browser.get(chat.consent_url(state=state))
    wanted = dict(parse_qsl(urlsplit(away["Location"]).query))["next"]
    link = urlsplit(host.post("/sign-in-links", {"user": "ann", "next": wanted})["url"]).path
    opened, arrived = browser.get(link), browser.post(link)
    shown, agreed = browser.get(arrived["Location"]), browser.post(arrived["Location"], AGREE)

    assert answer_in(agreed)["state"] == state
    on_the_way = (away, opened, arrived, shown, agreed)
    assert {response["Cross-Origin-Opener-Policy"] for response in on_the_way} == {"unsafe-none"}
    assert browser.get("/me/account/")["Cross-Origin-Opener-Policy"] == "same-origin"


def test_someone_without_a_password_signs_in_elsewhere_and_goes_on_to_consent(host, chat):
    login = Client().get(chat.consent_url())["Location"]
    assert re.search(r'href="/connect\?[^"]+">I have signed in<', Client().get(login).text)
    assert host.browser("ann").get(login)["Location"] == chat.consent_url()


def test_a_client_reconnects_under_its_old_id_long_after_a_disconnect(host, chat, clock):
    chat.connect(ann := host.browser("ann"))
    ann.post(re.search(r"/me/account/connections/[\w-]+/revoke", ann.get("/me/account/").text)[0])
    clock.shift(timedelta(days=200))
    tokens.clear_unused()
    assert "context_get" in chat.connect(host.browser("ann")).tools()


def test_reconnecting_replaces_the_connection_once_the_new_one_works(host, chat):
    chat.connect(ann := host.browser("ann"))
    registered_anew = HostedClient()
    code = registered_anew.code(ann)
    assert chat.send().status_code == 200

    registered_anew.tokens = registered_anew.exchange(code)

    assert (chat.send().status_code, registered_anew.send().status_code) == (401, 200)
    assert ann.get("/me/account/").text.count("/revoke") == 1


def test_one_program_stays_connected_on_two_computers(host, chat):
    ann, local = host.browser("ann"), "http://localhost:8787/callback"
    for _ in range(2):
        program = HostedClient(client_id=register(redirect_uris=[local])["client_id"])
        answer = urlsplit(ann.post(program.consent_url(redirect_uri=local), AGREE)["Location"])
        program.exchange(dict(parse_qsl(answer.query))["code"], redirect_uri=local)
    assert ann.get("/me/account/").text.count("/revoke") == 2
