"""A model that speaks OpenAI's, Anthropic's and Gemini's APIs. It calls two tools, and then answers."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

CALLS = {"memory_propose": {"text": "Sails."}, "weather": {}}
ANSWER = "Noted."


def chat_completion(calls, answer=ANSWER):
    listed = [
        {"id": name, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        for name, arguments in calls.items()
    ]
    message = {"role": "assistant", "content": None if calls else answer, "tool_calls": listed or None}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    return {"id": "1", "object": "chat.completion", "created": 1, "model": "scripted", "choices": [choice]}


def response(calls):
    listed = [
        {"type": "function_call", "call_id": name, "name": name, "arguments": json.dumps(arguments)}
        for name, arguments in calls.items()
    ]
    said = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": ANSWER}]}
    return {"id": "1", "object": "response", "output": listed or [said]}


def message(calls):
    listed = [{"type": "tool_use", "id": name, "name": name, "input": given} for name, given in calls.items()]
    return {"type": "message", "role": "assistant", "content": listed or [{"type": "text", "text": ANSWER}]}


def generated_content(calls):
    listed = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in calls.items()]
    return {"candidates": [{"content": {"role": "model", "parts": listed or [{"text": ANSWER}]}}]}


ROUTES = {
    "completions": chat_completion,
    "responses": response,
    "messages": message,
    "scripted:generateContent": generated_content,
}


@contextmanager
def serving(script=None):
    """Gives the server, with its `url` and the `requests` that it has had. `script` answers in its place."""

    class Endpoint(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            answer = ROUTES[self.path.rpartition("/")[2]](CALLS if len(server.requests) == 1 else {})
            answer = script(server.requests[-1]) if script else answer
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
