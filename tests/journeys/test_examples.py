"""The examples and the README's program, against a real server, with scripted models."""

import getpass
import io
import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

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

    class Endpoint(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            answer = script(str(asked["messages"]), [tool["function"]["name"] for tool in asked["tools"]])
            call = {"name": "preference_propose", "arguments": json.dumps(CALL)}
            calls = None if answer else [{"id": "1", "type": "function", "function": call}]
            message = {"role": "assistant", "content": answer, "tool_calls": calls}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        chat("scripted")
        server.shutdown()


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
        assert (seen.count(TEXT), len(tools)) == (1, 11)
        link = re.search(r'"confirm_url": "([^"]+)"', seen)
        return link and f"Confirm at {link[1]}"

    (tmp_path / "lease.txt").write_text(TEXT)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "argv", ["example", str(tmp_path / "lease.txt")])
    monkeypatch.setattr(sys, "stdin", io.StringIO("Speak German.\nPlease.\n"))

    example(script, monkeypatch)

    (proposal,) = sayso.list_confirmations(getpass.getuser())
    assert capsys.readouterr().out.count(f"Confirm at {proposal['confirm_url']}") == 2
