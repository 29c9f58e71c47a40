"""A fresh `sayso serve` with one tenant and one agent, for a benchmark to fill."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django

from benchmarks.measuring import Poster
from tests.journeys.stack import Stack, eventually

AGENT = "bench/helper"
KEYS = [f"key{number}" for number in range(20)]


class Site:
    def __init__(self, stack: Stack, tenant: str = "bench") -> None:
        self.stack = stack
        self.key = stack.bootstrap(tenant)["key"]
        self.api, self.poster = stack.api(self.key), Poster(stack.port, self.key)
        self.ask("PUT", f"/agents/{AGENT}", json={"preferences": {key: {"type": "string"} for key in KEYS}})

    def ask(self, method: str, path: str, **options: Any) -> Any:
        response = self.api.request(method, path, **options).raise_for_status()
        return response.json() if response.content else None

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """With memories and history."""
        self.ask("PUT", f"/agents/{AGENT}", json={"memories": True, "history": "on"})
        yield
        self.ask("PUT", f"/agents/{AGENT}", json={"memories": False, "history": "off"})

    def session(self, user: str) -> Any:
        return self.ask("POST", "/sessions", json={"user": user, "agent": AGENT})

    def upload(self, session_id: str, content: Any, name: str = "notes.txt") -> str:
        return str(
            self.ask("POST", f"/sessions/{session_id}/materials", files={"file": (name, content)})["id"]
        )

    def open_round(self, session_id: object, **request: object) -> Any:
        return self.poster(f"/api/v1/sessions/{session_id}/rounds", request)

    def wait_for_indexing(self) -> None:
        unfinished = """SELECT 1 FROM materials_material WHERE status = 'pending'
            UNION SELECT 1 FROM materials_extraction WHERE embedded_with = '' AND characters > 0"""
        eventually(lambda: not self.stack.sql(unfinished), "parsing and indexing", seconds=900)

    def wait_for_messages(self) -> None:
        waiting = "SELECT 1 FROM history_excerpt WHERE embedding_model = '' LIMIT 1"
        with self.stack.connect() as connection:
            eventually(lambda: not connection.execute(waiting).fetchone(), "embedding", seconds=900)

    def join(self) -> None:
        """Let this process use the project's own code on the site's data."""
        for name in ("DATABASE_URL", "DATABASE_OWNER_URL", "BROKER_URL"):
            os.environ.pop(name, None)
        os.environ.update(SAYSO_DATA_DIR=str(self.stack.data_dir), DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()


@contextmanager
def fresh_site(settings: dict[str, str] | None = None) -> Iterator[Site]:
    with (
        tempfile.TemporaryDirectory(prefix="sayso-bench-") as folder,
        Stack(Path(folder, "data"), settings) as stack,
    ):
        yield Site(stack)
