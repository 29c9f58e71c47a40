"""File storage on a real S3 server."""

import io
import socket
import uuid
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from botocore.config import Config
from botocore.exceptions import ClientError
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile

from core.actions.replaying import Entry, Journal
from core.ids import new_id
from core.services.s3 import Bucket
from tests.journeys.stack import Stack
from tests.stack import infrastructure

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with infrastructure.s3(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def client(server):
    return server[0].meta.client


def storage_for(server, name):
    _, environment = server
    return Bucket(
        bucket_name=name,
        endpoint_url=environment["SAYSO_S3_ENDPOINT_URL"],
        region_name=environment["SAYSO_S3_REGION"],
        access_key=environment["AWS_ACCESS_KEY_ID"],
        secret_key=environment["AWS_SECRET_ACCESS_KEY"],
    )


@pytest.fixture
def storage(server, client):
    name = uuid.uuid4().hex
    client.create_bucket(Bucket=name)
    yield storage_for(server, name)
    client.delete_bucket(Bucket=name)  # which the server refuses while any version is left


def set_versioning(client, storage, status):
    client.put_bucket_versioning(Bucket=storage.bucket_name, VersioningConfiguration={"Status": status})


def versions(client, storage):
    listed = client.list_object_versions(Bucket=storage.bucket_name)
    return [version["Key"] for version in listed.get("Versions", []) + listed.get("DeleteMarkers", [])]


@pytest.mark.parametrize(
    "steps",
    [
        "save",
        "Enabled save save",
        "save Enabled",
        "Enabled save Suspended save",
        "Enabled save hide",
        "Enabled",
    ],
)
def test_deleting_a_file_leaves_no_version_of_it(client, storage, steps):
    storage.save("a/file-too", io.BytesIO(b"Another."))
    for step in steps.split():
        if step == "save":
            storage.save("a/file", io.BytesIO(b"Private."))
        elif step == "hide":
            client.delete_object(Bucket=storage.bucket_name, Key="a/file")
        else:
            set_versioning(client, storage, step)

    storage.delete("a/file")

    assert versions(client, storage) == ["a/file-too"]
    with pytest.raises(FileNotFoundError):
        storage.open("a/file")
    storage.delete("a/file-too")


def test_a_key_that_may_not_list_versions_deletes_only_where_there_are_none(client, storage):
    def deny(**_):
        refusal = {"Error": {"Code": "AccessDenied"}, "ResponseMetadata": {"HTTPStatusCode": 403}}
        raise ClientError(refusal, "ListObjectVersions")

    events = storage.connection.meta.client.meta.events
    events.register("before-call.s3.ListObjectVersions", deny)
    storage.delete(storage.save("file", io.BytesIO(b"Private.")))
    assert versions(client, storage) == []

    set_versioning(client, storage, "Enabled")
    with pytest.raises(PermissionError):
        storage.delete(storage.save("file", io.BytesIO(b"Private.")))
    events.unregister("before-call.s3.ListObjectVersions", deny)
    storage.delete("file")
    assert versions(client, storage) == []


def test_a_missing_bucket_is_not_taken_for_a_missing_file(server):
    mistyped = storage_for(server, "sayzo")
    with pytest.raises(ImproperlyConfigured, match="no bucket 'sayzo'"):
        mistyped.check()
    for attempt in (mistyped.delete, mistyped.open):
        with pytest.raises(OSError, match="sayzo") as raised:
            attempt("file")
        assert not isinstance(raised.value, FileNotFoundError)


def test_a_silent_server_is_waited_for_once_for_an_upload_and_its_cleaning_up():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        storage = Bucket(
            bucket_name="sayso",
            endpoint_url=f"http://127.0.0.1:{silent.getsockname()[1]}",
            access_key="a",
            secret_key="b",
            client_config=Config(read_timeout=0.2, retries={"max_attempts": 1}),
        )
        with pytest.raises(OSError, match="ReadTimeout"):
            storage.save("file", io.BytesIO(b"Private."))
        with pytest.raises(OSError, match="a moment ago"):
            storage.delete("file")

        silent.setblocking(False)
        attempts = 0
        with suppress(BlockingIOError):
            while True:
                silent.accept()[0].close()
                attempts += 1
    assert attempts == 1


def test_a_mistyped_bucket_stops_the_start_and_a_backup(server, tmp_path):
    stack = Stack(tmp_path / "data", server[1] | {"SAYSO_S3_BUCKET": "sayzo"}).migrated()
    for command in (["manage", "prepare"], ["backup", tmp_path / "backup"]):
        result = stack.run(*command, check=False)
        assert (result.returncode, "There is no bucket 'sayzo'" in result.stderr) == (1, True)
    assert not (tmp_path / "backup").exists()


def test_a_journal_is_read_from_a_bucket(storage):
    now, journal = datetime.now(UTC), Journal(storage)
    assert journal.entries_since(now) == {}
    entry = Entry(action="memory.forgotten", tenant=new_id(), at=now, ids=[new_id()])
    name = f"{now.date()}/{new_id()}.json"
    stored = storage.save(f"journal/{name}", ContentFile(entry.model_dump_json().encode()))

    assert (journal.entries_since(now), journal.entries_since(now + timedelta(hours=2))) == (
        {name: entry},
        {},
    )
    storage.delete(stored)
