"""Drives real `sayso` processes the way an operator would: by command line, signal and HTTP."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import httpx
import psutil
import psycopg
from django.utils.functional import cached_property

from config.installation import Installation
from sayso.stack.child import die_with_parent

CHILDREN = (
    "postgres",
    "valkey",
    "web",
    "worker-default",
    "worker-webhooks",
    "worker-export",
    "worker-parse",
    "worker-embed",
    "beat",
)
SAYSO = (sys.executable, "-m", "sayso.cli")

# What describes the test run's own installation, or the developer's, and must not reach another.
_NOT_INHERITED = ("SAYSO_", "DATABASE_", "BROKER_", "DJANGO_", "PROMETHEUS_", "AWS_")
_INHERITED = ("SAYSO_SERVERS_DIR", "SAYSO_CONDA_CHANNEL")
# A test that runs beside this one would slow the stack's workers, which have the lowest priority.
# Where Linux groups by session (autogroup, so not in a container), a session of its own gets a fair share.
_APART = {"start_new_session": True} if "PYTEST_XDIST_WORKER" in os.environ else {"process_group": 0}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def post_form(browser, url, **fields):
    browser.get(url)
    return browser.post(url, data={"csrfmiddlewaretoken": browser.cookies["sayso_csrf"], **fields})


def eventually(condition, what, seconds=90):
    """Poll until `condition()` is truthy, and return it. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return result


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@cache
def _migrated_cluster():
    """Gives its temporary folder too, which lasts as long as the cache holds it."""
    folder = tempfile.TemporaryDirectory(prefix="sayso-migrated-")
    original = Stack(Path(folder.name, "data"))
    original.manage("migrate")
    return Installation(original.data_dir).postgres_dir, folder


class Stack:
    """One installation. As a context manager it is served; its commands work either way.

    `environment` adds settings, `command` replaces this checkout's `sayso`, and `process_options`
    go to every process (a user or a working directory, say).
    """

    def __init__(self, data_dir, environment=None, *, command=SAYSO, **process_options):
        self.data_dir = Path(data_dir)
        self.data_dir.parent.mkdir(parents=True, exist_ok=True)
        self.log_path = self.data_dir.with_name(f"{self.data_dir.name}.log")
        self.command = command
        self.process_options = process_options
        self.process: Any = None
        self.environment = {
            **{k: v for k, v in os.environ.items() if k in _INHERITED or not k.startswith(_NOT_INHERITED)},
            "SAYSO_DATA_DIR": str(self.data_dir),
            "SAYSO_PARSE_UNCONFINED": "1",  # for a kernel without Landlock; elsewhere it changes nothing
            **(environment or {}),
        }

    @cached_property
    def port(self):
        """Chosen late, since nothing reserves it."""
        return free_port()

    @cached_property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    def migrated(self):
        """Begin with a copy of an empty database, since migrating is most of a first start."""
        cluster, _ = _migrated_cluster()
        shutil.copytree(cluster, Installation(self.data_dir).postgres_dir)
        return self

    def launch(self, *arguments):
        """Start a long-running subcommand, with its output going to `log_path`."""
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.command, *map(str, arguments)],
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                preexec_fn=lambda: die_with_parent(signal.SIGTERM),
                **_APART,
                **self.process_options,
            )
        return self

    def start(self):
        self.launch("serve", "--port", self.port)
        try:
            self.wait_until_ready()
        except BaseException:
            self.stop()
            raise
        return self

    def wait_until_ready(self):
        def ready():
            assert self.process.poll() is None, f"sayso ended early:\n{self.log}"
            with suppress(httpx.TransportError):
                return http.get(f"{self.url}/readyz?all=1").status_code == 200
            return False

        with httpx.Client(trust_env=False) as http:  # making one costs more than a starting server can spare
            eventually(ready, f"{self.url}/readyz; see {self.log_path}", seconds=300)  # it may be downloading

    def stop(self, number=signal.SIGTERM):
        """Signal the supervisor alone, and return its exit status."""
        if self.process is None:
            return None
        self.process.send_signal(number)
        return self.process.wait(timeout=90)

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def run(self, *arguments, check=True):
        """Run a subcommand to its end."""
        result = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
            **self.process_options,
        )
        assert not check or result.returncode == 0, result.stdout + result.stderr
        return result

    def manage(self, *arguments):
        """Returns what the Django command printed."""
        return self.run("manage", *arguments).stdout

    def bootstrap(self, tenant, operator=None):
        """Returns the command's JSON: `tenant`, `key`, and any login."""
        login = ["--operator", operator] if operator else []
        return json.loads(self.run("bootstrap", "--tenant", tenant, *login, "--json").stdout)

    @cached_property
    def installation_key(self):
        return json.loads(self.run("bootstrap", "--installation-key", "--json").stdout)["key"]

    def api(self, credential):
        """An HTTP client for `/api/v1`, holding a host key or a token."""
        headers = {"Authorization": f"Bearer {credential}"}
        return httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=60, trust_env=False)

    def connect(self):
        """As the superuser, who sees every tenant."""
        return psycopg.connect(Installation(self.data_dir).superuser_database_url, autocommit=True)

    def sql(self, statement, parameters=None):
        """Run one statement as the superuser. Returns its rows, as tuples."""
        with self.connect() as connection:
            cursor = connection.execute(statement, parameters)
            return cursor.fetchall() if cursor.description else []

    def pid(self, name):
        """The process id of one of `CHILDREN`."""
        path = self.data_dir / "run" / f"{name}.pid"
        return int(eventually(path.read_text, f"{name} to start"))

    @property
    def pids(self):
        return {name: self.pid(name) for name in CHILDREN if (self.data_dir / "run" / f"{name}.pid").exists()}

    def processes(self):
        """The supervisor and all of its descendants."""
        supervisor = psutil.Process(self.process.pid)
        return [supervisor, *supervisor.children(recursive=True)]

    def kill(self, name):
        """`kill -9` one child, and wait until the supervisor has started another."""
        killed = self.pid(name)
        os.kill(killed, signal.SIGKILL)
        eventually(lambda: self.pid(name) != killed, f"a new {name}")
