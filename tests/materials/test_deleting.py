import logging
import zipfile
from base64 import b64decode
from datetime import timedelta
from json import loads
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from core.models import Tenant
from core.services import valkey
from gateway.actions import sweeping
from gateway.monitoring.logs import JsonFormatter
from materials.actions import publishing, sharing
from materials.reading import fragments, ranking, sources
from tests.cast import QUEUES, at_once, stored_files, work

MARKER = "xylophonist"
DERIVED = ("material", "extraction", "passage", "candidate", "materialusergrant")


def by_api(host, material, clock):
    receipt = host.delete(f"/materials/{material['id']}")
    assert (receipt["cleanup"], len(receipt["withheld"])) == ("done", 2)
    assert receipt["counts"] == {
        **dict.fromkeys(["materials", "originals", "grants", "candidates", "publications", "exports"], 1),
        **dict.fromkeys(["extractions", "passages", "vectors"], 2),
    }


def by_erasure(host, material, clock):
    host.post("/erasures", {"user": "ann"})


def by_expiry(host, material, clock):
    Tenant.objects.update(material_retention_days=1)
    clock.shift(timedelta(days=1, seconds=1))
    sweeping.sweep()


def broker_messages():
    messages = [message for queue in QUEUES for message in valkey.client().lrange(queue, 0, -1)]
    return [(message + b64decode(loads(message)["body"])).decode() for message in messages]


def files_with_marker():
    def content(path):
        if not zipfile.is_zipfile(path):
            return path.read_bytes()
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))

    return [path for path in stored_files() if MARKER.encode() in content(path)]


@pytest.mark.parametrize("delete", [by_api, by_erasure, by_expiry])
def test_after_every_operation_and_a_deletion_the_marker_is_nowhere(
    host, ann, bob, as_person, operator, clock, caplog, sql, database_text, delete
):
    caplog.set_level(logging.INFO)
    caplog.set_level(logging.INFO, "sayso.requests")
    messages = []

    def run_workers():
        for queue in QUEUES:
            messages.extend(broker_messages())
            work(queue)

    source = {"name": f"{MARKER}.txt", "source_uri": f"https://example.com/{MARKER}"}
    material = ann.upload(f"The {MARKER} plays at noon.", parse=False, key="k", **source)
    run_workers()
    host.post(f"/materials/{material['id']}/reparse")
    run_workers()
    ann.round(material, query=MARKER, budget=10, render=True, key="k")
    ann.call("material.read", id=material["id"], key="k")
    ann.call("material.search", query=MARKER, key="k")
    ann.call("material.cite", citations=[{"material": material["id"], "quote": MARKER}], key="k")
    # What an agent writes after reading stays until its owner deletes it.
    echo = MARKER if delete is by_erasure else "musician"
    ann.call("intention.log", content=f"Ask about the {echo}", key="k")
    ann.propose("language", "de", reason=f"The {echo} is German.")
    ann.decide(
        ann.call("material.propose", id=material["id"], target="shared", reason=f"The {echo} matters.")
    )
    owner, grantee = as_person("ann"), host.person("bob")
    with host.inside():
        sharing.share(owner, material["id"], grantee)
        publishing.review(operator, material["id"], 2, publish=True)
    assert MARKER in bob.round(include=["knowledge"], key="k")["fragments"][0]["text"]
    host.post("/exports", {"user": "ann"})
    run_workers()
    assert (MARKER in database_text(), len(files_with_marker())) == (True, 2)

    delete(host, material, clock)
    run_workers()

    assert MARKER not in database_text()
    assert [table for table in DERIVED if sql(f"SELECT 1 FROM materials_{table}")] == []
    assert stored_files() == []
    assert caplog.records
    assert messages
    assert MARKER not in "".join([*map(JsonFormatter().format, caplog.records), *messages])


