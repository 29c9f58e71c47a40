import asyncio
import json
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
import sayso_client
from sayso_client import AsyncHost, Host

from tests.cast import AGENT


@pytest.fixture(scope="module")
def installation(stack):
    key = json.loads(stack.run("bootstrap", "--installation-key", "--json").stdout)["key"]
    with sayso_client.Installation(stack.url, key) as client:
        yield client


@pytest.fixture
def tenant(installation):
    """Made through the API, since each `sayso bootstrap` takes seconds to start."""
    name = installation.put_tenant(f"client-{uuid4().hex}")["name"]
    return installation.create_host_key(name)


def test_every_operation_of_the_schema_is_a_method():
    paths = json.loads((Path(__file__).parents[2] / "docs/openapi.json").read_text())["paths"]
    operations = [
        one["operationId"]
        for path, methods in paths.items()
        if "/tools" not in path
        for one in methods.values()
    ]
    for kinds in ((Host, sayso_client.Installation), (AsyncHost, sayso_client.AsyncInstallation)):
        assert [name for name in operations if not any(hasattr(kind, name) for kind in kinds)] == []


def test_the_types_of_the_answers_are_those_of_the_schema():
    command = [sys.executable, "-m", "datamodel_code_generator", "--check"]
    checked = subprocess.run(
        command, cwd=Path(__file__).parents[2] / "client", capture_output=True, text=True
    )
    assert checked.returncode == 0, f"Run `make openapi`.\n{checked.stdout}{checked.stderr}"


def test_a_write_whose_answer_was_lost_is_retried_and_happens_once(sayso, tenant):
    lost = []

    def lose_the_first_answer(response):
        if not lost:
            lost.append(response)
            raise httpx.ReadError("lost")

    session = sayso.open_session("ann", AGENT)["id"]
    with httpx.Client(event_hooks={"response": [lose_the_first_answer]}) as http:
        material = Host(sayso.url, tenant["key"], http=http).upload_material(session, b"Once.", "a.txt")

    assert lost[0].status_code == 202
    assert [one["id"] for one in sayso.list_materials("ann")] == [material["id"]]


def test_refusals_are_typed_and_a_wait_that_runs_out_says_so(sayso):
    proposal = sayso.create_proposal("ann", AGENT, "language", "de")
    with pytest.raises(sayso_client.Invalid) as refusal:
        sayso.create_proposal("ann", AGENT, "verbosity", "5")
    assert refusal.value.field == "value"
    with pytest.raises(sayso_client.NotFound):
        sayso.get_material(proposal["id"])
    with pytest.raises(sayso_client.StillPending):
        sayso.wait_for_decision(proposal["id"], timeout=0.1)


@pytest.mark.parametrize(("listed", "allowed"), [("all", ["mail", "shell"]), ("", []), ("mail", ["mail"])])
def test_the_roles_filter_keeps_none_apart_from_all(sayso, listed, allowed):
    session = sayso.open_session("ann", AGENT)["id"]
    sayso.put_role(session, "dev", tools=listed, skills=listed)
    turn = sayso.open_round(session)
    own = [{"type": "function", "function": {"name": name}} for name in ("mail", "shell")]

    assert [tool["function"]["name"] for tool in turn.filter_tools(own)] == allowed
    assert turn.filter_skills(["mail", "shell"]) == allowed
    assert bool(turn.openai_tools) == bool(turn.anthropic_tools) == (listed == "all")


def test_whatever_a_model_calls_comes_back_as_text_and_stays_among_the_tools(sayso):
    turn = sayso.open_round(sayso.open_session("ann", AGENT)["id"])
    calls = [
        ("../sessions", "{}"),
        ("..", "{}"),
        ("shell", "{}"),
        ("x" * 70_000, "{}"),
        ("preference_get", "{"),
        ("preference_get", '{"user": "bob"}'),
    ]
    codes = [json.loads(turn.dispatch(*call))["code"] for call in calls]
    assert codes == ["unknown_tool"] * 4 + ["malformed", "invalid"]


def test_the_async_client_uploads_waits_pages_and_calls_tools(sayso, tenant):
    async def story():
        async with AsyncHost(sayso.url, tenant["key"]) as host:
            session = (await host.open_session("ann", AGENT))["id"]
            uploads = await asyncio.gather(*(host.upload_material(session, b"Text %d" % n) for n in range(3)))
            assert {(await host.wait_for_parse(one["id"]))["status"] for one in uploads} == {"complete"}
            turn = await host.open_round(session, include=["session"])
            listed = (await turn.agent.call("material_list"))["results"]
            return listed, [one async for one in host.list_materials("ann", page_size=2)]

    listed, paged = asyncio.run(story())
    assert len(paged) == 3
    assert {one["id"] for one in listed} == {one["id"] for one in paged}
