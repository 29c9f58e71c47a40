"""The round that an engineer would write without Sayso: one DRF view on LangGraph's `PostgresStore`.

It follows the store's docs: a connection pool, prepared statements, and reads sent together in batches.
"""

import hashlib
import json
import logging
import os
import socket
import sys
import threading
import time
import uuid
from collections.abc import Sequence
from datetime import UTC, datetime

from django.conf import settings

from search.embeddings import default_model

if not settings.configured:
    settings.configure(
        ROOT_URLCONF=__name__,
        ALLOWED_HOSTS=["127.0.0.1"],
        # It sends Content-Length, which saves the peer more time than it costs.
        MIDDLEWARE=["django.middleware.common.CommonMiddleware"],
        REST_FRAMEWORK={
            "DEFAULT_AUTHENTICATION_CLASSES": [],
            "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
            "UNAUTHENTICATED_USER": None,
        },
        SAYSO_MODELS_DIR=os.environ["PEER_MODELS_DIR"],
        SAYSO_EMBEDDING_MODEL=default_model.NAME,
        SAYSO_EMBEDDING_URL="",
        SAYSO_EMBEDDING_KEY="",
        SAYSO_EMBEDDING_DIMENSIONS=0,
        SAYSO_EMBEDDING_QUERY_PREFIX="",
        SAYSO_EMBEDDING_PASSAGE_PREFIX="",
        SAYSO_EMBEDDING_POOLING="",
    )

import waitress
from django.core.wsgi import get_wsgi_application
from django.urls import path
from langgraph.store.base import GetOp, PutOp, SearchOp
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from benchmarks.speed.stores import THREADS, langgraph_store
from search.embeddings import get_embedder

# As many as fit in the budgets that Sayso is given.
PASSAGES, MEMORIES, MESSAGES = 5, 25, 50
TOOLS = json.loads(os.environ["PEER_TOOLS"])


of_request = threading.local()


def embed(texts: Sequence[str]) -> list[list[float]]:
    """The store asks for each search, and again for the message that it keeps, though all have one text."""
    for text in set(texts) - of_request.vectors.keys():
        of_request.vectors[text] = get_embedder().embed_query(text).tolist()
    return [of_request.vectors[text] for text in texts]


store = langgraph_store(os.environ["PEER_DATABASE_URL"], embed)


@api_view(["POST"])
def embedding(request: Request) -> Response:
    """Only to time what both servers pay for a query."""
    started = time.perf_counter()
    get_embedder().embed_query(dict(request.data)["query"])
    return Response((time.perf_counter() - started) * 1000)


@api_view(["POST"])
def open_round(request: Request, session_id: str) -> Response:
    digest = hashlib.sha256(request.headers["Authorization"].encode()).hexdigest()
    key, session = store.batch([GetOp(("keys",), digest, False), GetOp(("sessions",), session_id, False)])
    if key is None or session is None or key.value["tenant"] != session.value["tenant"]:
        return Response(status=404)
    user, asked = session.value["user"], dict(request.data)
    query, of_request.vectors = asked.get("query") or asked.get("message"), {}
    limits = {"passages": PASSAGES} if query else {}
    limits |= {"memories": MEMORIES, "messages": MESSAGES} if "message" in asked else {}
    role, preferences, intentions, *searched = store.batch(
        [
            GetOp(("roles",), session.value["role"], False),
            SearchOp(("preferences", user), limit=256, refresh_ttl=False),
            SearchOp(("intentions", user), {"status": "open"}, limit=100, refresh_ttl=False),
            *(
                SearchOp((name, user), query=query, limit=limit, refresh_ttl=False)
                for name, limit in limits.items()
            ),
        ]
    )
    found = {name: [item.value for item in items] for name, items in zip(limits, searched, strict=True)}
    round_id, delivered = str(uuid.uuid4()), [item.key for items in searched for item in items]
    writes = [PutOp(("rounds", user), round_id, {"delivered": delivered}, index=False)]
    if "message" in asked:
        said = {"text": asked["message"], "at": datetime.now(UTC).isoformat()}
        writes.append(PutOp(("messages", user), round_id, said))
    store.batch(writes)
    data = {
        "preferences": {item.key: item.value for item in preferences},
        "intention": max((item.value for item in intentions), key=lambda want: want["salience"]),
        "fragments": found.get("passages", []),
        "memories": found.get("memories", []),
        "history": found.get("messages", []),
    }
    answer = {"id": round_id, "role": role.value, **data}
    if asked.get("render"):
        answer["messages"] = [
            {"role": "system", "content": role.value["prompt"]},
            {"role": "user", "content": json.dumps(data)},
        ]
    if asked.get("tools"):
        answer["tools"] = TOOLS
    return Response(answer, 201)


urlpatterns = [path("embedding", embedding), path("api/v1/sessions/<str:session_id>/rounds", open_round)]

if __name__ == "__main__":
    application = get_wsgi_application()
    logging.getLogger("waitress.queue").disabled = True
    waitress.serve(application, sockets=[socket.socket(fileno=int(sys.argv[1]))], threads=THREADS)