@pytest.fixture
def overtaken(host, ann, monkeypatch):
    """Deletes one of two materials just before a step of reading them, once."""
    doomed, spared = ann.upload("The lease ends in March."), ann.upload("The lease is long.")

    def before(module, name):
        def step(*arguments):
            monkeypatch.undo()
            at_once(lambda: host.delete(f"/materials/{doomed['id']}"))
            return getattr(module, name)(*arguments)

        monkeypatch.setattr(module, name, step)

    return SimpleNamespace(doomed=doomed, spared=spared, before=before)


def test_a_round_that_a_deletion_overtakes_is_as_if_it_came_after_it(ann, overtaken):
    overtaken.before(fragments, "read_pieces")
    opened = ann.round(include=["session"])
    assert ([one["text"] for one in opened["fragments"]], opened["complete"]) == (
        ["The lease is long."],
        True,
    )
    assert [one["id"] for one in ann.host.get(f"/rounds/{opened['id']}")["materials"]] == [
        overtaken.spared["id"]
    ]


@pytest.fixture
def deleted_before_binding(host, ann, monkeypatch):
    doomed = ann.upload("The lease ends in March.", lifetime="round")

    def bind(*arguments):
        monkeypatch.undo()
        at_once(lambda: host.delete(f"/materials/{doomed['id']}"))
        return sources.bind_round_materials(*arguments)

    monkeypatch.setattr(sources, "bind_round_materials", bind)
    return doomed


def test_so_is_one_that_would_have_bound_the_material(ann, deleted_before_binding):
    ann.upload("The lease is long.")
    assert [one["text"] for one in ann.round(include=["session"])["fragments"]] == ["The lease is long."]


def test_so_one_that_names_what_it_would_have_bound_is_404(ann, deleted_before_binding):
    refused = ann.round(deleted_before_binding, expect=404)
    assert refused["materials"] == [deleted_before_binding["id"]]


@pytest.mark.parametrize("step", [(fragments, "read_pieces"), (ranking, "read_cosines")])
def test_so_a_round_that_names_the_material_is_404(ann, overtaken, step):
    overtaken.before(*step)
    ann.round(overtaken.doomed, query="lease", budget=10, expect=404)


def test_and_so_is_a_tool_that_reads_it(ann, overtaken):
    ann.round(overtaken.doomed, budget=0)
    overtaken.before(fragments, "read_pieces")
    ann.call("material.read", id=overtaken.doomed["id"], expect=404)


def test_one_persons_deletion_leaves_anothers_copy_of_the_same_bytes(host, ann, bob):
    hers, his = ann.upload("Same bytes."), bob.upload("Same bytes.")
    host.delete(f"/materials/{hers['id']}")

    assert bob.round(his)["fragments"][0]["text"] == "Same bytes."
    assert b"".join(host.send("get", f"/materials/{his['id']}/original").streaming_content) == b"Same bytes."


def test_a_deletion_that_loses_the_database_after_its_commit_still_gives_its_receipt(
    host, ann, sql, monkeypatch
):
    material = ann.upload("Some text.")
    with monkeypatch.context() as patched:
        ending = f"SELECT pg_terminate_backend({connection.connection.info.backend_pid}, 5000)"
        patched.setattr(default_storage, "delete", lambda key: sql(ending))
        assert host.delete(f"/materials/{material['id']}")["cleanup"] == "pending"

    host.get(f"/materials/{material['id']}", expect=404)
    sweeping.sweep()
    assert stored_files() == []


def test_while_storage_is_down_a_deleted_material_is_unreadable_and_its_clean_up_is_retried(
    host, ann, storage_down
):
    material = ann.upload("Some text.")
    ann.round(material)
    with storage_down():
        assert host.delete(f"/materials/{material['id']}")["cleanup"] == "pending"
        sweeping.sweep()

    host.get(f"/materials/{material['id']}/original", expect=404)
    ann.call("material.read", id=material["id"], expect=404)
    assert len(stored_files()) == 1
    sweeping.sweep()
    assert stored_files() == []
