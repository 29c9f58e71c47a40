"""Starts children, restarts those that end, and stops them in order."""

import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType

from config.installation import InstallationError
from sayso.stack.child import Child
from sayso.stack.console import say
from sayso.stack.fork import STOP_SIGNALS

TICK_SECONDS = 0.1
_STEADY_SECONDS = 2.0  # a child that lived this long is restarted at once
_LONGEST_PAUSE = 10.0


class Stopped(BaseException):
    """Someone asked the stack to stop."""


@contextmanager
def until_stopped(*, quietly: bool = False) -> Iterator[None]:
    """Turn the first Ctrl-C, SIGTERM or hang-up into an orderly exit from the block."""

    def stop(number: int, frame: FrameType | None) -> None:
        for each in STOP_SIGNALS:
            signal.signal(each, signal.SIG_IGN)
        if not quietly:
            say("Stopping.")
        raise Stopped

    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # respect nohup
            signal.signal(number, stop)
    try:
        yield
    except Stopped:
        return


@contextmanager
def started(children: Sequence[Child]) -> Iterator[None]:
    try:
        for child in children:
            child.start()
        yield
    finally:
        for child in children:
            child.ask_to_stop()
        for child in children:
            child.stop()


def run_to_end(child: Child) -> None:
    """Run one step. If it fails, it has said why, and we leave with its status."""
    with started([child]):
        while (status := child.exit_status) is None:
            time.sleep(0.02)
    if status:
        raise SystemExit(status if status > 0 else f"sayso: {child.name} {_describe(status)}.")


def supervise(children: Sequence[Child], on_tick: Callable[[], None] = lambda: None) -> None:
    """Keep started children running, until a signal ends the loop."""
    watches = [_Watch(child, time.monotonic()) for child in children]
    while True:
        for watch in watches:
            watch.tend()
        on_tick()
        time.sleep(TICK_SECONDS)


@dataclass
class _Watch:
    child: Child
    started_at: float
    pause: float = 0.0
    restart_at: float | None = None

    def tend(self) -> None:
        if (status := self.child.exit_status) is not None:
            self.child.stop()
            self._plan_restart(_describe(status))
        if self.restart_at is not None and time.monotonic() >= self.restart_at:
            self.restart_at = None
            try:
                self.child.start()
            except (InstallationError, OSError) as error:
                self.started_at = time.monotonic()
                self._plan_restart(f"could not start ({error})")
            else:
                self.started_at = time.monotonic()

    def _plan_restart(self, reason: str) -> None:
        steady = time.monotonic() - self.started_at >= _STEADY_SECONDS
        self.pause = 0.0 if steady else min(max(self.pause * 2, 0.25), _LONGEST_PAUSE)
        self.restart_at = time.monotonic() + self.pause
        say(f"{self.child.name} {reason}; restarting it.")


def _describe(status: int) -> str:
    return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
