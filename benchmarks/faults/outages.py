"""The faults. Each lasts a few seconds, so that requests meet it, and the next waits for recovery."""

import os
import random
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.faults.ledger import Outage
from tests.journeys.stack import CHILDREN, Stack, eventually, is_alive

WEB, WORKER, VALKEY, POSTGRES, SUPERVISOR, STORAGE, FROZEN_VALKEY, FROZEN_POSTGRES, DISK = PARTS = (
    "web server",
    "worker",
    "Valkey",
    "PostgreSQL",
    "supervisor",
    "file storage",
    "Valkey, frozen",
    "PostgreSQL, frozen",
    "disk, full",
)
DISK_BYTES = 256 * 2**20
# Longer than any request may wait, or a request that merely sat it out would pass.
FROZEN_SECONDS = 12.0
OUTAGE_SECONDS = 3.0
# Without a web server there are no answers to watch, so those outages are short.
SECONDS = {FROZEN_VALKEY: FROZEN_SECONDS, FROZEN_POSTGRES: FROZEN_SECONDS, WEB: 0.5, SUPERVISOR: 0.5}


@contextmanager
def small_disk(stack: Stack) -> Iterator[bool]:
    """Put the stored and temporary files on a tmpfs, which may be filled. False if it may not mount."""
    disk = stack.data_dir / "disk"
    disk.mkdir(parents=True)
    mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_BYTES}", "tmpfs", str(disk)]
    mounted = sys.platform == "linux" and subprocess.run(mount, capture_output=True).returncode == 0
    try:
        for folder in (volume(stack), disk / "tmp"):
            folder.mkdir()
        (stack.data_dir / "tmp").symlink_to(disk / "tmp")
        _point_files_at(stack, volume(stack))  # a link, so that it can be taken away in one step
        yield mounted
    finally:
        if mounted:
            subprocess.run(["umount", "--lazy", str(disk)], check=True)


def volume(stack: Stack) -> Path:
    return stack.data_dir / "disk" / "volume"


def inflict(stack: Stack, part: str, dice: random.Random) -> Outage:
    with _fault(stack, part, dice):
        started = time.monotonic()
        time.sleep(SECONDS.get(part, OUTAGE_SECONDS))
        ended = time.monotonic()
    stack.wait_until_ready()
    return Outage(part, started, ended, time.monotonic())


def _fault(stack: Stack, part: str, dice: random.Random) -> AbstractContextManager[None]:
    if part == SUPERVISOR:
        return _supervisor_killed(stack)
    if part == STORAGE:
        return _storage_unmounted(stack)
    if part == DISK:
        return _disk_filled(stack)
    if part in (FROZEN_VALKEY, FROZEN_POSTGRES):
        return frozen(stack, "valkey" if part == FROZEN_VALKEY else "postgres")
    if part == WORKER:
        worker = psutil.Process(stack.pid(dice.choice([n for n in CHILDREN if n.startswith("worker")])))
        # Either the process that takes the messages, or the one that runs the tasks.
        return _killed(stack, worker, *worker.children()[-1:] if dice.choice([False, True]) else ())
    child = {WEB: "web", VALKEY: "valkey", POSTGRES: "postgres"}[part]
    return _killed(stack, psutil.Process(stack.pid(child)))


@contextmanager
def _killed(stack: Stack, *victims: psutil.Process) -> Iterator[None]:
    """Kill the last of these that is still there, since a worker's child may end by itself.

    The supervisor is held still meanwhile, or it would end the outage within a tenth of a second.
    """
    os.kill(stack.process.pid, signal.SIGSTOP)
    try:
        for victim in reversed(victims):
            with suppress(psutil.NoSuchProcess):
                doomed = [victim, *victim.children()]
                victim.kill()
                break
        else:
            raise RuntimeError("The process that was to be killed has ended by itself.")
        eventually(lambda: not any(map(is_alive, doomed)), "the killed process and its children to end")
        yield
    finally:
        os.kill(stack.process.pid, signal.SIGCONT)


@contextmanager
def frozen(stack: Stack, child: str) -> Iterator[None]:
    """Stop one of the stack's children and its own with SIGSTOP. Their connections stay open."""
    parent = psutil.Process(stack.pid(child))
    parent.suspend()
    family = [parent, *parent.children(recursive=True)]
    try:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.resume()


@contextmanager
def _disk_filled(stack: Stack) -> Iterator[None]:
    ballast = stack.data_dir / "disk" / "ballast"
    assert ballast.parent.is_mount(), "Only the run's own tmpfs may be filled."
    try:
        with suppress(OSError), ballast.open("wb", buffering=0) as file:
            for _ in range(DISK_BYTES // 2**20 + 1):
                file.write(bytes(2**20))
        yield
    finally:
        ballast.unlink()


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
