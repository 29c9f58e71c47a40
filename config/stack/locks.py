"""Locks between processes. The kernel frees them when their holders die, so none goes stale."""

import fcntl
from pathlib import Path
from typing import TextIO


def open_lock(path: Path) -> TextIO:
    """Open a lock file without taking it. Closing it, in every process that has it, frees it."""
    return path.open("a+")


def try_lock(file: TextIO) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def wait_for_lock(file: TextIO, *, shared: bool = False) -> None:
    fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
