"""Run the whole stack in the foreground.

PostgreSQL and Valkey are embedded unless DATABASE_URL or BROKER_URL names a server of your own.
"""

import argparse
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from config.installation import Installation, InstallationError
from sayso.cli import project
from sayso.stack import parts
from sayso.stack.address import Address
from sayso.stack.child import Child
from sayso.stack.console import say
from sayso.stack.locks import open_lock, try_lock
from sayso.stack.postgres import Postgres
from sayso.stack.supervisor import started, supervise, until_stopped
from sayso.stack.valkey import Valkey

_PATIENCE_SECONDS = 30

add_arguments = project.add_address_arguments


class AlreadyRunning(InstallationError):
    pass


def run(installation: Installation, options: argparse.Namespace) -> None:
    serve(installation, options.host, options.port)


def serve(
    installation: Installation,
    host: str,
    port: int,
    *,
    when_ready: Callable[[], None] | None = None,
    advise: bool = True,
) -> None:
    """Serve until stopped. With `advise`, an empty installation says how to get a first key."""
    run_dir = installation.run_dir
    with until_stopped(), exclusive(installation), ExitStack() as stack:
        address = _free_address(host, port)
        application = [
            parts.web(address, run_dir),
            *parts.workers(parts.QUEUES, run_dir),
            parts.beat(run_dir),
        ]
        installation.remember_address(address.url)

        servers: list[Child] = []
        if installation.embeds_database:
            servers.append(stack.enter_context(Postgres(installation).owned()))
        if installation.embeds_broker:
            servers.append(stack.enter_context(Valkey(installation).owned()))
        project.check_database(installation)

        shutil.rmtree(run_dir / "metrics", ignore_errors=True)  # the last run's counters
        project.preload(run_dir / "metrics")
        project.warm_up()
        project.prepare(run_dir, f"--verbosity={int(advise)}")

        Address.find_free(address.ip, address.port)  # a first start takes long enough to lose the port
        with started(application):
            supervise([*servers, *application], on_tick=_Herald(installation, address, when_ready).tick)


@contextmanager
def exclusive(installation: Installation) -> Iterator[None]:
    """Be the only `serve` on this data folder."""
    with open_lock(installation.run_dir / "serve.lock") as lock:
        if not any(try_lock(lock) for _ in _moment()):
            raise AlreadyRunning(
                f"Sayso is already running on {installation.data_dir}, at {installation.public_url}. "
                "Stop it first, or choose another folder with --data-dir."
            )
        yield


def _free_address(host: str, port: int) -> Address:
    for _ in _moment():
        try:
            return Address.find_free(host, port)
        except InstallationError:
            continue
    return Address.find_free(host, port)


def _moment() -> Iterator[None]:
    """Tries spread over a second: the time that a stack which was just killed may take to let go."""
    for _ in range(10):
        yield
        time.sleep(0.1)


class _Herald:
    """Says once that the stack is ready, or that it is taking long."""

    def __init__(
        self, installation: Installation, address: Address, when_ready: Callable[[], None] | None
    ) -> None:
        self.when_ready = when_ready
        self.installation = installation
        self.address = address
        self.announced = False
        self.next_check = time.monotonic() + _PATIENCE_SECONDS

    def tick(self) -> None:
        if not self.announced and self.address.is_ready():
            self.announced = True
            public_url = self.installation.public_url
            listening = "" if public_url == self.address.url else f" (listening at {self.address.url})"
            print(f"Sayso is ready at {public_url}{listening}", flush=True)
            if self.when_ready:
                self.when_ready()
        if time.monotonic() >= self.next_check:
            self.next_check = time.monotonic() + _PATIENCE_SECONDS
            self.installation.check_addresses()
            if not self.announced:
                say(f"Not ready yet. {self.address.url}/readyz?all=1 says what is missing.")
