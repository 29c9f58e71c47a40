"""A real web server, with clients that stall and servers that freeze."""

import http.client
import json
import select
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import psutil
import pytest

from benchmarks.faults.outages import frozen
from sayso.stack import web
from tests.cast import AGENT
from tests.journeys.stack import Stack, eventually

pytestmark = [pytest.mark.heavy, pytest.mark.alone]

MIB = 2**20
PROMISED_SECONDS = 10
FILE_HEAD = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    settings = {"SAYSO_WEB_WORKERS": "1", "SAYSO_STALL_SECONDS": "3"}
    with Stack(tmp_path_factory.mktemp("deadlines") / "data", settings).migrated() as running:
        yield running


@pytest.fixture(scope="module")
def api(stack):
    with stack.api(stack.bootstrap("acme")["key"]) as client:
        client.timeout = PROMISED_SECONDS
        client.put(f"/agents/{AGENT}", json={}).raise_for_status()
        yield client


@pytest.fixture
def session(api):
    return "/sessions/" + api.post("/sessions", json={"user": "ann", "agent": AGENT}).json()["id"]


@pytest.fixture
def begin(stack, api):
    """Sends the start of a request, and gives its open connection."""
    with ExitStack() as connections:

        def send(method, path, length=0, body=b"", content_type="multipart/form-data; boundary=b"):
            connection = socket.create_connection(("127.0.0.1", stack.port), timeout=30)
            head = (
                f"{method} /api/v1{path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
                f"Authorization: {api.headers['Authorization']}\r\nContent-Type: {content_type}\r\n\r\n"
            )
            connections.enter_context(connection).sendall(head.encode() + body)
            return connection

        yield send


def answer_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    problem = json.loads(response.read())
    return response.status, problem.get("limit", problem["code"])


def web_process(stack):
    return psutil.Process(stack.pid("web")).children()[0]


def spools(stack):
    """The nameless temporary files that the web server holds."""
    folder = f"/proc/{web_process(stack).pid}/fd"
    listing = subprocess.run(["ls", "-l", folder], capture_output=True, text=True, check=False).stdout
    return [line for line in listing.splitlines() if str(stack.data_dir) in line and "(deleted)" in line]


def test_stalled_senders_keep_out_no_round_and_no_upload_and_are_dropped(stack, api, session, begin):
    senders = [
        begin("POST", f"{session}/materials", 5 * MIB, FILE_HEAD + b"words " * 30_000) for _ in range(100)
    ]
    senders += [begin("POST", f"{session}/rounds", 100, b"{", "application/json") for _ in range(100)]

    assert api.post(f"{session}/rounds").status_code == 201
    assert api.post(f"{session}/materials", files={"file": ("a.txt", b"Words.")}).status_code == 202
    assert select.select(senders, [], [], 0)[0] == []  # neither had to outlast them
    assert {sender.recv(1) for sender in senders} == {b""}


def test_a_cancelled_upload_frees_its_space_and_stores_nothing(stack, api, session, begin):
    sender = begin("POST", f"{session}/materials", 5 * MIB, FILE_HEAD + b"words " * 200_000)
    eventually(lambda: spools(stack), "the upload to begin")
    sender.shutdown(socket.SHUT_RDWR)

    eventually(lambda: not spools(stack), "its space to be freed", seconds=PROMISED_SECONDS)
    assert stack.sql("SELECT id FROM core_storedfile WHERE state <> 'held'") == []


def test_downloads_that_nobody_reads_take_no_thread_and_are_dropped(stack, api, session, begin):
    with frozen(stack, "worker-parse"):
        material = api.post(f"{session}/materials", files={"file": ("a.txt", b"words " * 4 * MIB)}).json()
        path = f"/materials/{material['id']}"
        readers = [begin("GET", f"{path}/original") for _ in range(16)]
        assert {reader.recv(12) for reader in readers} == {b"HTTP/1.1 200"}

        def downloads():
            return [file for file in web_process(stack).open_files() if "/files/" in file.path]

        assert api.post(f"{session}/rounds").status_code == 201
        assert downloads()
        eventually(lambda: not downloads(), "the downloads to be dropped", seconds=30)
        api.delete(path).raise_for_status()


