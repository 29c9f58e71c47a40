"""A parser from "another package". The file names what it should try, and the text says how that went."""

import os
import signal
import socket
import time
from pathlib import Path

from materials.parsing.outcomes import Extracted


def connect(path):
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(path)


def quote_the_file(text):
    raise ValueError(text)


ATTEMPTS = {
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
