"""`sayso serve` under the things that happen to servers."""

import os
import signal
import socket
import sys

import httpx
import psutil
import pytest

from tests.journeys.stack import CHILDREN, Stack, eventually, free_port, is_alive
from tests.stack import traffic

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("serve") / ("deep" * 30)) as stack:
        stack.key = stack.bootstrap("acme")["key"]
        yield stack


@pytest.fixture
def served(installed):
    return installed if installed.process.poll() is None else installed.start()


def test_a_first_start_says_where_it_is_and_what_to_do_next(served):
    eventually(lambda: f"Sayso is ready at {served.url}" in served.log, "the address")
    assert "sayso bootstrap" in served.log


def test_a_second_start_on_the_same_folder_is_refused_in_one_line(served):
    result = served.run("serve", "--port", 0, check=False)

    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert "already running" in line
    assert served.url in line


def test_a_port_that_another_sayso_holds_is_refused_in_one_line(served, tmp_path):
    result = Stack(tmp_path / "other").run("serve", "--port", served.port, check=False)

    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert f"Port {served.port} on 127.0.0.1 is in use" in line


def test_bulk_work_yields_the_processor_to_rounds(served):
    niceness = {name: psutil.Process(pid).nice() for name, pid in served.pids.items()}

    assert niceness["web"] == niceness["postgres"] == psutil.Process().nice()
    assert niceness["worker-parse"] == niceness["worker-embed"] == 19


def test_no_log_holds_a_credential_a_sign_in_path_or_a_persons_text(served):
    with served.api(served.key) as api:
        session = traffic.open_session(api)
        traffic.round_text(api, session, traffic.upload(api, session, "The safe opens with marzipan."))
        link = api.post("/sign-in-links", json={"user": "ada"}).json()["url"]
    assert httpx.get(link, trust_env=False).status_code == 200
    assert httpx.post(link, trust_env=False).status_code == 403  # Django logs a refusal with its path

    logs = served.log + "".join(path.read_text() for path in (served.data_dir / "logs").iterdir())
    for secret in (served.key, session["token"], link.rpartition("/")[2], "marzipan"):
        assert secret not in logs


@pytest.mark.skipif(sys.platform != "linux", reason="PSS is Linux's measure")
def test_the_whole_stack_at_rest_fits_in_700_mb(served):
    traffic.assert_serves(served, served.key)

    assert sum(process.memory_full_info().pss for process in served.processes() if is_alive(process)) < 700e6


def test_busy_workers_do_not_connect_anew_for_each_file(served):
    connections_so_far = "SELECT sum(sessions) FROM pg_stat_database"
    [(before,)] = served.sql(connections_so_far)

    with served.api(served.key) as api:
        session = traffic.open_session(api)
        for number in range(20):
            traffic.round_text(api, session, traffic.upload(api, session, f"Note {number}."))

    [(after,)] = served.sql(connections_so_far)
    assert after - before < 20


def test_a_worker_that_has_grown_is_replaced_after_its_job(tmp_path):
    anything_is_too_much = (
        "from sayso.stack import parts; parts._WORKER_RECYCLE_KIB = -1; import sayso.cli.__main__"
    )
    with Stack(tmp_path / "data", command=(sys.executable, "-c", anything_is_too_much)).migrated() as stack:
        first, key = stack.pid("worker-parse"), stack.bootstrap("acme")["key"]
        with stack.api(key) as api:
            session = traffic.open_session(api)
            for text in ("One.", "Two."):
                assert traffic.round_text(api, session, traffic.upload(api, session, text)) == text
        assert stack.pid("worker-parse") != first


def test_every_killed_child_is_replaced_and_leaves_no_orphan(served):
    before = served.processes()[1:]

    for name in CHILDREN:
        served.kill(name)
    served.wait_until_ready()

    eventually(lambda: not any(map(is_alive, before)), "the old processes to end")
    traffic.assert_serves(served, served.key)


def test_after_kill_9_the_next_start_recovers_without_the_network(served):
    with served.api(served.key) as api:
        session = traffic.open_session(api)
        material = traffic.upload(api, session, "Acknowledged just before the crash.")
        traffic.round_text(api, session, material)
    before = served.processes()
    served.stop(signal.SIGKILL)

    with socket.create_server(("127.0.0.1", 0)) as proxy, pytest.MonkeyPatch.context() as patch:
        proxy.setblocking(False)
        for name in ("HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"):
            patch.setitem(served.environment, name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        served.start()
        with served.api(served.key) as api:
            assert traffic.round_text(api, session, material) == "Acknowledged just before the crash."
        with pytest.raises(BlockingIOError):
            proxy.accept()
    assert not any(map(is_alive, before))


def test_ctrl_c_stops_everything_and_commands_still_work(served):
    before = served.processes()
    already_logged = len(served.log)
    with served.api(served.key) as api:
        ended = traffic.open_session(api)["id"]
        api.delete(f"/sessions/{ended}").raise_for_status()

    os.killpg(served.process.pid, signal.SIGINT)  # as a terminal does

    assert served.process.wait(60) == 0
    eventually(lambda: not any(map(is_alive, before)), "every process to end")
    assert "Traceback" not in served.log[already_logged:]
    assert any(ended in entry.read_text() for entry in served.data_dir.glob("files/journal/*/*.json"))
    assert served.bootstrap("globex")["tenant"] == "globex"
    assert not psutil.pid_exists(served.pid("postgres"))


@pytest.mark.parametrize(
    ("environment", "explanation"),
    [
        ({"SAYSO_WEB_WORKERS": "many"}, "SAYSO_WEB_WORKERS must be a whole number"),
        (
            {"DATABASE_URL": "postgresql://a:hunter2@127.0.0.1:{port}/b"},
            "Cannot reach the database in DATABASE_URL",
        ),
        ({"DATABASE_URL": "a:hunter2"}, "DATABASE_URL must look like"),
        ({"BROKER_URL": "amqp://a:hunter2@127.0.0.1:{port}"}, "BROKER_URL must"),
    ],
)
def test_a_wrong_setting_is_explained_in_one_line_without_its_password(tmp_path, environment, explanation):
    environment = {name: value.format(port=free_port()) for name, value in environment.items()}

    result = Stack(tmp_path / "data", environment).run("serve", "--port", 0, check=False)

    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert explanation in line
    assert "hunter2" not in line


def test_the_deployment_checks_are_clean_behind_https(installed):
    behind_https = Stack(installed.data_dir, {"SAYSO_PUBLIC_URL": "https://sayso.example"})

    assert "no issues" in behind_https.manage("check", "--deploy", "--fail-level=WARNING")
