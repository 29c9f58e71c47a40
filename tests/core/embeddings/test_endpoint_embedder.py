import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from django.core.exceptions import ImproperlyConfigured

from core.embeddings import MAX_DIMENSIONS, EmbedderDown, endpoint
from core.embeddings.endpoint import EndpointEmbedder


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers["Authorization"], body))
        server.awake.wait()
        items = [
            {"index": index, "embedding": [len(text)] + [1] * (server.width - 1)}
            for index, text in enumerate(body["input"])
        ]
        with suppress(ConnectionError):
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write((server.answer or json.dumps({"data": items[::-1]})).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.requests, server.status, server.answer, server.width = [], 200, "", 2
        server.awake = threading.Event()
        server.awake.set()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.awake.set()
        server.shutdown()


@pytest.fixture
def embedder(server):
    return EndpointEmbedder(server.url, "small", "the-key")


def test_rows_come_back_as_unit_vectors_in_the_order_of_the_texts(embedder, server):
    rows = embedder.embed(["x" * length for length in range(1, 71)])
    assert rows.dtype == np.float32
    assert rows[:, 0] / rows[:, 1] == pytest.approx(range(1, 71))
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)
    assert [len(body["input"]) for _, _, body in server.requests] == [32, 32, 6]
    assert {(key, body["model"]) for _, key, body in server.requests} == {("Bearer the-key", "small")}


@pytest.mark.parametrize(("ending", "query"), [("", ""), ("/", ""), ("/embeddings", ""), ("", "?version=2")])
def test_the_address_may_be_the_base_or_the_route(server, embedder, ending, query):
    spelled = EndpointEmbedder(server.url + ending + query, "small", "")
    spelled.embed(["hello"])
    assert server.requests[0][:2] == ("/v1/embeddings" + query, None)
    assert spelled.model == embedder.model


def test_the_identity_follows_the_model_and_the_server(server, embedder):
    others = [EndpointEmbedder(server.url, "large", ""), EndpointEmbedder(server.url + "/other", "small", "")]
    assert embedder.model not in {other.model for other in others}


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_failing_endpoint_is_left_alone_for_a_while(embedder, server, status):
    server.status = status
    for _ in range(3):
        with pytest.raises(EmbedderDown):
            embedder.embed(["hello"])
    assert len(server.requests) == 1


def test_a_silent_endpoint_times_out_and_is_used_again_after_the_pause(embedder, server, monkeypatch):
    server.awake.clear()
    with monkeypatch.context() as patch:
        patch.setattr(endpoint, "SINGLE_SECONDS", 0.05)
        patch.setattr(endpoint, "PAUSE_SECONDS", 0)
        with pytest.raises(EmbedderDown, match="Timeout"):
            embedder.embed(["hello"])
    server.awake.set()
    assert embedder.embed(["hello"]).shape == (1, 2)


def test_a_refused_text_is_not_quoted_and_does_not_block_the_next(embedder, server):
    server.status, server.answer = 400, "cannot embed 'private words'"
    with pytest.raises(EmbedderDown, match="400") as raised:
        embedder.embed(["private words"])
    assert "private" not in str(raised.value)
    server.status, server.answer = 200, ""
    assert embedder.embed(["hello"]).shape == (1, 2)


@pytest.mark.parametrize(
    "answer",
    ["<html>", "[]", '{"data": []}', '{"data": [1]}', '{"data": [{"index": 1, "embedding": [1]}]}']
    + [
        f'{{"data": [{{"embedding": {row}}}]}}' for row in ("[]", "[0, 0]", "[NaN, 1]", '"AAAA"', "1", "null")
    ],
)
def test_an_answer_without_usable_vectors_is_an_outage(embedder, server, answer):
    server.answer = answer
    with pytest.raises(EmbedderDown):
        embedder.embed(["hello"])


def test_a_model_is_refused_from_one_dimension_over_the_limit(embedder, server):
    server.width = MAX_DIMENSIONS
    embedder.prepare()
    server.width += 1
    with pytest.raises(ImproperlyConfigured, match="1,025 dimensions"):
        embedder.prepare()
    with pytest.raises(EmbedderDown):
        embedder.embed(["hello"])


def test_a_wrong_key_stops_the_start_but_an_outage_does_not(embedder, server, caplog):
    server.status = 401
    with pytest.raises(ImproperlyConfigured, match="SAYSO_EMBEDDING_KEY"):
        embedder.prepare()
    server.status = 503
    embedder.prepare()
    assert "answered 503" in caplog.text


def test_an_address_without_a_scheme_stops_the_start(server):
    with pytest.raises(ImproperlyConfigured, match="SAYSO_EMBEDDING_URL"):
        EndpointEmbedder(server.url.removeprefix("http://"), "small", "").prepare()
