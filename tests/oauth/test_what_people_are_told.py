import re

from django.test import Client
from django.urls import reverse
from django.utils.html import escape

from gateway import tools
from gateway.mcp import shapes
from gateway.pages import abilities
from tests.cast import AGENT, Api, answer_of

URL_ELICITATION = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"url": {}}},
}


def test_consent_and_the_keys_page_say_what_each_role_can_do(host, chat):
    ann = host.browser("ann")
    for url in (chat.consent_url(), "/me/account/keys"):
        told = dict(
            re.findall(r"(?s)<strong>(Standard|Reader)</strong>.*?<ul.*?>(.*?)</ul>", ann.get(url).text)
        )
        assert told["Reader"] == "<li>Read your kept files</li>"
        assert "Read your memories" in told["Standard"]
        assert "Read your follow-ups" in told["Standard"]
    host.declare(memories=False)
    assert "Read your memories" not in ann.get(chat.consent_url()).text


def make_key(browser, sql, **fields):
    ((agent_id,),) = sql("SELECT id FROM core_agent")
    return Api(browser.post("/me/account/keys", {"agent": agent_id, **fields}).context["secret"])


def test_a_keys_own_rounds_give_no_more_than_its_role_is_said_to_read(host, ann, sql):
    roles = {"none": [], "files": ["material.read"], "prefs": ["preference.get"]}
    host.declare(roles={role: {"tools": names} for role, names in roles.items()})
    ann.keep(ann.upload("The rent is 900."))
    given = {}
    for role in roles:
        key = make_key(host.browser("ann"), sql, role=role)
        session = key.post("/sessions", {"agent": AGENT})
        turn = key.post(f"/sessions/{session['id']}/rounds", {"include": ["profile"]})
        given[role] = ("rent is" in str(turn), bool(turn["preferences"]))
    assert given == {"none": (False, False), "files": (True, False), "prefs": (False, True)}
    assert ann.round(role="none")["preferences"]


def test_a_key_is_said_to_read_history_only_if_that_is_ticked_and_in_its_role(host, chat, sql):
    host.declare(history="on")
    ann = host.browser("ann")
    for role, features in (("dev", ["history"]), ("dev", []), ("reader", ["history"])):
        make_key(ann, sql, role=role, features=features)
    listed = ann.get("/me/account/keys").context["keys"]
    assert ["Read what you said in earlier chats" in told for _, told in listed] == [False, False, True]


def test_every_tool_has_a_title_and_words_for_the_consent_page(host, chat):
    listed = answer_of(chat.connect(host.browser("ann")).send())["result"]["tools"]
    assert [tool["title"] for tool in listed] == [shapes.TITLES[tool["name"]] for tool in listed]
    worded = {name for _, names in abilities.WORDING for name in names}
    assert {tool.name for tool in tools.TOOLS} <= worded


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


def test_signed_out_consent_says_when_signing_in_has_not_worked_yet(chat):
    browser = Client()
    first, again = (browser.get(chat.consent_url(), follow=True).text for _ in range(2))
    assert ("not signed in yet" in first, "not signed in yet" in again) == (False, True)


def test_whoever_left_consent_to_sign_in_is_offered_the_way_back_to_it_once(host, chat):
    browser = Client()
    browser.get(chat.consent_url(), follow=True)

    first, second = (
        browser.post(host.post("/sign-in-links", {"user": "ann"})["url"], follow=True).text for _ in range(2)
    )

    assert f'<a href="{escape(chat.consent_url())}">Continue connecting</a>' in first
    assert "Continue connecting" not in second
