"""How commands load the Django project and reach its servers."""

import argparse
import ctypes
import gc
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path

import django
import psycopg
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import connections
from django.urls import reverse

from config.installation import Installation, InstallationError
from sayso.stack import embedded_postgres, embedded_valkey
from sayso.stack.console import say
from sayso.stack.fork import Fork
from sayso.stack.supervisor import run_to_end, until_stopped

# What each child would otherwise import for itself.
_LATE_IMPORTS = (
    "billiard.pool",
    "celery.apps.worker",
    "celery.backends.base",
    "celery.bin.celery",
    "celery.events.dispatcher",
    "celery.events.receiver",
    "celery.worker.consumer",
    "kombu.transport.redis",
    "psycopg_pool",
)


def add_address_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=port, default=8000, help="0 picks a free one (default: %(default)s)")


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


@contextmanager
def servers(installation: Installation) -> Iterator[None]:
    """Have the embedded servers up for a command: those of a running `serve`, or else its own."""
    with ExitStack() as stack:
        if installation.embeds_database:
            stack.enter_context(embedded_postgres(installation))
        if installation.embeds_broker:
            stack.enter_context(embedded_valkey(installation))
        stack.callback(_disconnect)
        yield


def check_database(installation: Installation) -> None:
    """Explain a wrong address in one line, where a connection pool would only time out."""
    urls = {installation.owner_database_url: "DATABASE_OWNER_URL", installation.database_url: "DATABASE_URL"}
    for url, variable in reversed(urls.items()):
        try:
            psycopg.connect(url, connect_timeout=10).close()
        except psycopg.OperationalError as error:
            cause = str(error).splitlines()[0]
            raise InstallationError(f"Cannot reach the database in {variable}: {cause}") from error
        except psycopg.ProgrammingError:  # its message would quote the password
            raise InstallationError(
                f"{variable} must look like postgresql://user:password@host/name."
            ) from None


def load() -> None:
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise InstallationError(str(error)) from error


def preload(metrics_dir: Path) -> None:
    """Import everything once, before forking, so that the children start at once and share the memory."""
    metrics_dir.mkdir(exist_ok=True)
    os.environ.setdefault("PROMETHEUS_MULTIPROC_DIR", str(metrics_dir))  # read when the library is imported
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and forks want no threads
    gc.disable()
    load()
    for module in (settings.ROOT_URLCONF, "config.wsgi", *_LATE_IMPORTS):
        import_module(module)
    import_module("materials.parsing.registry").built_in()
    reverse("home")  # compiles every route
    gc.freeze()  # the collector writes to every object it visits, which would unshare their pages
    gc.enable()


def prepare(run_dir: Path, *options: str) -> None:
    """Run the `prepare` command in a fork, so that its connections never reach the other children."""
    run_to_end(Fork("prepare", run_dir, partial(run_django_command, "prepare", *options)))


def warm_up() -> None:
    """Fetch and load the local models, before any fork: no request waits, and every child shares one copy."""
    from memories import essentials
    from search import reranking
    from search.embeddings import prepare_embedder
    from search.sameness import lexicon

    # An endpoint is tried by `prepare`, since its connection must not be shared.
    try:
        if not settings.SAYSO_EMBEDDING_URL:
            prepare_embedder()
            essentials.directions()  # or each process would fit them in its first rounds, for seconds
        if not settings.SAYSO_RERANK_URL:
            reranking.prepare()
    except ImproperlyConfigured as error:
        raise InstallationError(str(error)) from error
    lexicon.look_up("ready")
    gc.freeze()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)  # glibc would keep what loading has freed


def run_django_command(*arguments: str) -> None:
    execute_from_command_line(["sayso manage", *arguments])


@contextmanager
def separate_part(installation: Installation) -> Iterator[Path]:
    """Set up for `web`, `worker` or `beat`. Yields a run folder, since several may share a data folder."""
    if not installation.embeds_database and not os.environ.get("SAYSO_SECRET_KEY"):
        say("SAYSO_SECRET_KEY is not set. Give every machine the same one, or logins will not carry over.")
    with (
        until_stopped(),
        servers(installation),
        tempfile.TemporaryDirectory(dir=installation.run_dir) as run_dir,
    ):
        check_database(installation)
        yield Path(run_dir)


def _disconnect() -> None:
    """Close the pools before their server stops, or they would complain and try to reconnect."""
    if settings.configured:
        for connection in connections.all(initialized_only=True):
            connection.close()
            if hasattr(connection, "close_pool"):
                connection.close_pool()
