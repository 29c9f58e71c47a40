"""The application's own processes: the web server, a worker per queue, and beat."""

import os
import resource
import signal
import socket
import sys
import warnings
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from celery import signals

from config.installation import InstallationError
from sayso.stack.address import Address
from sayso.stack.fork import Fork

# Each queue has its own processes, so none waits for another. The values are how much they yield
# the processor (as by `nice`): rounds come first, then sweeps, then the bulk work.
QUEUES = {"default": 5, "webhooks": 5, "export": 10, "parse": 19, "embed": 19}
# Sending is all waiting. A receiver gets one request at a time, so a slow one holds one thread.
_WEBHOOK_THREADS = 64
_WORKER_RECYCLE_KIB = 1024 * 1024


def web(address: Address, run_dir: Path) -> Fork:
    processes = _count("SAYSO_WEB_WORKERS", min(os.cpu_count() or 1, 4))
    _count("SAYSO_WEB_THREADS", 8)
    return Fork("web", run_dir, partial(_run_web, address, processes, run_dir))


def workers(queues: Iterable[str], run_dir: Path) -> list[Fork]:
    processes = _count("SAYSO_WORKER_PROCESSES", 1)
    return [
        Fork(f"worker-{queue}", run_dir, partial(_run_worker, queue, processes, run_dir)) for queue in queues
    ]


def beat(run_dir: Path) -> Fork:
    return Fork("beat", run_dir, partial(_run_celery, run_dir, "beat", "--schedule=beat-schedule"))


def _run_web(address: Address, processes: int, run_dir: Path) -> None:
    from sayso.stack import web  # it needs Django set up

    web.serve(address, processes, run_dir)


def _run_worker(queue: str, processes: int, run_dir: Path) -> None:
    os.nice(QUEUES[queue])
    if queue == "webhooks":
        pool, size = "threads", _WEBHOOK_THREADS * processes
    elif processes > 1:
        pool, size = "prefork", processes
    else:  # a parent for one process would cost 20 MB, and the supervisor does its work
        pool, size = "solo", 1
        signals.task_postrun.connect(partial(_stop_if_grown, _peak_kib()), weak=False)
    _run_celery(
        run_dir,
        "worker",
        f"--queues={queue}",
        f"--hostname={queue}.{os.getpid()}@{socket.gethostname()}",
        f"--pool={pool}",
        f"--concurrency={size}",
        f"--max-memory-per-child={_WORKER_RECYCLE_KIB}",
        "--prefetch-multiplier=1",
        "--without-gossip",
        "--without-mingle",
    )


def _stop_if_grown(kib_at_start: int, **_: Any) -> None:
    """Python seldom gives memory back, so the supervisor starts a new worker."""
    if _peak_kib() - kib_at_start > _WORKER_RECYCLE_KIB:
        os.kill(os.getpid(), signal.SIGTERM)


def _peak_kib() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (1024 if sys.platform == "darwin" else 1)


def _run_celery(run_dir: Path, *arguments: str) -> None:
    os.chdir(run_dir)  # Celery imports from its working directory, so that must be a folder of ours
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # `prepare` has run Django's checks
    warnings.filterwarnings("ignore", message=".*superuser privileges")  # its worry is pickle; we use JSON
    import_module("config.celery").app.start(["--quiet", *arguments])


def _count(variable: str, default: int) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal() or int(text) < 1:
        raise InstallationError(f"{variable} must be a whole number, 1 or more, not {text!r}.")
    return int(text)
