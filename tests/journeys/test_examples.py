"""The examples and the README's program, against a real server, with scripted models."""

import getpass
import io
import json
import re
import sys

import pytest
from sayso_client.testing import Person

from tests.journeys import scripted_model
from tests.journeys.programs import run_readme

pytestmark = pytest.mark.heavy

TEXT = "The rent is 900 a month."
CALL = {"key": "language", "value": "de"}


@pytest.fixture
def environment(stack, tenant):
    return {"SAYSO_URL": stack.url, "SAYSO_HOST_KEY": tenant["key"]}


def test_the_readmes_program_runs(environment, tmp_path):
    run_readme(sys.executable, environment, tmp_path)


def plain_loop(script, monkeypatch):
    from examples.chat_loop import chat

    def answer(asked):
        said = script(str(asked["messages"]), [tool["function"]["name"] for tool in asked["tools"]])
        return scripted_model.chat_completion({} if said else {"preference_propose": CALL}, said)

    with scripted_model.serving(answer) as model:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        chat("scripted")


def pydantic_ai(script, monkeypatch):
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    from examples.with_pydantic_ai import chat

    def model(messages, offered):
        answer = script(str(messages), [tool.name for tool in offered.function_tools])
        return ModelResponse([TextPart(answer) if answer else ToolCallPart("preference_propose", CALL)])

    chat(FunctionModel(model))


def langgraph(script, monkeypatch):
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult

    from examples.with_langgraph import chat

    class Scripted(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self.bind(names=[tool.name for tool in tools])

        def _generate(self, messages, names, **options):
            answer = script(str(messages), names)
            calls = [] if answer else [{"id": "1", "name": "preference_propose", "args": CALL}]
            return ChatResult(generations=[ChatGeneration(message=AIMessage(answer or "", tool_calls=calls))])

    chat(Scripted(messages=iter(())))


@pytest.mark.parametrize("example", [plain_loop, pydantic_ai, langgraph])
def test_an_example_shows_its_model_the_round_and_runs_its_tool_call(
    example, sayso, environment, tmp_path, monkeypatch, capsys
):
    def script(seen, tools):
        """Proposes first, and then passes the link on."""
        assert (seen.count(TEXT), len(tools)) == (1, 13)
        link = re.search(r'"confirm_url": "([^"]+)"', seen)
        return link and f"Confirm at {link[1]}"

    (tmp_path / "lease.txt").write_text(TEXT)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "argv", ["example", str(tmp_path / "lease.txt")])
    monkeypatch.setattr(sys, "stdin", io.StringIO("Speak German.\nPlease.\n"))

    example(script, monkeypatch)

    question, proposal = sorted(sayso.list_confirmations(getpass.getuser()), key=lambda one: one["kind"])
    assert question["kind"] == "history"
    assert capsys.readouterr().out.count(f"Confirm at {proposal['confirm_url']}") == 2


def test_the_extractor_sees_no_reply_and_its_draft_replaces_a_memory_once_confirmed(
    sayso, environment, monkeypatch
):
    from examples.extract_memories import AGENT, chat

    person = Person(sayso, getpass.getuser())
    sayso.put_agent(AGENT, memories=True)
    sayso.create_memory_proposals(person.user, AGENT, ["Lives in Leeds."])
    person.confirm()
    (leeds,) = sayso.list_memories(person.user)
    drafted = json.dumps({"facts": [{"text": "Lives in York.", "replaces": leeds["id"]}]})

    def answer(asked):
        return scripted_model.chat_completion({}, drafted if "response_format" in asked else "A fine city.")

    with scripted_model.serving(answer) as model:
        for name, value in (environment | {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "unused"}).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(sys, "stdin", io.StringIO("I have moved, and now live in York.\n"))
        chat("scripted")

    assert "A fine city." not in str(model.requests)
    ((session,), (proposal,)) = sayso.list_sessions(person.user), person.confirm()
    assert proposal["session"] == session["id"]
    assert [one["text"] for one in sayso.list_memories(person.user)] == ["Lives in York."]
