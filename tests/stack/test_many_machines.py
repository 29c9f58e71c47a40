"""Two web machines and two worker machines that share only PostgreSQL (through PgBouncer), Valkey and S3."""

import itertools
import re
import signal
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import psycopg
import pytest

from tests.journeys.stack import Stack, eventually, is_alive
from tests.stack import infrastructure, traffic

pytestmark = pytest.mark.heavy

MANUAL = Path(__file__).parents[2] / "docs/reference/operating.md"
UPLOADS_EACH = 12


@contextmanager
def cluster(folder):
    """The shared servers, with the roles that the manual's SQL makes."""
    folder.mkdir()
    with ExitStack() as servers:
        postgres = servers.enter_context(infrastructure.postgres(folder / "db"))
        postgres.run_script(re.search(r"```sql\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1])
        pooler = servers.enter_context(
            infrastructure.pgbouncer(folder, postgres.port, "sayso", "change-me-too")
        )
        bucket, storage = servers.enter_context(infrastructure.s3(folder))
        environment = {
            "DATABASE_URL": postgres.url("sayso", "change-me-too", pooler),
            "BROKER_URL": servers.enter_context(infrastructure.valkey(folder)),
            "SAYSO_SECRET_KEY": "the same on every machine " * 3,
            "SAYSO_PREPARED_STATEMENTS": "0",
            "SAYSO_WEB_WORKERS": "1",
            **storage,
        }
        owner_url = postgres.url("sayso_owner", "change-me")

        def machine(name):
            return servers.enter_context(Machine(folder / name, environment))

        deployer = Stack(folder / "deployer", {**environment, "DATABASE_OWNER_URL": owner_url})
        yield SimpleNamespace(machine=machine, deployer=deployer, bucket=bucket, owner_url=owner_url)


class Machine(Stack):
    def __enter__(self):
        return self

    def serve_web(self):
        self.launch("web", "--port", self.port).wait_until_ready()
        return self


class Balancer:
    """Sends each request to the next web machine, and repeats it elsewhere if that one is dead."""

    def __init__(self, machines, key):
        self.clients = itertools.cycle([machine.api(key) for machine in machines])

    def request(self, method, path, **options):
        headers = {"Idempotency-Key": str(uuid.uuid4())} if method == "POST" else {}

        def answer():
            with suppress(httpx.TransportError):
                return next(self.clients).request(method, path, headers=headers, **options)

        return eventually(answer, f"an answer to {path}")

    def put(self, path, **options):
        return self.request("PUT", path, **options)

    def post(self, path, **options):
        return self.request("POST", path, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)


def test_losing_a_web_machine_and_a_worker_machine_midway_loses_nothing(tmp_path):
    with cluster(tmp_path / "c") as shared:
        shared.deployer.manage("prepare")
        keys = {tenant: shared.deployer.bootstrap(tenant)["key"] for tenant in ("acme", "globex")}
        shared.machine("beat").launch("beat")
        workers = [shared.machine(f"worker-{n}").launch("worker") for n in (1, 2)]
        webs = [shared.machine(f"web-{n}").serve_web() for n in (1, 2)]
        eventually(lambda: "Working on" in workers[0].log, "the first worker")
        midway = threading.Event()

        def person(tenant, user):
            api = Balancer(webs, keys[tenant])
            session = traffic.open_session(api, user)
            texts = {}
            for number in range(UPLOADS_EACH):
                text = f"Note {number} of {user} at {tenant}."
                texts[traffic.upload(api, session, text)] = text
                if number == UPLOADS_EACH // 2:
                    midway.set()
            return api, user, session, texts

        with ThreadPoolExecutor(4) as pool:
            people = [pool.submit(person, tenant, user) for tenant in keys for user in ("ada", "bob")]
            eventually(lambda: midway.is_set() or any(each.done() for each in people), "half of the uploads")
            doomed = [*webs[0].processes(), *workers[0].processes()]
            webs[0].stop(signal.SIGKILL)
            workers[0].stop(signal.SIGKILL)
            people = [each.result() for each in people]
        eventually(lambda: not any(map(is_alive, doomed)), "the killed machines' processes to end")

        for api, user, session, texts in people:

            def statuses(api=api, user=user):
                listed = api.get("/materials", params={"user": user}).json()["results"]
                return {material["id"]: material["status"] for material in listed}

            eventually(lambda: "pending" not in statuses().values(), "every parse", seconds=180)
            assert statuses() == dict.fromkeys(texts, "complete")
            for material, text in texts.items():
                assert traffic.round_text(api, session, material) == text
                assert api.get(f"/materials/{material}/original").content == text.encode()
        with psycopg.connect(shared.owner_url) as database:
            rows = dict(database.execute("SELECT key, state FROM core_storedfile").fetchall())
        held = {key for key, state in rows.items() if state == "held"}
        assert len(held) == 4 * UPLOADS_EACH
        stored = {one.key for one in shared.bucket.objects.all() if not one.key.startswith("journal/")}
        assert held <= stored <= set(rows)
        assert not [path for path in (tmp_path / "c").glob("w*/files/**/*") if path.is_file()]


def test_an_installation_moves_from_a_laptop_to_a_cluster_and_back(tmp_path):
    text = "Packed on the laptop."
    with Stack(tmp_path / "laptop").migrated() as laptop:
        key = laptop.bootstrap("acme")["key"]
        with laptop.api(key) as api:
            session = traffic.open_session(api)
            material = traffic.upload(api, session, text)
            traffic.round_text(api, session, material)
    laptop.run("backup", tmp_path / "outward")

    def assert_arrived(stack):
        with stack.api(key) as api:
            assert traffic.round_text(api, session, material) == text
            assert api.get(f"/materials/{material}/original").text == text
        traffic.assert_serves(stack, key)

    with cluster(tmp_path / "c") as shared:
        shared.deployer.run("restore", tmp_path / "outward")
        with shared.deployer:  # `serve`, with nothing embedded
            assert_arrived(shared.deployer)
            assert not {"postgres", "valkey"} & set(shared.deployer.pids)
            shared.deployer.run("backup", tmp_path / "homeward")

    home = Stack(tmp_path / "home", {"AWS_EC2_METADATA_DISABLED": "true"})
    assert "could not be read" in home.run("restore", tmp_path / "homeward").stdout  # the bucket is gone
    with home:
        assert_arrived(home)
