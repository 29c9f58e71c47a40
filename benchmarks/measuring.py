"""Timing, and a client that costs little beside what it times."""

import http.client
import json
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil

SAMPLE_DATA = Path(os.environ.get("SAYSO_SAMPLE_DATA") or Path(__file__).resolve().parents[2] / "shared/data")

Call = Callable[[], object]


class Poster:
    """Posts JSON over one kept-alive connection per thread. Any answer but a 2xx raises."""

    def __init__(self, port: int, credential: str) -> None:
        self.port, self.local = port, threading.local()
        self.headers = {"Authorization": f"Bearer {credential}", "Content-Type": "application/json"}

    def __call__(self, path: str, body: object, headers: dict[str, str] | None = None) -> Any:
        if time.monotonic() - getattr(self.local, "used", float("-inf")) > 5:
            self.local.connection = http.client.HTTPConnection("127.0.0.1", self.port)
        self.local.connection.request("POST", path, json.dumps(body).encode(), self.headers | (headers or {}))
        response = self.local.connection.getresponse()
        content, self.local.used = response.read(), time.monotonic()
        if response.status >= http.HTTPStatus.MULTIPLE_CHOICES:
            raise RuntimeError(f"{path} answered {response.status}: {content[:300]}")
        return content


def milliseconds(call: Call) -> float:
    started = time.perf_counter()
    call()
    return (time.perf_counter() - started) * 1000


def processor_seconds(processes: Iterable[psutil.Process]) -> float:
    """What these have used so far, with their children that have ended."""
    seconds = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def in_turns(calls: Sequence[Call], times: int, turn: int = 50) -> list[list[float]]:
    """Time each call, in alternating turns, so that a change in the machine's mood meets them all."""
    timings: list[list[float]] = [[] for _ in calls]
    for _ in range(times // turn + 1):
        for call, timing in zip(calls, timings, strict=True):
            timing += [milliseconds(call) for _ in range(turn)]
    return [timing[turn:] for timing in timings]


@contextmanager
def meanwhile(call: Call, clients: int = 1, pause: float = 0) -> Iterator[list[float]]:
    """Repeat a call during the block. Yields the list that its timings go to."""
    over, timings = threading.Event(), list[float]()

    def repeat() -> None:
        while not over.wait(pause):
            timings.append(milliseconds(call))

    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(repeat) for _ in range(clients)]
        try:
            yield timings
        finally:
            over.set()
    for client in running:
        client.result()


def percentile(timings: Sequence[float], share: int = 50) -> float:
    return float(np.percentile(timings, share))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for row in rows:
        cells = (f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
