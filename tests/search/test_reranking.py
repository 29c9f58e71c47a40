import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils import dateformat, timezone

from search import reranking
from search.embeddings import get_embedder, library, prepare_embedder
from search.query import Question

TEXTS = ["The cat sleeps all day.", "The cat is called Miso.", "Cats eat fish."]
FIRST = np.array([0.5, 0.4, 0.49])

needs_the_extra = pytest.mark.skipif(not library.is_installed(), reason=library.ADVICE)


class Handler(BaseHTTPRequestHandler):
    """Takes whatever mentions fish for the answer."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append((self.headers["Authorization"], asked["model"]))
        self.server.documents += asked["documents"]
        self.server.may_answer.wait(10)
        results = [
            {"index": n, "relevance_score": float("fish" in one)} for n, one in enumerate(asked["documents"])
        ]
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.shape(results[::-1])).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(settings):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.documents = []
        server.asked, server.status, server.may_answer = [], 200, threading.Event()
        server.may_answer.set()
        server.shape = lambda results: {"results": results}
        settings.SAYSO_RERANK_URL = f"http://127.0.0.1:{server.server_port}/v2/rerank"
        settings.SAYSO_RERANK_MODEL, settings.SAYSO_RERANK_KEY = "a-model", "a-key"
        settings.SAYSO_RERANK_MILLISECONDS = 20_000
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.may_answer.set()
        server.shutdown()


def order():
    return reranking.reorder(Question("What is the cat's name?"), TEXTS, FIRST).tolist()


def test_an_endpoint_reorders_passages_and_memories(endpoint, host, monkeypatch):
    monkeypatch.setattr(reranking, "SHARE", 1)
    host.declare(memories=True)
    ann = host.session("ann")
    for text in TEXTS:
        ann.upload(text)
        ann.remember(text)

    opened = ann.round(include=["session"], query="Tell me about the cat", budget=24, memory_budget=24)

    assert [one["text"] for one in (*opened["fragments"], *opened["memories"])] == [TEXTS[2]] * 2
    assert endpoint.asked == [("Bearer a-key", "a-model")] * 2
    assert f"{dateformat.format(timezone.now(), 'j F Y')}: {TEXTS[2]}" in endpoint.documents


def test_after_a_failure_or_the_deadline_the_first_ranking_stands(endpoint, settings, caplog):
    assert order() == [2, 0, 1]
    endpoint.status = 500
    assert order() == [0, 2, 1]

    endpoint.status, settings.SAYSO_RERANK_MILLISECONDS = 200, 50
    endpoint.may_answer.clear()
    assert (order(), "cat" in caplog.text) == ([0, 2, 1], False)


def test_an_answer_in_voyages_shape_is_understood(endpoint):
    endpoint.shape = lambda results: {"object": "list", "data": results}
    reranking.prepare()
    assert order() == [2, 0, 1]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 401}, "answered 401. Check SAYSO_RERANK_KEY"),
        ({"status": 404}, "answered 404.*must be a whole route"),
        ({"shape": lambda results: [{"index": 0, "score": 1}]}, "no score for each text"),
        ({"shape": lambda results: {"results": results[:1]}}, "no score for each text"),
    ],
)
def test_an_endpoint_that_cannot_work_stops_the_start_with_the_cause(endpoint, fault, cause):
    vars(endpoint).update(fault)
    with pytest.raises(ImproperlyConfigured, match=cause):
        reranking.prepare()


def test_an_endpoint_that_is_only_down_does_not_stop_the_start(endpoint, caplog):
    endpoint.status = 503
    reranking.prepare()
    assert "The reranker is down (status 503)" in caplog.text


@pytest.mark.heavy
@needs_the_extra
def test_a_local_model_reorders(settings):
    settings.SAYSO_RERANK_MODEL, settings.SAYSO_RERANK_MILLISECONDS = (
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        60_000,
    )
    reranking.prepare()
    first = np.array([0.5, 0.49, 0.4])
    assert reranking.reorder(Question("What is the cat's name?"), TEXTS, first)[0] == 1


@pytest.mark.heavy
@needs_the_extra
def test_a_model_without_onnx_weights_is_one_setting(settings):
    settings.SAYSO_EMBEDDING_MODEL = "paraphrase-multilingual-MiniLM-L12-v2"
    prepare_embedder()
    german = get_embedder().embed(["Der Zug fährt um acht.", "Die Miete ist monatlich fällig.", "Es regnet."])
    assert (german @ get_embedder().embed_query("When do I pay the rent?")).argmax() == 1
