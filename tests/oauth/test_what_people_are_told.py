import re

from django.test import Client
from django.urls import reverse

from gateway import tools
from gateway.mcp import shapes
from gateway.pages import abilities
from tests.cast import answer_of

URL_ELICITATION = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"url": {}}},
}


def test_consent_and_the_keys_page_say_what_each_role_can_do(host, chat):
    ann = host.browser("ann")
    for url in (chat.consent_url(), "/me/account/keys"):
        told = dict(re.findall(r"<strong>(Standard|Reader)</strong></p>\s*<ul>(.*?)</ul>", ann.get(url).text))
        assert told["Reader"] == "<li>Read your kept files</li>"
        assert "Read your memories" in told["Standard"]
        assert "Read your follow-ups" in told["Standard"]
    host.declare(memories=False)
    assert "Read your memories" not in ann.get(chat.consent_url()).text


def test_every_tool_has_a_title_and_words_for_the_consent_page(host, chat):
    listed = answer_of(chat.connect(host.browser("ann")).send())["result"]["tools"]
    assert [tool["title"] for tool in listed] == [shapes.TITLES[tool["name"]] for tool in listed]
    worded = {name for _, names in abilities.WORDING for name in names}
    assert {tool.name for tool in tools.TOOLS if tool.feature != "history"} <= worded


def test_activity_credits_the_application_with_what_it_did(host, chat):
    chat.connect(ann := host.browser("ann")).call("memory_propose", text="Sails.")
    rows = ann.get("/me/activity/?show=all").text.split("<li")
    assert not any("a personal key" in row for row in rows)
    assert any("Sails." in row and "Chatter (chat.example)</bdi> proposed" in row for row in rows)


def test_a_client_that_opens_links_is_asked_to_open_the_form_and_the_tool_runs_once(host, chat):
    chat.connect(host.browser("ann"))
    headers = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": "memory_propose"}
    call = {"name": "memory_propose", "arguments": {"text": "Sails."}, "_meta": URL_ELICITATION}

    asked = answer_of(chat.send("tools/call", call, **headers))["result"]
    reply = {"requestState": asked["requestState"], "inputResponses": {"confirm": {"action": "accept"}}}
    result = answer_of(chat.send("tools/call", call | reply, **headers))["result"]

    (waiting,) = host.get("/confirmations?user=ann")["results"]
    assert asked["inputRequests"]["confirm"]["params"]["url"] == waiting["confirm_url"]
    assert (result["structuredContent"]["id"], waiting["status"]) == (waiting["id"], "pending")


def test_the_password_page_warns_that_a_new_one_disconnects_applications(host, chat):
    account = host.person("ann").account
    account.set_password("an old long password")
    account.save()
    ann = Client()
    ann.post(reverse("login"), {"username": account.username, "password": "an old long password"})
    assert "disconnects" not in ann.get(reverse("change_password")).text
    chat.connect(ann)
    assert "disconnects" in ann.get(reverse("change_password")).text
