"""A parser from "another package". The file names what it should try, and the text says how that went."""

import os
import signal
import socket
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path

from materials.parsing.outcomes import Extracted


def connect(path):
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(path)


def quote_the_file(text):
    raise ValueError(text)


def descriptors(_):
    """The kind of each open one."""
    kinds = []
    for number in range(1024):
        with suppress(OSError):
            kinds.append(stat.filemode(os.fstat(number).st_mode)[0])
    return "".join(kinds)


def remember(text):
    SEEN.append(text)
    return SEEN


def leave_a_process(_):
    return os.fork() or time.sleep(60)


SEEN = []
ATTEMPTS = {
    "descriptors": descriptors,
    "remember": remember,
    "leave": leave_a_process,
    "parent": lambda _: os.getppid(),
    "signal": lambda _: os.kill(os.getppid(), 0),
    "modules": lambda _: list(sys.modules),
    "environment": lambda _: dict(os.environ),
    "niceness": lambda _: os.nice(0),
    "read": lambda path: Path(path).read_text(),
    "write": lambda path: Path(path).write_text("changed"),
    "connect": connect,
    "sleep": lambda _: time.sleep(60),
    "allocate": lambda mib: len(bytearray(int(mib) * 2**20)),
    "die": lambda _: os.kill(os.getpid(), signal.SIGSEGV),
    "print": lambda text: print(text, flush=True),
    "raise": quote_the_file,
}


class Probe:
    name = "probe"
    version = "7"
    media_types = frozenset({"application/x-probe"})
    signatures = {b"\0\1PROBE": "application/x-probe"}

    def extract(self, source, job):
        attempt, _, argument = source.read().decode().partition(" ")
        try:
            return Extracted(str(ATTEMPTS[attempt](argument)))
        except PermissionError:
            return Extracted("denied")


parser = Probe()
