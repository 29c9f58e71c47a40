import hashlib
import json
import threading
import time
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from celery import shared_task
from django.core.exceptions import ImproperlyConfigured

from search.embeddings import MAX_DIMENSIONS, EmbedderDown, endpoint
from search.embeddings.endpoint import EndpointEmbedder
from search.embeddings.options import Options


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers["Authorization"], body))
        server.headers = self.headers
        server.awake.wait()
        status, headers = server.script.pop(0) if server.script else (server.status, {})
        if len(body["input"]) > server.most or "unwelcome" in body["input"]:
            status = server.refusal
        width = body.get("dimensions", server.width) if server.shortens else server.width
        items = [
            {"index": index, "embedding": [len(text)] + [1] * (width - 1)}
            for index, text in enumerate(body["input"])
        ]
        with suppress(ConnectionError):
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write((server.answer or json.dumps({"data": items[::-1]})).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.requests, server.status, server.answer, server.width = [], 200, "", 2
        server.script, server.most, server.refusal, server.shortens = [], 2048, 400, True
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


@shared_task
def in_a_worker(work):
    return work()


@pytest.fixture
def slept(monkeypatch):
    """The embedder's sleeps, which move its clock and take no time."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, monotonic=lambda: 1000 + sum(slept), time=time.time)
    monkeypatch.setattr(endpoint, "time", clock)
    return slept


def test_a_wide_model_is_asked_for_fewer_dimensions_and_must_give_them(server):
    server.width = 1536
    shortened = EndpointEmbedder(server.url, "small", "", Options(dimensions=512))
    shortened.prepare()
    assert shortened.embed_query("hello").shape == (512,)
    server.shortens = False
    with pytest.raises(ImproperlyConfigured, match="asks for 512"):
        shortened.prepare()


def test_an_azure_deployment_gets_its_key_in_its_own_header(server):
    EndpointEmbedder(f"{server.url}/openai/deployments/small?api-version=1", "small", "k").embed(["hello"])
    assert server.headers["api-key"] == "k"


def test_queries_and_stored_texts_get_their_own_prefixes(server):
    e5 = EndpointEmbedder(server.url, "e5", "", Options(query_prefix="query: ", passage_prefix="passage: "))
    e5.embed([" Rent is due."])
    e5.embed_query("When?")
    assert [body["input"] for *_, body in server.requests] == [["passage: Rent is due."], ["query: When?"]]
    assert "dimensions" not in server.requests[0][2]


def test_each_option_is_part_of_the_identity_and_none_leaves_it_as_released():
    options = [Options(), Options(dimensions=8), Options(query_prefix="a"), Options(passage_prefix="a")]
    models = [EndpointEmbedder("http://127.0.0.1/v1", "small", "", one).model for one in options]
    assert len(set(models)) == 4
    assert models[0] == "small#" + hashlib.sha256(b"small127.0.0.1/v1").hexdigest()[:16]


@pytest.mark.parametrize(("most", "refusal", "size"), [(10, 400, 8), (16, 413, 16), (1, 422, 1)])
def test_batches_shrink_to_what_the_server_takes_and_stay_so(embedder, server, most, refusal, size):
    server.most, server.refusal = most, refusal
    texts = ["x" * length for length in range(1, 33)]
    rows = embedder.embed(texts)
    assert rows[:, 0] / rows[:, 1] == pytest.approx(range(1, 33))
    server.requests.clear()
    embedder.embed(texts)
    assert {len(body["input"]) for *_, body in server.requests} == {size}


def test_one_refused_text_is_logged_and_shrinks_no_later_batch(embedder, server, caplog):
    with pytest.raises(EmbedderDown):
        embedder.embed(["hello"] * 20 + ["unwelcome"])
    embedder.embed(["hello"] * 32)
    assert len(server.requests[-1][2]["input"]) == 32
    assert "answered 400" in caplog.text


@pytest.mark.parametrize("as_date", [False, True])
def test_a_worker_waits_as_long_as_it_is_asked_to(embedder, server, slept, caplog, as_date):
    server.script = [(429, {"Retry-After": formatdate(time.time() + 40, usegmt=True) if as_date else "40"})]
    assert in_a_worker(lambda: embedder.embed(["hello"])).shape == (1, 2)
    assert slept == [pytest.approx(40, abs=8)]
    assert "answered 429" in caplog.text


def test_a_worker_gives_up_on_an_endpoint_that_always_says_wait(embedder, server, slept):
    server.script = [(503, {"Retry-After": "1"})] * 50
    with pytest.raises(EmbedderDown):
        in_a_worker(lambda: embedder.embed(["hello"]))
    assert slept == [1, 1, 1]


def test_a_request_never_sleeps_but_stays_away_for_as_long_as_it_is_asked_to(embedder, server, slept):
    server.script = [(429, {"Retry-After": "40"})]
    for passing in (0, 39):
        slept.append(passing)
        with pytest.raises(EmbedderDown):
            embedder.embed_query("hello")
    slept.append(2)
    embedder.embed_query("hello")
    assert (slept, len(server.requests)) == ([0, 39, 2], 2)


def test_a_worker_waits_for_a_cold_model_even_with_one_text(embedder, server, monkeypatch):
    monkeypatch.setattr(endpoint, "SINGLE_SECONDS", 0.01)
    server.awake.clear()
    threading.Timer(0.2, server.awake.set).start()
    assert in_a_worker(lambda: embedder.embed(["hello"])).shape == (1, 2)
