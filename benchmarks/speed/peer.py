"""The round that an engineer would write without Sayso: one DRF view on LangGraph's `PostgresStore`.

It follows the store's docs: a connection pool, prepared statements, and reads sent together in batches.
"""

import hashlib
import json
import logging
import os
import socket
import sys
import uuid
from collections.abc import Sequence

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
from langgraph.store.base import GetOp, SearchOp
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from benchmarks.speed.stores import THREADS, langgraph_store
from search.embeddings import get_embedder

# As many as fit in the budgets that Sayso is given.
PASSAGES, MEMORIES = 5, 25
TOOLS = json.loads(os.environ["PEER_TOOLS"])


def embed(texts: Sequence[str]) -> list[list[float]]:
    """The store asks once for each search of a batch, though all have the same query."""
    distinct = list(set(texts))
    vectors = dict(zip(distinct, get_embedder().embed(distinct).tolist(), strict=True))
    return [vectors[text] for text in texts]


store = langgraph_store(os.environ["PEER_DATABASE_URL"], embed)


@api_view(["POST"])
def nothing(request: Request) -> Response:
    return Response(request.data)


@api_view(["POST"])
def open_round(request: Request, session_id: str) -> Response:
    digest = hashlib.sha256(request.headers["Authorization"].encode()).hexdigest()
    key, session = store.batch([GetOp(("keys",), digest, False), GetOp(("sessions",), session_id, False)])
    if key is None or session is None or key.value["tenant"] != session.value["tenant"]:
        return Response(status=404)
    user, asked = session.value["user"], dict(request.data)
    limits = {"passages": PASSAGES} if "query" in asked else {}
    limits |= {"memories": MEMORIES} if "memory_budget" in asked else {}
    role, preferences, intentions, *searched = store.batch(
        [
            GetOp(("roles",), session.value["role"], False),
            SearchOp(("preferences", user), limit=256, refresh_ttl=False),
            SearchOp(("intentions", user), {"status": "open"}, limit=100, refresh_ttl=False),
            *(
                SearchOp((name, user), query=asked["query"], limit=limit, refresh_ttl=False)
                for name, limit in limits.items()
            ),
        ]
    )
    found = {name: [item.value for item in items] for name, items in zip(limits, searched, strict=True)}
    round_id, delivered = str(uuid.uuid4()), [item.key for items in searched for item in items]
    store.put(("rounds", user), round_id, {"delivered": delivered}, index=False)
    data = {
        "preferences": {item.key: item.value for item in preferences},
        "intention": max((item.value for item in intentions), key=lambda want: want["salience"]),
        "fragments": found.get("passages", []),
        "memories": found.get("memories", []),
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


urlpatterns = [path("nothing", nothing), path("api/v1/sessions/<str:session_id>/rounds", open_round)]

if __name__ == "__main__":
    logging.getLogger("waitress.queue").disabled = True
    waitress.serve(get_wsgi_application(), sockets=[socket.socket(fileno=int(sys.argv[1]))], threads=THREADS)
