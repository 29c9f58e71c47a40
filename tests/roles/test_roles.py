import json
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import OperationalError

from gateway.tools import TOOLS
from roles import queries
from tests.cast import Agent, at_once


def tool_names(agent):
    return [tool["name"] for tool in agent.get("/tools")["results"]]


def test_dev_may_use_everything_under_names_without_dots(host, ann):
    assert host.get(f"{ann.path}/roles/dev") == {
        "name": "dev",
        "skills": None,
        "tools": None,
        "prompt": "dev",
        "source": "builtin",
    }
    ann.host.declare(memories=True, history="on")
    assert tool_names(ann) == [tool.name.replace(".", "_") for tool in TOOLS]


@pytest.mark.parametrize("role", ["expert", "review", "Dev", "unheard-of"])
def test_every_other_role_may_use_nothing(host, role):
    session = host.session("ann", role=role)
    in_effect = session.round()["role"]

    assert (in_effect["skills"], in_effect["tools"], tool_names(session)) == ([], [], [])


@pytest.mark.parametrize("nothing", ["", []])
def test_an_empty_list_lists_no_tool_and_refuses_each_at_the_next_call(host, ann, nothing):
    of_round = Agent(ann.round()["token"])
    host.put(f"{ann.path}/roles/dev", {"tools": nothing})

    for agent in (ann, of_round):
        assert tool_names(agent) == []
        assert {agent.call(tool.name, expect=403)["code"] for tool in TOOLS} == {"tool_not_allowed"}


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        (" a, b ,,", ["a", "b"]),
        (" all ", None),
        (None, None),
        ("ALL", ["ALL"]),
        ("all,a", ["all", "a"]),
        (["all", "a"], ["all", "a"]),
        (" , ", []),
    ],
)
def test_how_a_list_of_names_is_read(host, ann, given, stored):
    host.put(f"{ann.path}/roles/review", {"skills": given})

    assert host.get(f"{ann.path}/roles/review")["skills"] == stored


@pytest.mark.parametrize("given", [["all"], [" all", ""], "all,", ["a,b"], 5, [5]])
def test_what_cannot_be_stored_unambiguously_is_422(host, ann, given):
    assert host.put(f"{ann.path}/roles/review", {"skills": given}, expect=422)["field"] == "skills"


@pytest.mark.parametrize(
    ("listed", "count"), [("preference.get", 1), ("preference_get,shell", 1), ("sayso.*", len(TOOLS))]
)
def test_a_tool_may_be_named_either_way_or_all_at_once(host, ann, listed, count):
    host.declare(memories=True, history="on")
    host.put(f"{ann.path}/roles/dev", {"tools": listed})

    assert len(tool_names(ann)) == count
    assert ann.call("preference.get") == ann.call("preference_get")


def test_the_sessions_row_beats_the_agents_role_which_beats_the_built_in_one(host, ann):
    path = f"{ann.path}/roles/dev"
    host.declare(roles={"dev": {"tools": "a"}})
    assert (host.get(path)["tools"], host.get(path)["source"]) == (["a"], "agent")
    assert (host.put(path, {"tools": "b"})["tools"], host.get(path)["source"]) == (["b"], "session")
    assert host.get(f"{host.session('ann').path}/roles/dev")["tools"] == ["a"]
    assert host.delete(path)["source"] == "agent"


def test_an_omitted_field_takes_the_fallback_on_insert_and_keeps_its_value_on_update(host, ann):
    first = host.put(f"{ann.path}/roles/dev", {"prompt": "terse"})
    second = host.put(f"{ann.path}/roles/dev", {"tools": "a"})

    assert (first["skills"], first["tools"]) == (None, None)
    assert (second["skills"], second["prompt"]) == (None, "terse")
    assert first["created_at"] == second["created_at"] < second["updated_at"]
    assert host.put(f"{ann.path}/roles/review", {"prompt": "terse"})["tools"] == []


def test_parallel_writes_to_different_fields_all_land_in_one_row(host, ann):
    changes = [{"skills": "s"}, {"tools": "t"}, {"prompt": "p"}]
    at_once(*[lambda change=change: host.put(f"{ann.path}/roles/dev", change) for change in changes])

    (stored,) = host.get(f"{ann.path}/roles")["results"]
    assert (stored["skills"], stored["tools"], stored["prompt"]) == (["s"], ["t"], "p")


def test_roles_follow_a_change_of_project_untouched(host, ann):
    host.put(f"{ann.path}/roles/review", {"tools": "a"})
    before = host.get(f"{ann.path}/roles")

    assert host.patch(ann.path, {"project_path": "/srv/new"})["project_path"] == "/srv/new"
    assert host.get(f"{ann.path}/roles") == before


def test_a_failed_look_up_is_an_error_never_the_default(ann, monkeypatch):
    def fail(*_):
        raise OperationalError

    monkeypatch.setattr(queries, "_stored", fail)

    ann.call("preference.get", expect=503)


def test_a_tenants_template_replaces_the_built_in_one_for_that_tenant_only(host, ann, other_host):
    built_in = ann.round()["prompt"]
    host.put("/prompts/dev", {"text": "Be {brief} and {{ plain }}."}, expect=201)

    assert ann.round()["prompt"] == "Be {brief} and {{ plain }}."
    assert other_host.session("ann").round()["prompt"] == built_in != ""
    host.delete("/prompts/dev", expect=204)
    assert ann.round()["prompt"] == built_in


def test_a_name_with_no_template_gives_an_empty_prompt_and_a_note(host, ann):
    host.put(f"{ann.path}/roles/dev", {"prompt": "missing"})
    opened = ann.round()

    assert opened["prompt"] == ""
    assert "missing" in opened["notes"][0]


def test_the_command_gets_lists_sets_and_deletes(ann):
    def role(*arguments):
        call_command(
            "role", *arguments, "--tenant=acme", f"--session={ann.id}", stdout=(printed := StringIO())
        )
        return json.loads(printed.getvalue())

    assert role("set", "--tools=")["tools"] == [] == tool_names(ann)
    assert role("get")["source"] == "session"
    assert [stored["name"] for stored in role("list")] == ["dev"]
    assert role("delete")["tools"] is None
