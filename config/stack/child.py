"""One child process and its descendants, which must never outlive the stack."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from config.installation import InstallationError
from config.stack.locks import open_lock, try_lock

_PR_SET_PDEATHSIG = 1
_LEFTOVER_SECONDS = 30


class Child:
    """A program in a process group of its own, so that Ctrl-C reaches only us and we choose the order.

    The program and its forks inherit a lock on `<name>.pid`. While that lock is held, some of them
    are alive and the id in the file is theirs, so a later start can safely end what a crash left.
    """

    stop_signal = signal.SIGTERM
    stop_seconds = 10.0

    def __init__(
        self, name: str, command: Sequence[str | Path], run_dir: Path, env: Mapping[str, str] | None = None
    ) -> None:
        self.name = name
        self.command = command
        self.run_dir = run_dir
        self.env = env
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def exit_status(self) -> int | None:
        """None while it runs; negative for a signal."""
        return self._process.poll() if self._process else None

    def start(self) -> None:
        with open_lock(self.run_dir / f"{self.name}.pid") as pid_file:
            self._end_leftovers(pid_file)
            pid_file.truncate(0)
            self._process = self.spawn(
                stdin=subprocess.DEVNULL,
                pass_fds=[pid_file.fileno()],
                process_group=0,
                preexec_fn=die_with_parent(self.stop_signal),
            )
            pid_file.write(f"{self._process.pid}\n")

    def spawn(self, **options: Any) -> subprocess.Popen[bytes]:
        return subprocess.Popen(self.command, cwd=self.run_dir, env=self.env, **options)

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.send_signal(self.stop_signal)

    def wait_until_stopped(self) -> None:
        """Give it time to finish, then end it and whatever it started."""
        if self._process is None:
            return
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(self.stop_seconds)
        _signal_group(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._process = None

    def stop(self) -> None:
        self.ask_to_stop()
        self.wait_until_stopped()

    def _end_leftovers(self, pid_file: TextIO) -> None:
        if try_lock(pid_file):
            return
        pid_file.seek(0)
        if (group := pid_file.read().strip()).isdigit():
            _signal_group(int(group), signal.SIGKILL)
        deadline = time.monotonic() + _LEFTOVER_SECONDS
        while not try_lock(pid_file):
            if time.monotonic() > deadline:
                raise InstallationError(
                    f"An earlier {self.name} is still running. End the processes that hold {pid_file.name}."
                )
            time.sleep(0.05)


def die_with_parent(stop_signal: signal.Signals) -> Callable[[], object] | None:
    """A `preexec_fn` that has Linux signal the child when we die, even by `kill -9`."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, int(stop_signal))


def _signal_group(group: int, number: signal.Signals) -> None:
    with suppress(ProcessLookupError, PermissionError):  # already gone; macOS says the latter of zombies
        os.killpg(group, number)
