"""The peers' stores, in a schema of the same PostgreSQL, filled from Sayso's own rows."""

import json
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from langgraph.store.postgres import PostgresStore
from psycopg.conninfo import make_conninfo
from psycopg.rows import dict_row
from psycopg_pool import ConnectionPool

from benchmarks.measuring import Poster
from config.installation import Installation

if TYPE_CHECKING:
    from benchmarks.site import Site

DIMENSIONS, THREADS = 384, 8

_PASSAGES = """FROM materials_passage AS passage JOIN materials_material AS material USING (extraction_id)
               JOIN core_person AS person ON person.id = material.owner_id"""
_OWNED = "AS row JOIN core_person AS person ON person.id = row.owner_id"
_FILL_LANGGRAPH = f"""
    INSERT INTO peer.store (prefix, key, value)
    SELECT 'roles', 'dev', '{{"skills": null, "tools": null, "prompt": "dev"}}'::jsonb
    UNION ALL SELECT 'keys', encode(sha256('Bearer peer'), 'hex'), '{{"tenant": "bench"}}'
    UNION ALL SELECT 'sessions', row.id::text,
        jsonb_build_object('tenant', 'bench', 'user', person.external_id, 'role', role)
        FROM core_session {_OWNED}
    UNION ALL SELECT 'preferences.' || person.external_id, key, jsonb_build_object('value', value)
        FROM preferences_preference {_OWNED}
    UNION ALL SELECT 'intentions.' || person.external_id, intention_id::text,
        jsonb_build_object('content', content, 'status', status, 'salience', salience)
        FROM intentions_intention {_OWNED}
    UNION ALL SELECT 'passages.' || person.external_id, position::text,
        jsonb_build_object('text', text) {_PASSAGES}
    UNION ALL SELECT 'memories.' || person.external_id, row.id::text,
        jsonb_build_object('text', text, 'as_of', as_of) FROM memories_memory {_OWNED}
    UNION ALL SELECT 'messages.' || person.external_id, row.id::text,
        jsonb_build_object('text', text, 'at', said_at) FROM history_excerpt {_OWNED}
    ORDER BY 1;
    INSERT INTO peer.store_vectors (prefix, key, field_name, embedding)
    SELECT 'passages.' || person.external_id, position::text, 'text', embedding {_PASSAGES}
    UNION ALL SELECT 'memories.' || person.external_id, row.id::text, 'text', embedding
        FROM memories_memory {_OWNED}
    UNION ALL SELECT 'messages.' || person.external_id, row.id::text, 'text', embedding
        FROM history_excerpt {_OWNED}
    ORDER BY 1;
    ANALYZE peer.store, peer.store_vectors;
"""
_FILL_MEM0 = f"""
    INSERT INTO peer.memories
    SELECT passage.id, embedding,
           jsonb_build_object('user_id', person.external_id, 'data', text, 'position', position)
    {_PASSAGES};
    ANALYZE peer.memories;
"""


def database_of(site: "Site") -> str:
    url = Installation(site.stack.data_dir).superuser_database_url
    return make_conninfo(url, options="-c search_path=peer,public")


def langgraph_store(database: str, embed: Callable[[Sequence[str]], Any]) -> Any:
    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    pool: Any = ConnectionPool(database, min_size=1, max_size=THREADS + 4, kwargs=options, open=True)
    # Flat, because within one user's rows an exact search is both quicker and right.
    index: Any = {
        "dims": DIMENSIONS,
        "embed": embed,
        "fields": ["text"],
        "ann_index_config": {"kind": "flat"},
    }
    return PostgresStore(pool, index=index)


def fill_langgraph(site: "Site") -> None:
    site.stack.sql("CREATE SCHEMA peer")
    langgraph_store(database_of(site), list).setup()
    site.stack.sql(_FILL_LANGGRAPH)


def filled_mem0(site: "Site") -> Any:
    """mem0's pgvector store with its default index, which is HNSW."""
    os.environ["MEM0_TELEMETRY"] = "False"
    from mem0.configs.vector_stores.pgvector import PGVectorConfig
    from mem0.vector_stores.pgvector import PGVector

    pool = ConnectionPool(database_of(site), min_size=1, open=True)
    config = PGVectorConfig(collection_name="memories", embedding_model_dims=DIMENSIONS, connection_pool=pool)
    store = PGVector(**dict(config))
    store.create_col()
    ((index,),) = site.stack.sql("SELECT indexdef FROM pg_indexes WHERE indexname = 'memories_hnsw_idx'")
    site.stack.sql(
        f"DROP INDEX peer.memories_hnsw_idx; {_FILL_MEM0} SET maintenance_work_mem = '1GB'; {index}"
    )
    return store


@contextmanager
def serving_peer(site: "Site", port: int) -> Iterator[Poster]:
    """The peer's view under Waitress, with as many processes and working threads as Sayso has."""
    models = str(Installation(site.stack.data_dir).models_dir)
    environment = os.environ | {"PEER_DATABASE_URL": database_of(site), "PEER_MODELS_DIR": models}
    with site.remembering():
        opened = site.open_round(site.session("newcomer")["id"], tools=True)
    environment["PEER_TOOLS"] = json.dumps(json.loads(opened)["tools"])
    with socket.create_server(("127.0.0.1", port)) as listener, ExitStack() as servers:
        command = [sys.executable, "-m", "benchmarks.speed.peer", str(listener.fileno())]
        for _ in range(min(os.cpu_count() or 1, 4)):
            server = subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()])
            servers.enter_context(server)
            servers.callback(server.terminate)
        listener.close()
        peer = Poster(port, "peer")
        peer("/embedding", {"query": "Ready?"})
        yield peer
