"""One collection of a server that may be busy or restarting. Every request here is safe to repeat."""

import time
from datetime import UTC, datetime
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx

from config.installation import InstallationError
from gateway.mcp.conversation import Refused
from sayso.bridge.api import answer_of

# Seconds between attempts. Together they outlast a minute's rate limit.
PAUSES = (0.5, 1, 2, 4, 8, 15, 15, 30)


class RemoteCollection:
    def __init__(self, url: str, key: str, name: str) -> None:
        self._url, self._path = url, f"/api/v1/collections/{quote(name, safe='')}"
        self._http = httpx.Client(
            headers={"Authorization": f"Bearer {key}"}, timeout=httpx.Timeout(120, connect=5)
        )
        self._has_answered = False

    def describe(self) -> Any:
        """None if there is no such collection."""
        try:
            return self._send("GET")
        except Refused as refusal:
            if refusal.status != HTTPStatus.NOT_FOUND:
                raise
            return None

    def create(self) -> None:
        self._send("PUT", json={})

    def documents(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        query = httpx.QueryParams(limit=500)
        while query:
            page = self._send("GET", "/documents", params=query)
            found |= {document["external_id"]: document for document in page["results"]}
            query = httpx.URL(
                page["next"] or ""
            ).params  # `next` has the public address, which may not be ours
        return found

    def put(self, external_id: str, path: Path, moved_from: str | None) -> None:
        query = {"source_time": datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat()}
        if moved_from:
            query |= {"moved_from": moved_from, "name": external_id.rpartition("/")[2]}
        self._send("PUT", _document(external_id), path, params=query)

    def delete(self, external_id: str) -> None:
        try:
            self._send("DELETE", _document(external_id))
        except Refused as refusal:
            if refusal.status != HTTPStatus.NOT_FOUND:
                raise

    def _send(self, method: str, path: str = "", file: Path | None = None, **options: Any) -> Any:
        # A wrong address should be told at once.
        for pause in (*(PAUSES if self._has_answered else PAUSES[:2]), None):
            try:
                return self._attempt(method, f"{self._url}{self._path}{path}", file, options)
            except httpx.TransportError as error:
                cause = f"{self._url} does not answer ({type(error).__name__})."
            except Refused as refusal:
                if refusal.code != "rate_limited" and refusal.status < HTTPStatus.BAD_GATEWAY:
                    raise
                cause = str(refusal)
            time.sleep(pause or 0)
        raise InstallationError(f"{cause} Run this again, and it goes on from here.")

    def _attempt(self, method: str, url: str, file: Path | None, options: dict[str, Any]) -> Any:
        if file is None:
            response = self._http.request(method, url, **options)
        else:
            with file.open("rb") as content:
                response = self._http.request(method, url, content=content, **options)
        self._has_answered = True
        is_ours = "json" in response.headers.get("Content-Type", "")
        if not is_ours and (response.is_server_error or response.status_code == 413):
            detail = f"A proxy answered {response.status_code} {response.reason_phrase}."
            raise Refused({"status": response.status_code, "code": "proxy", "detail": detail})
        return answer_of(response)


def _document(external_id: str) -> str:
    return f"/documents/{quote(external_id, safe='')}"
