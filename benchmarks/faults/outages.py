"""The faults. Each lasts a few seconds, so that requests meet it, and the next waits for recovery."""

import os
import random
import signal
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import psutil

from benchmarks.faults.ledger import Outage
from tests.journeys.stack import CHILDREN, Stack, eventually, is_alive

WEB, WORKER, VALKEY, POSTGRES, SUPERVISOR, STORAGE = PARTS = (
    "web server",
    "worker",
    "Valkey",
    "PostgreSQL",
    "supervisor",
    "file storage",
)
OUTAGE_SECONDS = 3.0


def mount_storage(stack: Stack) -> None:
    """Make the files folder a link, so that it can be taken away in one step. Call before the first start."""
    volume(stack).mkdir(parents=True)
    _point_files_at(stack, volume(stack))


def volume(stack: Stack) -> Path:
    return stack.data_dir / "volume"


def inflict(stack: Stack, part: str, dice: random.Random) -> Outage:
    with _fault(stack, part, dice):
        started = time.monotonic()
        time.sleep(OUTAGE_SECONDS)
        ended = time.monotonic()
    stack.wait_until_ready()
    return Outage(part, started, ended, time.monotonic())


def _fault(stack: Stack, part: str, dice: random.Random) -> AbstractContextManager[None]:
    if part == SUPERVISOR:
        return _supervisor_killed(stack)
    if part == STORAGE:
        return _storage_unmounted(stack)
    if part == WORKER:
        worker = psutil.Process(stack.pid(dice.choice([n for n in CHILDREN if n.startswith("worker")])))
        # Either the process that takes the messages, or the one that runs the tasks.
        return _killed(stack, [worker, *worker.children()][dice.choice([0, -1])])
    child = {WEB: "web", VALKEY: "valkey", POSTGRES: "postgres"}[part]
    return _killed(stack, psutil.Process(stack.pid(child)))


@contextmanager
def _killed(stack: Stack, victim: psutil.Process) -> Iterator[None]:
    """The supervisor is held still meanwhile, or it would end the outage within a tenth of a second."""
    os.kill(stack.process.pid, signal.SIGSTOP)
    try:
        doomed = [victim, *victim.children()]
        victim.kill()
        eventually(lambda: not any(map(is_alive, doomed)), "the killed process and its children to end")
        yield
    finally:
        os.kill(stack.process.pid, signal.SIGCONT)


@contextmanager
def _supervisor_killed(stack: Stack) -> Iterator[None]:
    stack.stop(signal.SIGKILL)
    yield
    stack.start()


@contextmanager
def _storage_unmounted(stack: Stack) -> Iterator[None]:
    _point_files_at(stack, stack.data_dir / "nowhere")
    try:
        yield
    finally:
        _point_files_at(stack, volume(stack))


def _point_files_at(stack: Stack, target: Path) -> None:
    link = stack.data_dir / "files.new"
    link.symlink_to(target)
    link.replace(stack.data_dir / "files")