@pytest.mark.parametrize(
    ("path", "size", "limit"),
    [
        ("rounds", 8 * MIB, "SAYSO_MAX_JSON_BYTES"),
        ("materials", 60 * MIB, "SAYSO_MAX_UPLOAD_BYTES"),
        ("materials", 1100 * MIB, "SAYSO_MAX_UPLOAD_BYTES"),
    ],
)
def test_a_client_that_sends_all_of_too_large_a_body_can_read_the_refusal(
    stack, session, begin, path, size, limit
):
    sender = begin("POST", f"{session}/{path}", len(FILE_HEAD) + size, FILE_HEAD)
    for _ in range(size // MIB):
        sender.sendall(b"words.\r\n" * (MIB // 8))

    assert answer_on(sender) == (413, limit)
    eventually(lambda: not spools(stack), "its space to be freed", seconds=PROMISED_SECONDS)


def test_a_chunked_document_or_form_is_read_like_one_with_a_length(stack, api):
    api.put("/collections/handbook", json={}).raise_for_status()
    document = api.put("/collections/handbook/documents/a.txt", content=iter([b"Some ", b"words."]))
    assert (document.request.headers["Transfer-Encoding"], document.status_code) == ("chunked", 202)

    link = api.post("/sign-in-links", json={"user": "ann"}).json()["url"]
    with httpx.Client(trust_env=False) as browser:
        browser.get(link)
        form = iter([b"csrfmiddlewaretoken=", browser.cookies["sayso_csrf"].encode()])
        browser.post(link, content=form, headers={"Content-Type": "application/x-www-form-urlencoded"})
        assert browser.get(f"{stack.url}/me/", follow_redirects=True).url.path.startswith("/me/")


def test_downloads_and_heads_leave_the_connections_usable(api, session):
    content = b"words " * 100_000
    material = api.post(f"{session}/materials", files={"file": ("a.txt", content)}).json()
    original = f"/materials/{material['id']}/original"

    for _ in range(20):  # more than the pool has
        assert api.head(original).headers["Content-Length"] == str(len(content))
        assert api.head(session).status_code == 200
        assert api.get(original).content == content


def test_more_requests_than_may_wait_are_turned_away_at_once(stack, api, session, begin):
    with stack.connect() as database, database.transaction():
        database.execute("LOCK core_round")
        crowd = [begin("POST", f"{session}/rounds") for _ in range(3 * web.WAITING)]
        assert httpx.get(f"{stack.url}/healthz", trust_env=False).status_code == 200
        refusals = [answer_on(one) for one in crowd]

    assert set(refusals) == {(503, "server_busy"), (503, "database_unavailable")}
    assert api.post(f"{session}/rounds").status_code == 201


def test_with_postgresql_frozen_a_crowd_gets_503_in_time_and_healthz_answers(stack, api, session):
    with ThreadPoolExecutor(40) as crowd:
        list(crowd.map(lambda _: api.get(session), range(40)))  # fills the pool with connections
        with frozen(stack, "postgres"):
            rounds = [crowd.submit(api.post, f"{session}/rounds") for _ in range(40)]
            assert httpx.get(f"{stack.url}/healthz", trust_env=False).status_code == 200
            assert not all(one.done() for one in rounds)
            assert {one.result().json()["code"] for one in rounds} == {"database_unavailable"}

    stack.wait_until_ready()
    assert api.post(f"{session}/rounds").status_code == 201


def test_a_slow_statement_is_not_taken_for_a_frozen_server(stack, api, session):
    with ThreadPoolExecutor(1) as thread, stack.connect() as database:
        with database.transaction():
            database.execute("LOCK core_round")
            opening = thread.submit(api.post, f"{session}/rounds")
            database.execute("SELECT pg_sleep(4)")
        assert opening.result().status_code == 201


def test_with_valkey_frozen_uploads_do_not_wait_for_it_and_are_parsed_later(stack, api, session):
    with frozen(stack, "valkey"):
        material = api.post(f"{session}/materials", files={"file": ("a.txt", b"Words.")}, timeout=4).json()

    eventually(lambda: api.get(f"/materials/{material['id']}").json()["status"] == "complete", "parsing")


def test_rounds_that_wait_open_when_the_server_is_told_to_stop(stack, api, session, begin):
    with frozen(stack, "worker-parse"):
        material = api.post(f"{session}/materials", files={"file": ("a.txt", b"Words.")}).json()
        body = json.dumps({"materials": [material["id"]], "wait": 30, "concurrent": True}).encode()
        waiting = [begin("POST", f"{session}/rounds", len(body), body, "application/json") for _ in range(3)]
        assert select.select(waiting, [], [], 1)[0] == []
        stack.process.send_signal(signal.SIGTERM)

        for connection in waiting:
            response = http.client.HTTPResponse(connection)
            response.begin()
            assert [check["code"] for check in json.load(response)["checks"]] == ["parse_pending"]
