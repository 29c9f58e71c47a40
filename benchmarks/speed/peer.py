"""The round that an engineer would write without Sayso: one DRF view on LangGraph's `PostgresStore`.

It follows the store's docs: a connection pool, prepared statements, and reads sent together in batches.
"""

import hashlib
import os
import uuid

from django.conf import settings

if not settings.configured:
    settings.configure(
        ROOT_URLCONF=__name__,
        ALLOWED_HOSTS=["127.0.0.1"],
        REST_FRAMEWORK={
            "DEFAULT_AUTHENTICATION_CLASSES": [],
            "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
            "UNAUTHENTICATED_USER": None,
        },
        SAYSO_MODELS_DIR=os.environ["PEER_MODELS_DIR"],
        SAYSO_EMBEDDING_MODEL="Xenova/all-MiniLM-L6-v2",
        SAYSO_EMBEDDING_URL="",
        SAYSO_EMBEDDING_KEY="",
    )

from django.core.wsgi import get_wsgi_application
from django.urls import path
from langgraph.store.base import GetOp, SearchOp
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from benchmarks.speed.stores import langgraph_store
from core.embeddings import get_embedder

store = langgraph_store(os.environ["PEER_DATABASE_URL"], lambda texts: get_embedder().embed(texts).tolist())


@api_view(["POST"])
def nothing(request: Request) -> Response:
    return Response(request.data)


@api_view(["POST"])
def open_round(request: Request, session_id: str) -> Response:
    digest = hashlib.sha256(request.headers["Authorization"].encode()).hexdigest()
    key, session = store.batch([GetOp(("keys",), digest, False), GetOp(("sessions",), session_id, False)])
    if key is None or session is None or key.value["tenant"] != session.value["tenant"]:
        return Response(status=404)
    user, query = session.value["user"], dict(request.data).get("query")
    role, preferences, intentions, *passages = store.batch(
        [
            GetOp(("roles",), session.value["role"], False),
            SearchOp(("preferences", user), limit=256, refresh_ttl=False),
            SearchOp(("intentions", user), {"status": "open"}, limit=100, refresh_ttl=False),
            *([SearchOp(("passages", user), query=query, limit=5, refresh_ttl=False)] if query else []),
        ]
    )
    found = [item for items in passages for item in items]
    round_id = str(uuid.uuid4())
    store.put(("rounds", user), round_id, {"delivered": [item.key for item in found]}, index=False)
    answer = {
        "id": round_id,
        "role": role.value,
        "preferences": {item.key: item.value for item in preferences},
        "intention": max((item.value for item in intentions), key=lambda want: want["salience"]),
        "fragments": [item.value for item in found],
    }
    return Response(answer, 201)


urlpatterns = [path("nothing", nothing), path("api/v1/sessions/<str:session_id>/rounds", open_round)]
application = get_wsgi_application()
