"""The official MCP client, over HTTP and over stdio."""

import asyncio
import json
import re

import httpx
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.shared._httpx_utils import create_mcp_http_client
from mcp.types import ElicitResult
from sayso_client.testing import Person

from sayso.bridge.api import Api
from sayso.bridge.conversation import Conversation
from tests.cast import AGENT
from tests.journeys.stack import SAYSO, post_form

pytestmark = pytest.mark.heavy

TEXT = "The rent is 900 a month."


@pytest.fixture
def browser(sayso):
    with httpx.Client(base_url=sayso.url) as client:
        post_form(client, sayso.create_sign_in_link("ann")["url"])
        yield client


@pytest.fixture
def session(sayso, browser):
    """Ann has kept one file."""
    sayso.put_agent(AGENT, memories=True)
    opened = sayso.open_session("ann", AGENT)
    material = sayso.wait_for_parse(sayso.upload_material(opened["id"], TEXT.encode(), "lease.txt")["id"])
    Person(sayso, "ann").confirm(sayso.create_candidate(material["id"])["confirm_url"])
    return opened


def personal_key(browser, role="dev"):
    agent = re.search(r'<option value="([0-9a-f-]{36})"', browser.get("/me/account/keys").text)[1]
    return re.search(r"sayso_pk_[\w-]+", post_form(browser, "/me/account/keys", agent=agent, role=role).text)[
        0
    ]


@pytest.fixture(params=["http", "stdio"])
def connect(request, sayso, session, browser):
    def over_http(role, **options):
        token = sayso.open_round(session["id"], role=role, include=["profile"], budget=0).token
        # A name other than localhost, as behind a proxy.
        http = create_mcp_http_client({"Authorization": f"Bearer {token}", "Host": "sayso.acme.test"})
        return Client(streamable_http_client(f"{sayso.url}/mcp", http_client=http), **options)

    def over_stdio(role, **options):
        environment = {"SAYSO_URL": sayso.url, "SAYSO_PERSONAL_KEY": personal_key(browser, role)}
        arguments = [*SAYSO[1:], "mcp", "--agent", AGENT, "--role", role]
        return Client(StdioServerParameters(command=SAYSO[0], args=arguments, env=environment), **options)

    return over_http if request.param == "http" else over_stdio


async def call_every_tool(client):
    called = set()

    async def call(name, **arguments):
        result = await client.call_tool(name, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        called.add(name)
        return result.structured_content

    if "context_get" in {tool.name for tool in (await client.list_tools()).tools}:
        assert (await call("context_get", query="rent"))["fragments"][0]["text"] == TEXT
    assert (await call("preference_get"))["preferences"]["language"]["value"] == "en"
    proposal = await call("preference_propose", key="language", value="de")
    assert "/confirm/" in proposal["confirm_url"]
    assert (await call("preference_status", id=proposal["id"]))["status"] == "pending"
    material = (await call("material_list"))["results"][0]["id"]
    assert (await call("material_read", id=material))["fragment"]["text"] == TEXT
    assert (await call("material_search", query="rent"))["fragments"][0]["text"] == TEXT
    assert (await call("material_cite", citations=[{"material": material, "quote": TEXT}]))[
        "status"
    ] == "passed"
    assert (await call("material_propose", id=material, target="shared"))["status"] == "pending"
    want = (await call("intention_log", content="Ask about the deposit"))["intention"]
    assert [one["id"] for one in (await call("intention_list"))["results"]] == [want["id"]]
    assert (await call("intention_mark", id=want["id"], status="asked"))["intention"]["status"] == "asked"
    memory = await call("memory_propose", text="Is vegetarian.")
    assert (await call("memory_search", query="diet"))["results"] == []
    assert (await call("memory_forget", id=memory["id"]))["status"] == "withdrawn"
    return called


def test_it_lists_and_calls_every_tool(connect):
    async def use(connection):
        async with connection as client:
            tools = (await client.list_tools()).tools
            assert await call_every_tool(client) == {tool.name for tool in tools}
            return tools, await client.call_tool("preference_propose", {"key": "language", "value": "xx"})

    tools, refusal = asyncio.run(use(connect("dev")))

    assert all(tool.output_schema for tool in tools)
    writing = {tool.name for tool in tools if not tool.annotations.read_only_hint}
    assert writing == {
        "preference_propose",
        "memory_propose",
        "memory_forget",
        "material_propose",
        "intention_log",
        "intention_mark",
    }
    assert (refusal.is_error, json.loads(refusal.content[0].text)["field"]) == (True, "value")


def test_a_role_with_no_tools_gets_an_empty_list_and_can_call_none(sayso, connect):
    async def use(connection):
        async with connection as client:
            return (await client.list_tools()).tools, await client.call_tool("preference_get", {})

    sayso.put_agent(AGENT, roles={"silent": {"tools": []}})
    tools, refusal = asyncio.run(use(connect("silent")))
    assert (tools, json.loads(refusal.content[0].text)["code"]) == ([], "tool_not_allowed")


def test_the_bridge_opens_a_new_round_after_a_minutes_quiet(stack, sayso, browser):
    now = [0]
    conversation = Conversation(Api(sayso.url), personal_key(browser), agent=AGENT, clock=lambda: now[0])
    opened = []
    for now[0] in (0, 59, 118, 179):
        conversation.call("material_list", {})
        opened.append(sum(entry["action"] == "round.opened" for entry in sayso.list_audit("ann")))
    assert opened == [1, 1, 1, 2]


@pytest.mark.parametrize(
    ("connect", "mode"), [("http", "auto"), ("stdio", "auto"), ("stdio", "legacy")], indirect=["connect"]
)
def test_a_client_that_opens_links_is_given_the_form_and_its_yes_confirms_nothing(connect, mode, sayso):
    opened = []

    async def open_link(context, asked):
        opened.append(asked.url)
        return ElicitResult(action="accept")

    async def propose(connection):
        async with connection as client:
            return (await client.call_tool("memory_propose", {"text": "Sails."})).structured_content

    result = asyncio.run(propose(connect("dev", mode=mode, elicitation_callback=open_link)))

    assert opened == [result["confirm_url"]]
    assert [one["confirm_url"] for one in sayso.list_confirmations("ann", status="pending")] == opened
