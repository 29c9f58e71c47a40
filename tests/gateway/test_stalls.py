"""Nothing that one request does may keep a thread, or the disk, from the others."""

import errno
import json
import shutil

import pytest
from django.db import connection
from django.test import Client

from core.services import stopping
from core.services.storage import DurableFolder
from gateway.monitoring import workers
from tests.cast import stored_files, work

MIB = 2**20


@pytest.fixture
def pauses(monkeypatch):
    """Each pause of a waiting round. The first one ends the wait."""
    taken = []
    monkeypatch.setattr(stopping.asked, "wait", lambda seconds: taken.append(seconds) or True)
    return taken


@pytest.fixture
def free_space(monkeypatch, settings):
    """Sets how many bytes the disk has above its reserve."""

    def leave(size):
        usage = shutil.disk_usage("/")._replace(total=2**40, free=settings.SAYSO_DISK_RESERVE_BYTES + size)
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)

    return leave


def test_a_round_waits_for_vectors_only_if_it_searches(ann, pauses):
    material = ann.upload("Parsed, and not yet embedded.", parse=False)
    work("parse")

    assert (ann.round(material, wait=30)["complete"], pauses) == (True, [])
    assert [check["code"] for check in ann.round(material, wait=30, query="x")["checks"]] == ["index_pending"]
    assert len(pauses) == 1


@pytest.mark.parametrize("revision", ["2025-06-18", "2025-11-25", "2026-07-28"])
@pytest.mark.parametrize("method", ["subscriptions/listen", "resources/subscribe", "tasks/result"])
def test_an_mcp_method_that_would_wait_gets_a_protocol_error(ann, revision, method):
    meta = {
        "protocolVersion": revision,
        "clientCapabilities": {},
        "clientInfo": {"name": "a", "version": "1"},
    }
    params = {"notifications": {"toolsListChanged": True}, "uri": "file:///a", "taskId": "1"}
    if revision >= "2026":
        params["_meta"] = {f"io.modelcontextprotocol/{name}": value for name, value in meta.items()}
    headers = {
        "Authorization": f"Bearer {ann.credential}",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": revision,
        "Mcp-Method": method,
    }
    message = json.dumps({"jsonrpc": "2.0", "id": 7, "method": method, "params": params})
    answer = Client().post("/mcp", message, content_type="application/json", headers=headers).json()

    assert (answer["id"], answer["error"]["code"]) == (7, -32601)


def test_uploads_stop_short_of_the_reserve(ann, free_space):
    free_space(3 * MIB)
    assert ann.upload("words " * MIB, expect=503)["code"] == "disk_full"
    assert stored_files() == []
    assert ann.upload("A small one.")["status"] == "complete"


def test_inside_the_reserve_readyz_says_so_and_rounds_and_deletions_go_on(host, ann, free_space):
    material = ann.upload("Some text.")
    free_space(-1)

    ready = Client().get("/readyz?all=1")
    assert (ready.status_code, ready.json()["code"]) == (503, "disk_full")
    assert ann.round(material)["complete"]
    assert host.delete(f"/materials/{material['id']}")["cleanup"] == "done"


def test_a_disk_that_fills_during_the_write_keeps_nothing_of_the_file(ann, monkeypatch):
    save = DurableFolder._save

    def run_out(storage, name, content):
        save(storage, name, content)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(DurableFolder, "_save", run_out)
    assert ann.upload("Some text.", expect=503)["code"] == "disk_full"
    assert stored_files() == []


def test_an_upload_that_waits_for_storage_leaves_its_database_connection_to_others(ann, monkeypatch):
    save, held = DurableFolder._save, []
    monkeypatch.setattr(DurableFolder, "_save", lambda *a: held.append(connection.connection) or save(*a))

    ann.upload("Words.", parse=False)

    assert held == [None]


def test_a_worker_is_deaf_only_once_it_idles_while_messages_wait(ann, monkeypatch):
    monkeypatch.setattr(workers.state, "all_total_count", taken := [0])
    seconds = []

    def pause():
        seconds.append(1)
        if len(seconds) == 30:  # until now there was nothing to take
            ann.upload("Some text.", parse=False)
        if 30 <= len(seconds) <= 60:
            taken[0] += 1

    workers.wait_until_deaf(["parse"], pause)
    assert len(seconds) == 60 + workers.DEAF_SECONDS
